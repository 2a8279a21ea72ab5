"""Choosing VKG-QA's template questions. Each answer comes from what is drawn, and nothing else."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations, pairwise, permutations
from random import Random
from typing import NamedTuple

from ...answers.reading.vocabulary import normal
from ...core.geometry import Geometry
from ...core.graph import Graph, Node
from ...core.lists import write_list
from ...graphs.knowledge import KnowledgeGraph
from ..vgcure.solvers import distances_to
from .subgraphs import cycle_through, usable

CLEARLY = 40  # pixels by which a position must be settled
# Each key is an entry under ``words`` in the wording file. A side has an axis and a sign, and a corner two signs.
_SIDES = {"left": (0, -1), "right": (0, 1), "top": (1, -1), "bottom": (1, 1)}
_CORNERS = {"upper left": (-1, -1), "upper right": (1, -1), "lower left": (-1, 1), "lower right": (1, 1)}


class FormAsk(NamedTuple):
    """A question before it is worded, in one of its task's several forms."""

    kind: str  # the form's key in the wording file
    slots: dict[str, str]
    answer: str


@dataclass(frozen=True)
class View:
    """A picture, and the knowledge graph that it was cut from."""

    graph: Graph
    geometry: Geometry
    source: KnowledgeGraph

    def coloured(self, colour: str | None) -> list[Node]:
        return [name for name, node in self.geometry.nodes.items() if node.colour == colour]

    @property
    def colours(self) -> list[str]:
        return sorted({node.colour for node in self.geometry.nodes.values() if node.colour})


def as_answer(names: Iterable[str]) -> str:
    return write_list(sorted(names), quoted=True)


def _one_of(rng: Random, *kinds: list[FormAsk]) -> FormAsk | None:
    """A kind of question first, then a question of that kind."""
    possible = [asks for asks in kinds if asks]
    return rng.choice(rng.choice(possible)) if possible else None


def _verdict(yes: bool) -> str:
    return "Yes" if yes else "No"


def colour(view: View, yes: bool, rng: Random) -> FormAsk | None:
    of_node = [FormAsk("node", {"a": rng.choice(view.coloured(c))}, as_answer([c])) for c in view.colours]
    return _one_of(rng, of_node, [FormAsk("all", {}, as_answer(view.colours))])


def existence(view: View, yes: bool, rng: Random) -> FormAsk | None:
    graph = view.graph
    drawn = [normal(node) for node in graph.nodes]
    # An absent name is a neighbour in the source that is not part of any drawn name, nor has one in it.
    nearby = [other for node in graph.nodes for other in list(view.source.between[node])[:8] if usable(other)]
    absent = [name for name in nearby if not any(normal(name) in other or other in normal(name) for other in drawn)]
    pairs = [
        (a, b)
        for a, b in permutations(graph.nodes, 2)
        if (b in graph.around(a)) == yes and (yes or graph.around(a) & graph.around(b))
    ]
    return _one_of(
        rng,
        [FormAsk("node", {"a": name}, _verdict(yes)) for name in (graph.nodes if yes else absent)],
        [FormAsk("edge", {"a": a, "b": b}, _verdict(yes)) for a, b in pairs],
    )


def counting(view: View, yes: bool, rng: Random) -> FormAsk | None:
    return FormAsk("nodes", {}, str(len(view.graph.nodes))) if yes else FormAsk("edges", {}, str(len(view.graph.edges)))


def spatial(view: View, yes: bool, rng: Random) -> FormAsk | None:
    """Asked only where centres and outlines agree, by a clear margin."""
    boxes = {name: node.box for name, node in view.geometry.nodes.items()}

    def middle(node: Node, axis: int) -> float:
        return (boxes[node][axis] + boxes[node][axis + 2]) / 2

    def lead(node: Node, other: Node, axis: int, sign: int) -> float:
        """How far ``node`` is beyond ``other``: the least, by centres and by either side."""
        return min(sign * (boxes[node][side] - boxes[other][side]) for side in (axis, axis + 2))

    extremes = []
    for side, (axis, sign) in _SIDES.items():
        node = max(boxes, key=lambda name: sign * middle(name, axis))
        if all(lead(node, other, axis, sign) >= CLEARLY for other in boxes if other != node):
            extremes.append(FormAsk("extreme", {"side": side}, as_answer([node])))
    corners = []
    for corner, signs in _CORNERS.items():
        for a, node in permutations(boxes, 2):
            shade = view.geometry.nodes[node].colour or ""
            rivals = [other for other in view.coloured(shade) if other not in (a, node)]
            inside = all(lead(node, a, axis, signs[axis]) >= 3 * CLEARLY for axis in (0, 1))
            rivals_outside = all(any(lead(a, o, axis, signs[axis]) >= CLEARLY for axis in (0, 1)) for o in rivals)
            if rivals and inside and rivals_outside:
                corners.append(FormAsk("corner", {"a": a, "colour": shade, "corner": corner}, as_answer([node])))
    return _one_of(rng, extremes, corners)


