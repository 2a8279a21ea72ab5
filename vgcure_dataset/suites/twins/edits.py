"""The three edits: each as it changes a graph, and as it changes that graph's picture and nothing else."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import combinations
from random import Random
from typing import NamedTuple

from ...core.geometry import Box, EdgeMark, Geometry
from ...core.graph import Edge, Graph
from ...graphs.drawing import planar
from ...graphs.drawing.arrange import at_positions
from ...graphs.drawing.scene import Look, Scene

Change = Mapping[int, Edge]  # the new edges, by their places in the graph
Pictures = tuple[Geometry, Geometry]  # before and after


def changed(graph: Graph, change: Change) -> Graph:
    return replace(graph, edges=tuple(change.get(place, edge) for place, edge in enumerate(graph.edges)))


def _with_marks(geometry: Geometry, marks: Mapping[int, EdgeMark]) -> Geometry:
    return replace(geometry, edges=tuple(marks.get(place, mark) for place, mark in enumerate(geometry.edges)))


def _single_edges(graph: Graph) -> list[tuple[int, Edge]]:
    """Those that are alone between their two nodes, and so are drawn straight."""
    ends = [frozenset((a, b)) for a, _, b in graph.edges]
    return [(place, edge) for place, edge in enumerate(graph.edges) if ends.count(ends[place]) == 1]


def _end_swaps(graph: Graph, geometry: Geometry, rng: Random) -> Iterator[Change]:
    """Those that change the lines' length least tend to come first, so that neither picture looks the edited one."""
    boxes = [node.box for node in geometry.nodes.values()]
    centre = dict(zip(geometry.nodes, planar.as_boxes(boxes)[0].tolist(), strict=True))
    found = []
    for (one, (a, r, b)), (other, edge) in combinations(_single_edges(graph), 2):
        for c, s, d in [edge] if graph.directed else [edge, edge[::-1]]:
            if len({a, b, c, d}) == 4 and d not in graph.around(a) and b not in graph.around(c):
                before, after = (abs(centre[a] - centre[x]) + abs(centre[c] - centre[y]) for x, y in ((b, d), (d, b)))
                found.append((after / before + rng.random() / 2, {one: (a, r, d), other: (c, s, b)}))
    return (change for _, change in sorted(found, key=lambda pair: pair[0]))


def _with_ends_swapped(graph: Graph, geometry: Geometry, change: Change) -> Pictures | None:
    centres, halves = planar.as_boxes([node.box for node in geometry.nodes.values()])
    redrawn = at_positions(Scene(changed(graph, change), Look()), centres, halves)
    if not isinstance(redrawn, Geometry):
        return None
    (old, *_), (new, *_) = (picture.nodes[graph.nodes[0]] for picture in (geometry, redrawn))
    after = replace(redrawn.moved(old[0] - new[0], old[1] - new[1]), size=geometry.size)
    # A label that had to make way for the new lines stands in the same place in both pictures.
    return _with_marks(after, {place: geometry.edges[place] for place in change}), after


def _reversals(graph: Graph, geometry: Geometry, rng: Random) -> Iterator[Change]:
    single = _single_edges(graph)
    return ({place: (b, relation, a)} for place, (a, relation, b) in rng.sample(single, len(single)))


def _with_arrow_reversed(graph: Graph, geometry: Geometry, change: Change) -> Pictures:
    ((place, (source, _, target)),) = change.items()
    mark = geometry.edges[place]
    return geometry, _with_marks(
        geometry, {place: mark._replace(source=source, target=target, points=mark.points[::-1])}
    )


def _label_swaps(graph: Graph, geometry: Geometry, rng: Random) -> Iterator[Change]:
    pairs = list(combinations(enumerate(graph.edges), 2))
    for (one, (a, r, b)), (other, (c, s, d)) in rng.sample(pairs, len(pairs)):
        if r != s:
            yield {one: (a, s, b), other: (c, r, d)}


def _with_labels_swapped(graph: Graph, geometry: Geometry, change: Change) -> Pictures:
    """Each label blanks a stretch of its line, so both get a box that holds either text."""
    centres, halves = planar.as_boxes([geometry.edges[place].label or () for place in change])
    width, height = int(halves.real.max()), int(halves.imag.max())

    def box(centre: complex) -> Box:
        x, y = int(centre.real), int(centre.imag)
        return x - width, y - height, x + width, y + height

    before = {place: geometry.edges[place]._replace(label=box(at)) for place, at in zip(change, centres, strict=True)}
    after = {place: before[place]._replace(text=relation) for place, (_, relation, _) in change.items()}
    return _with_marks(geometry, before), _with_marks(geometry, after)


class Edit(NamedTuple):
    """One kind of edit, and the VGCure tasks whose claims it can turn."""

    tasks: tuple[str, ...]
    changes: Callable[[Graph, Geometry, Random], Iterator[Change]]
    drawn: Callable[[Graph, Geometry, Change], Pictures | None]


EDITS = {
    "lines": Edit(("NQ", "CN", "NN", "CR"), _end_swaps, _with_ends_swapped),
    "arrows": Edit(("NQ", "CN", "NN", "CR", "RA", "SRN", "NR"), _reversals, _with_arrow_reversed),
    "labels": Edit(("NN", "CR", "RA", "SRN", "NR"), _label_swaps, _with_labels_swapped),
}
