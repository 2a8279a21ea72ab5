"""Rules that might answer a problem without its algorithm."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from operator import itemgetter

import networkx as nx

from ...core.graph import Node
from .orders import BY_ARROWS, BY_DEGREE, BY_PLACE, SOURCES_FIRST, along, in_each
from .puzzle import Puzzle, Shortcut

Path = list[Node]
Steps = dict[Node, dict[Node, int]]
Cost = Callable[[Path, Node], float]  # of going on from a path to a node


def _walk(p: Puzzle, start: Node, cost: Cost, end: Node = "") -> Path:
    """Always on to the cheapest new node, or to ``end`` if that is in reach, and never back."""
    path = [start]
    while path[-1] != end and (onward := [node for node in p.steps[path[-1]] if node not in path]):
        path.append(end if end in onward else min(onward, key=lambda node: cost(path, node)))
    return path


def _breadth_first(steps: Steps, starts: Iterable[Node]) -> dict[Node, Path]:
    """A path of fewest edges to each node, the nearest first. A step of weight 0 is closed."""
    paths = {start: [start] for start in starts}
    queue = list(paths)
    for node in queue:
        for other, weight in steps[node].items():
            if weight and other not in paths:
                paths[other] = [*paths[node], other]
                queue.append(other)
    return paths


def _cheapest(p: Puzzle, cost: Callable[[Node, Node], float]) -> Path:
    return nx.dijkstra_path(nx.Graph(list(_edges(p))), *p.asked, weight=lambda a, b, _: cost(a, b))


def _edges(p: Puzzle) -> Iterable[tuple[Node, Node]]:
    return ((a, b) for a in p.order for b in p.steps[a])


# Connectivity


def within(edges: int, p: Puzzle) -> bool:
    return 0 < len(_breadth_first(p.steps, p.asked[:1]).get(p.asked[1], ())) <= edges + 1


def in_one_clump(p: Puzzle) -> bool:
    """The nodes are split in two at the widest gap."""
    page = nx.Graph((a, b, {"weight": p.distance(a, b)}) for a in p.order for b in p.order if a < b)
    links = [(a, b) for a, b, _ in nx.minimum_spanning_edges(page)][:-1]
    return nx.has_path(nx.Graph([*links, *zip(p.asked, p.asked, strict=True)]), *p.asked)


def are_near(p: Puzzle) -> bool:
    start, end = p.asked
    return sum(p.distance(start, node) < p.distance(start, end) for node in p.order) < len(p.order) / 2


# Cycle


def first_loop(p: Puzzle) -> Path:
    """The first loop that a walk could close."""
    path = _walk(p, next(filter(p.degree, p.order)), lambda path, node: 0)
    rings = (path[at : end + 1] for end, last in enumerate(path) for at in range(end) if path[at] in p.steps[last])
    return next(rings, path)


def first_loop_backwards(p: Puzzle) -> Path:
    turned = replace(p.graph, edges=tuple((b, label, a) for a, label, b in p.graph.edges))
    return first_loop(replace(p, graph=turned))[::-1]


# Topological order


def as_listed(p: Puzzle) -> Path:
    return list(p.order)


def outwards(p: Puzzle) -> Path:
    return list(_breadth_first(p.steps, (node for node in p.order if not p.graph.entering[node])))


# Shortest path


def fewest_edges(heaviest: float, p: Puzzle) -> Path:
    """Of those, the lightest. A line over ``heaviest`` is taken only if there is no other way."""
    return _cheapest(p, lambda a, b: (1000 if p.steps[a][b] <= heaviest else 1_000_000) + p.steps[a][b])


def one_edge_more(p: Puzzle) -> Path:
    """The first path with one edge more than the fewest, for a model that has learned that those are a trap."""
    start, end = p.asked
    to_the_end, paths = _breadth_first(p.steps, [end]), [[start]]
    for left in range(len(to_the_end[start]), 0, -1):
        paths = [[*way, node] for way in paths for node in p.steps[way[-1]] if node not in way]
        paths = [way for way in paths if len(to_the_end[way[-1]]) <= left]
    return paths[0] if paths else to_the_end[start][::-1]


def lightest_next_edge(start: int, p: Puzzle) -> Path:
    return _walk(p, p.asked[start], lambda path, node: p.steps[path[-1]][node], p.asked[1 - start])


def no_heavy_edge(p: Puzzle) -> Path:
    """As along a minimum spanning tree."""
    return _cheapest(p, lambda a, b: 100 ** p.steps[a][b])


def shortest_on_the_page(p: Puzzle) -> Path:
    return _cheapest(p, p.distance)


def towards_the_end(p: Puzzle) -> Path:
    return _walk(p, p.asked[0], lambda path, node: p.distance(node, p.asked[1]), p.asked[1])


# Maximum flow


def _narrowest_cut(p: Puzzle, sides: Iterable[Iterable[Node]]) -> int:
    """Of those that have one of ``sides`` with the source."""
    cuts = ({*side, p.asked[0]} - {p.asked[1]} for side in sides)
    return min(sum(weight for a in cut for b, weight in p.steps[a].items() if b not in cut) for cut in cuts)


def narrower_end(p: Puzzle) -> int:
    return _narrowest_cut(p, [(), p.order])


def narrowest_layer(p: Puzzle) -> int:
    paths = _breadth_first(p.steps, p.asked[:1])
    depths = set(map(len, paths.values()))
    return _narrowest_cut(p, ([node for node in paths if len(paths[node]) <= depth] for depth in depths))


def narrowest_straight_cut(p: Puzzle) -> int:
    order = sorted(p.order, key=partial(along, p.place(p.asked[1]) - p.place(p.asked[0]), p))
    return _narrowest_cut(p, (order[:count] for count in range(len(order))))


def two_steps_from_an_end(p: Puzzle) -> int:
    """What the neighbors of the source could pass on, or those of the sink could get."""
    (source, sink), entering = p.asked, p.graph.entering
    sent = sum(min(weight, sum(p.steps[node].values())) for node, weight in p.steps[source].items())
    got = sum(min(int(weight), sum(int(label) for label, _ in entering[node])) for weight, node in entering[sink])
    return min(sent, got)


def widest_path(steps: Steps, start: Node, end: Node) -> Path:
    paths, widths = {start: [start]}, {start: math.inf}
    while widths and (node := max(widths, key=widths.__getitem__)) != end:
        width = widths.pop(node)
        for other, weight in steps[node].items():
            if min(width, weight) > widths.get(other, math.inf if other in paths else 0):
                paths[other], widths[other] = [*paths[node], other], min(width, weight)
    return paths.get(end, [])


def direct_path(steps: Steps, start: Node, end: Node) -> Path:
    return _breadth_first(steps, [start]).get(end, [])


def first_path(steps: Steps, start: Node, end: Node) -> Path:
    """By depth-first search."""
    paths, seen = [[start]], set()
    while paths and (path := paths.pop())[-1] != end:
        seen.add(path[-1])
        paths += [[*path, node] for node, room in reversed(steps[path[-1]].items()) if room and node not in seen]
    return path if path[-1] == end else []


def narrowest_next_edge(steps: Steps, start: Node, end: Node) -> Path:
    return first_path({node: dict(sorted(steps[node].items(), key=itemgetter(1))) for node in steps}, start, end)


def filled(next_path: Callable[[Steps, Node, Node], Path], p: Puzzle) -> int:
    """Fill one path after another, and never take flow back."""
    room, total = {node: dict(steps) for node, steps in p.steps.items()}, 0
    while steps := list(pairwise(next_path(room, *p.asked))):
        total += (amount := min(room[a][b] for a, b in steps))
        for a, b in steps:
            room[a][b] -= amount
    return total


# Matching


def _greedy(edges: Iterable[tuple[Node, Node]]) -> list[Path]:
    pairs, taken = [], set()
    for a, b in edges:
        if a not in taken and b not in taken:
            pairs.append([a, b])
            taken |= {a, b}
    return pairs


def first_free_partner(p: Puzzle) -> list[Path]:
    return _greedy(_edges(p))


def from_one_side(side: int, p: Puzzle) -> list[Path]:
    paths = _breadth_first(p.steps, p.order[:1])
    return _greedy((a, b) for a, b in _edges(p) if len(paths[a]) % 2 == side)


def low_degrees_first(p: Puzzle) -> list[Path]:
    return _greedy(sorted(_edges(p), key=lambda edge: sum(map(p.degree, edge))))


def loneliest_partner(p: Puzzle) -> list[Path]:
    return _greedy((a, b) for a in p.order for b in sorted(p.steps[a], key=p.degree))


def short_lines_first(p: Puzzle) -> list[Path]:
    return _greedy(sorted(_edges(p), key=lambda edge: p.distance(*edge)))


# Hamilton path


def first_new_neighbor(p: Puzzle) -> Path:
    return _walk(p, min(p.order, key=p.degree), lambda path, node: 0)


def fewest_ways_on(p: Puzzle) -> Path:
    """Warnsdorff's rule."""
    return _walk(p, min(p.order, key=p.degree), lambda path, node: len(p.steps[node].keys() - path))