def text(view: View, yes: bool, rng: Random) -> FormAsk | None:
    nodes = view.graph.nodes
    prefixes = []
    for prefix in sorted({node[:2] for node in nodes if node[:2].isalpha() and node[:2].isascii()}):
        typed = {node for node in nodes if node.startswith(prefix)}
        # The answer must not depend on whether case, accents and articles are ignored.
        folded = {node for node in nodes if normal(node)[:2] == prefix.lower()}
        any_case = {node for node in nodes if node[:2].lower() == prefix.lower()}
        if len(typed) <= 5 and typed == folded and any_case <= typed:
            prefixes.append(FormAsk("prefix", {"prefix": prefix}, as_answer(typed)))
    by_colour = [
        FormAsk("colour", {"colour": c}, as_answer(view.coloured(c)))
        for c in view.colours
        if len(view.coloured(c)) <= 5
    ]
    return _one_of(rng, prefixes, by_colour)


def degree(view: View, yes: bool, rng: Random) -> FormAsk | None:
    degrees = {node: view.graph.degree(node) for node in view.graph.nodes}
    wanted = rng.choice(sorted(set(degrees.values())))
    if rng.random() < 0.25:
        return FormAsk("maximum", {}, str(max(degrees.values())))
    return FormAsk("node", {"a": rng.choice([node for node in degrees if degrees[node] == wanted])}, str(wanted))


def direction(view: View, yes: bool, rng: Random) -> FormAsk | None:
    one_way = [(a, r, b) for a, r, b in view.graph.edges if a not in view.graph.out(b)]
    claimed = one_way if yes else [edge[::-1] for edge in one_way]
    return _one_of(rng, [FormAsk("edge", {"a": a, "r": r, "b": b}, _verdict(yes)) for a, r, b in claimed])


def cycle(view: View, yes: bool, rng: Random) -> FormAsk | None:
    """The node has arrows both in and out, so that No is not plain at a glance."""
    graph = view.graph
    rings = {
        node: [a for a, _, _ in cycle_through(graph, node)]
        for node in graph.nodes
        if graph.out(node) and graph.into(node)
    }
    longer = [node for node, ring in rings.items() if len(ring) > 2]
    chosen = (longer or [node for node in rings if rings[node]]) if yes else [node for node in rings if not rings[node]]
    return _one_of(
        rng, [FormAsk("node", {"a": node}, write_list(rings[node], quoted=True) if yes else "No") for node in chosen]
    )


def connectivity(view: View, yes: bool, rng: Random) -> FormAsk | None:
    graph = view.graph
    reach = {b: distances_to(graph, b) for b in graph.nodes}
    pairs = [
        (a, b)
        for a, b in permutations(graph.nodes, 2)
        if graph.out(a) and graph.into(b) and b not in graph.around(a) and (a in reach[b]) == yes
    ]
    return _one_of(rng, [FormAsk("pair", {"a": a, "b": b}, _verdict(yes)) for a, b in pairs])


def triples(view: View, yes: bool, rng: Random) -> FormAsk | None:
    facts = {node: [edge for edge in view.graph.edges if node in edge[::2]] for node in view.graph.nodes}
    return _one_of(
        rng,
        [FormAsk("node", {"a": a}, json.dumps(f, ensure_ascii=False)) for a, f in facts.items() if 2 <= len(f) <= 4],
    )


def superlative(graph: Graph, rng: Random) -> FormAsk | None:
    asks = []
    for relation in graph.relations:
        for kind, end in (("subject", 0), ("object", 2)):
            ranked = Counter(edge[end] for edge in graph.edges if edge[1] == relation).most_common(2)
            if len(ranked) == 2 and ranked[0][1] > ranked[1][1]:
                asks.append(FormAsk(kind, {"r": relation}, as_answer([ranked[0][0]])))
    return _one_of(rng, asks)


def conditional(graph: Graph, rng: Random) -> FormAsk | None:
    """Two conditions, each of which rules out some film that the other allows."""
    films = {(r, b): graph.into(b, r) for _, r, b in graph.edges}
    both = [
        FormAsk("both", {"r1": one[0], "a": one[1], "r2": two[0], "b": two[1]}, as_answer(shared))
        for one, two in combinations(films, 2)
        if (shared := films[one] & films[two]) and shared < films[one] and shared < films[two]
    ]
    by_year = []
    for (relation, value), group in films.items():
        dated = {film: graph.out(film, "release year") for film in sorted(group)}
        if relation != "release year" and all(len(found) == 1 for found in dated.values()):
            years = {film: int(min(found)) for film, found in dated.items()}
            for early, late in pairwise(sorted(set(years.values()))):
                if late - early < 2:
                    continue
                year = rng.randint(early + 1, late - 1)
                for when, sign in (("before", -1), ("after", 1)):
                    chosen = [film for film in years if sign * (years[film] - year) > 0]
                    slots = {"r1": relation, "a": value, "when": when, "year": str(year)}
                    by_year.append(FormAsk("year", slots, as_answer(chosen)))
    return _one_of(rng, both, by_year)


# Asked of every picture of a general knowledge graph. ``yes`` is the answer wanted, where one can be chosen.
SURVEY: dict[str, Callable[[View, bool, Random], FormAsk | None]] = {
    ask.__name__: ask
    for ask in (colour, existence, counting, spatial, text, degree, direction, cycle, connectivity, triples)
}
