"""The gold answer of each VGCure task."""

from collections.abc import Iterator

from ...core.graph import Graph, Node, Relation


def node_number(graph: Graph) -> int:
    """The number of nodes, isolated ones included."""
    return len(graph.nodes)


def edge_number(graph: Graph) -> int:
    """The number of edges; a reciprocal pair is two."""
    return len(graph.edges)


def is_kind(graph: Graph, kind: str) -> bool:
    """Whether the graph is ``directed`` or ``undirected``, as ``kind`` says."""
    return graph.directed == (kind == "directed")


def degree(graph: Graph, a: Node) -> int:
    """The number of edges at ``a``, in and out."""
    return graph.degree(a)


def neighbors(graph: Graph, a: Node) -> set[Node]:
    """The nodes that ``a`` points to, or is joined to."""
    return graph.out(a)


def nested_nodes(graph: Graph, a: Node, r1: Relation, r2: Relation) -> set[Node]:
    """Nodes that are ``r2`` of a node that is ``r1`` of ``a``."""
    return {x for middle in graph.out(a, r1) for x in graph.out(middle, r2)}


def conjunction(graph: Graph, a: Node, r1: Relation, b: Node, r2: Relation) -> set[Node]:
    """Nodes that are both ``r1`` of ``a`` and ``r2`` of ``b``."""
    return graph.out(a, r1) & graph.out(b, r2)


def common_neighbor(graph: Graph, a: Node, b: Node) -> bool:
    """Whether some node is an (out-)neighbor of both."""
    return not graph.out(a).isdisjoint(graph.out(b))


def analogy(graph: Graph, a: Node, b: Node) -> set[Node]:
    """Nodes other than ``b`` that point to ``a`` with the relation that ``a`` has to ``b``."""
    return {x for relation, other in graph.leaving[a] if other == b for x in graph.into(a, relation)} - {b}


def shared_relation(graph: Graph, a: Node, r1: Relation) -> set[Node]:
    """Nodes that are ``r1`` of ``a``."""
    return graph.out(a, r1)


def nested_relations(graph: Graph, a: Node, r1: Relation, b: Node) -> set[Relation]:
    """Relations that lead to ``b`` from a node that is ``r1`` of ``a``."""
    middles = graph.out(a, r1)
    return {relation for relation, middle in graph.entering[b] if middle in middles}


def distances_to(graph: Graph, b: Node, avoiding: tuple[Node, ...] = ()) -> dict[Node, int]:
    """The length of a shortest path to ``b`` from each node that has one."""
    distance = {b: 0}
    queue = [b]
    for node in queue:
        for _, other in graph.entering[node]:
            if other not in distance and other not in avoiding:
                distance[other] = distance[node] + 1
                queue.append(other)
    return distance


def paths(graph: Graph, a: Node, b: Node) -> Iterator[tuple[Node, ...]]:
    """All paths that repeat no node (directed), or all shortest paths (undirected).

    No step is taken that cannot still reach ``b``, so each next path costs polynomial time.
    networkx's search has no such bound, and can spend hours in the dead ends of a 50-node graph.
    """
    shortest = None if graph.directed else distances_to(graph, b)
    stack: list[tuple[Node, ...]] = [(a,)]
    while stack:
        path = stack.pop()
        if path[-1] == b:
            yield path
            continue
        steps = [other for _, other in graph.leaving[path[-1]]]
        if shortest is None:
            open_ends = distances_to(graph, b, avoiding=path)
            stack.extend((*path, step) for step in steps if step in open_ends)
        elif a in shortest:
            stack.extend((*path, step) for step in steps if shortest[step] < shortest[path[-1]])