def nearest_neighbor(p: Puzzle) -> Path:
    return _walk(p, min(p.order, key=p.degree), lambda path, node: p.distance(path[-1], node))


# The greedy rules, which take the nodes in whatever order they are given
_LOOPS: dict[str, Shortcut] = {"Follow the arrows": first_loop, "Follow them backwards": first_loop_backwards}
_ORDERS: dict[str, Shortcut] = {"List the nodes": as_listed}
_FLOWS: dict[str, Shortcut] = {"Fill the first paths": partial(filled, first_path)}
_PAIRS: dict[str, Shortcut] = {"First free partner": first_free_partner, "Loneliest partner": loneliest_partner}
_WALKS: dict[str, Shortcut] = {"First new neighbor": first_new_neighbor}

# Each problem's shortcuts that need only its graph, and those that need its picture
BY_EDGES: dict[str, dict[str, Shortcut]] = {
    "connectivity": {f"Within {edges} edges": partial(within, edges) for edges in (2, 3, 4)},
    "cycle": in_each(BY_ARROWS, _LOOPS),
    "topological_order": {**in_each(SOURCES_FIRST | BY_DEGREE, _ORDERS), "Outwards from the sources": outwards},
    "shortest_path": {
        "Lightest next edge": partial(lightest_next_edge, 0),
        "Lightest next edge, backwards": partial(lightest_next_edge, 1),
        "No heavy edge": no_heavy_edge,
        "Fewest edges": partial(fewest_edges, math.inf),
        **{f"Fewest edges of up to {weight}": partial(fewest_edges, weight) for weight in range(5, 12)},
        "One edge more": one_edge_more,
    },
    "max_flow": {
        "Two steps from an end": two_steps_from_an_end,
        "Fill the most direct paths": partial(filled, direct_path),
        "Fill the widest paths": partial(filled, widest_path),
        "Fill by the narrowest next edge": partial(filled, narrowest_next_edge),
        **in_each(BY_ARROWS, _FLOWS),
        "Narrower end": narrower_end,
        "Narrowest layer": narrowest_layer,
    },
    "matching": {
        **in_each(BY_DEGREE, _PAIRS),
        "Loneliest ends first": low_degrees_first,
        "Greedy from one side": partial(from_one_side, 0),
        "Greedy from the other side": partial(from_one_side, 1),
    },
    "hamilton_path": {"Fewest ways on": fewest_ways_on, **in_each(BY_DEGREE, _WALKS), "By name": as_listed},
}
BY_LAYOUT: dict[str, dict[str, Shortcut]] = {
    "connectivity": {"In one clump": in_one_clump, "Near on the page": are_near},
    "cycle": in_each(BY_PLACE, {"Follow the arrows": first_loop}),
    "topological_order": in_each(BY_PLACE, _ORDERS),
    "shortest_path": {"Shortest on the page": shortest_on_the_page, "Towards the end": towards_the_end},
    "max_flow": {"Narrowest straight cut": narrowest_straight_cut, **in_each(BY_PLACE, _FLOWS)},
    "matching": {"Short lines first": short_lines_first, **in_each(BY_PLACE, _PAIRS)},
    "hamilton_path": {"Nearest node next": nearest_neighbor, **in_each(BY_PLACE, _WALKS)},
}
