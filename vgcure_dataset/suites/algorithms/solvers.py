"""Each problem's exact solver, and the test of a solution. They take any graph, such as one that a model wrote down.

A solver gives None if there is no solution. ``asked`` has the nodes that the question names, the start first.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import networkx as nx

from ...core.graph import Graph, Node

Nodes = Sequence[Node]
Pairs = Sequence[Nodes]

MOST_DEAD_ENDS = 50_000  # in the search for a Hamilton path


def _number(label: str) -> int:
    """The weight in a label such as "4", "4.0" or "capacity 4". Raises ``ValueError`` unless it has just one."""
    (digits,) = re.findall(r"-?\d+(?:\.\d+)?", label)
    if not float(digits).is_integer() or digits.startswith("-"):
        raise ValueError(f"{label!r} is no weight")
    return int(float(digits))


def _network(graph: Graph, weighted: bool = False) -> nx.Graph:
    network = nx.DiGraph() if graph.directed else nx.Graph()
    network.add_nodes_from(graph.nodes)
    network.add_weighted_edges_from((a, b, _number(label) if weighted else 1) for a, label, b in graph.edges)
    return network


def _is_path(path: Nodes, graph: Graph) -> bool:
    return len(set(path)) == len(path) and set(pairwise(path)) <= {(a, b) for a, _, b in graph.arcs}


def _weight(path: Nodes, graph: Graph) -> int:
    weights = {(a, b): label for a, label, b in graph.arcs}
    return sum(_number(weights[step]) for step in pairwise(path))


def are_connected(graph: Graph, asked: Nodes) -> bool:
    return nx.has_path(_network(graph), *asked)


def cycle(graph: Graph, asked: Nodes = ()) -> Nodes | None:
    try:
        return [source for source, _ in nx.find_cycle(_network(graph))]
    except nx.NetworkXNoCycle:
        return None


def is_cycle(ring: Nodes, graph: Graph, asked: Nodes = ()) -> bool:
    """It may start anywhere, and may name its first node again at the end."""
    ring = ring[:-1] if ring[0] == ring[-1] else ring
    return len(ring) >= (2 if graph.directed else 3) and _is_path(ring, graph) and ring[0] in graph.out(ring[-1])


def topological_order(graph: Graph, asked: Nodes = ()) -> Nodes | None:
    try:
        return list(nx.topological_sort(_network(graph)))
    except nx.NetworkXUnfeasible:
        return None


def is_topological_order(order: Nodes, graph: Graph, asked: Nodes = ()) -> bool:
    place = {node: number for number, node in enumerate(order)}
    return sorted(order) == sorted(graph.nodes) and all(place[a] < place[b] for a, _, b in graph.edges)


@lru_cache(maxsize=64)
def shortest_path(graph: Graph, asked: tuple[Node, ...]) -> Nodes | None:
    try:
        return nx.dijkstra_path(_network(graph, weighted=True), *asked)
    except nx.NetworkXNoPath:
        return None


def is_shortest_path(path: Nodes, graph: Graph, asked: Nodes) -> bool:
    """In an undirected graph it may be given from either end."""
    ends = (path[0], path[-1]) if graph.directed or path[0] == asked[0] else (path[-1], path[0])
    if ends != tuple(asked) or not _is_path(path, graph):
        return False
    return _weight(path, graph) == _weight(shortest_path(graph, ends) or (), graph)


@lru_cache(maxsize=64)
def max_flow(graph: Graph, asked: tuple[Node, ...]) -> int:
    network = _network(graph, weighted=True)
    return nx.maximum_flow_value(network, *asked, capacity="weight", flow_func=nx.flow.edmonds_karp)


@lru_cache(maxsize=64)
def matching(graph: Graph, asked: tuple[Node, ...] = ()) -> Pairs | None:
    """By the blossom algorithm, as a misread graph need not be bipartite."""
    place = graph.nodes.index
    pairs = (sorted(pair, key=place) for pair in nx.max_weight_matching(_network(graph)))
    return sorted(pairs, key=lambda pair: place(pair[0])) or None


def is_maximum_matching(pairs: Pairs, graph: Graph, asked: Nodes = ()) -> bool:
    edges = {(a, b) for a, _, b in graph.arcs}
    are_apart = len({node for pair in pairs for node in pair}) == 2 * len(pairs)
    return are_apart and set(map(tuple, pairs)) <= edges and len(pairs) == len(matching(graph) or ())


def hamilton_path(graph: Graph, asked: Nodes = ()) -> Nodes | None:
    """By backtracking, as networkx has none for an undirected graph. Raises ``ValueError`` if that takes too long."""
    around = {node: graph.around(node) for node in graph.nodes}
    dead_ends: set[tuple[Node, frozenset[Node]]] = set()

    def extended(path: list[Node], left: frozenset[Node]) -> Iterator[list[Node]]:
        if not left:
            yield path
        ways_in = [len(around[node] & left) + (path[-1] in around[node]) for node in left]
        if 0 in ways_in or ways_in.count(1) > 1 or (path[-1], left) in dead_ends:
            return
        for node in sorted(graph.out(path[-1]) & left, key=lambda node: (len(around[node] & left), node)):
            yield from extended([*path, node], left - {node})
        dead_ends.add((path[-1], left))
        if len(dead_ends) > MOST_DEAD_ENDS:
            raise ValueError("the graph is too large to search for a Hamilton path")

    starts = sorted(graph.nodes, key=graph.degree) if len(graph.components()) == 1 else []
    return next((path for start in starts for path in extended([start], frozenset(graph.nodes) - {start})), None)


def is_hamilton_path(path: Nodes, graph: Graph, asked: Nodes = ()) -> bool:
    return len(path) == len(graph.nodes) and _is_path(path, graph)
