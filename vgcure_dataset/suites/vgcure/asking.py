"""Choosing what to ask about a graph.

The two claims about a graph share a form and differ in one slot. Names are shuffled and relations
random, so the text of a claim says nothing about its label.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, islice, permutations
from random import Random
from typing import Any

from ...core.graph import Graph, Node
from . import solvers

Slots = dict[str, Any]

MOST_PATHS = 10
SHARE_WITHOUT_PATH = 0.53  # of directed graphs that have both kinds of pair


@dataclass(frozen=True)
class Asked:
    """The slots of a question, and of two claims or of one whose count is still to be falsified."""

    question: Slots | None = None
    claims: tuple[Slots, Slots] | None = None
    counted: Slots | None = None


def _shuffled(items: Iterable[Any], rng: Random) -> list[Any]:
    ordered = sorted(set(items))
    rng.shuffle(ordered)
    return ordered


def whole_graph(graph: Graph, rng: Random) -> Asked:
    return Asked({}, counted={})


def direction(graph: Graph, rng: Random) -> Asked:
    return Asked(claims=({"kind": "directed"}, {"kind": "undirected"}) if graph.edges else None)


def degree(graph: Graph, rng: Random) -> Asked:
    """A degree first and then a node, or most answers would be 1."""
    degrees = {node: graph.degree(node) for node in graph.nodes}
    wanted = rng.choice(sorted(set(degrees.values())))
    slots = {"a": rng.choice([node for node in graph.nodes if degrees[node] == wanted])}
    return Asked(slots, counted=slots)


def _members(
    graph: Graph,
    rng: Random,
    names: tuple[str, ...],
    queries: Iterable[tuple[str, ...]],
    solve: Callable[..., set[Node]],
    near: Callable[..., set[Node]],
) -> Asked:
    """Ask for a set of nodes, and claim that ``x`` is in it: once a member, once a near miss."""
    options = [dict(zip(names, query, strict=True)) for query in _shuffled(queries, rng)]
    for misses in (near, lambda **_: set(graph.nodes)):
        for slots in options:
            gold = solve(graph, **slots)
            if wrong := misses(**slots) - gold - {slots["a"], slots.get("b")}:
                right, miss = rng.choice(sorted(gold)), rng.choice(sorted(wrong))
                return Asked(options[0], (slots | {"x": right}, slots | {"x": miss}))
    return Asked(options[0] if options else None)


def _two_steps(graph: Graph, nodes: Iterable[Node]) -> set[Node]:
    return {other for node in nodes for other in graph.around(node)}


def neighbors(graph: Graph, rng: Random) -> Asked:
    def near(a: Node) -> set[Node]:
        return graph.into(a) - graph.out(a) or _two_steps(graph, graph.out(a))

    return _members(graph, rng, ("a",), ((a,) for a, _, _ in graph.arcs), solvers.neighbors, near)


def nested_nodes(graph: Graph, rng: Random) -> Asked:
    def near(a: Node, r1: str, r2: str) -> set[Node]:
        middles = graph.out(a, r1)
        return middles | _two_steps(graph, middles) | {x for m in graph.around(a) for x in graph.out(m, r2)}

    walks = [(a, r1, r2, x) for a, r1, middle in graph.arcs for r2, x in graph.leaving[middle]]
    queries = {walk[:3] for walk in walks} - {walk[:3] for walk in walks if walk[0] == walk[3]}
    return _members(graph, rng, ("a", "r1", "r2"), queries, solvers.nested_nodes, near)


def conjunction(graph: Graph, rng: Random) -> Asked:
    def near(a: Node, r1: str, b: Node, r2: str) -> set[Node]:
        one_half = graph.out(a, r1) ^ graph.out(b, r2)
        either = graph.around(a) | graph.around(b)
        return (one_half | (graph.around(a) & graph.around(b))) - solvers.conjunction(graph, a, r1, b, r2) or either

    queries = ((a, r1, b, r2) for steps in graph.entering.values() for (r1, a), (r2, b) in permutations(steps, 2))
    return _members(graph, rng, ("a", "r1", "b", "r2"), queries, solvers.conjunction, near)


def analogy(graph: Graph, rng: Random) -> Asked:
    queries = ((a, b) for a, relation, b in graph.arcs if graph.into(a, relation) - {b})
    return _members(graph, rng, ("a", "b"), queries, solvers.analogy, lambda a, b: graph.around(a))


def shared_relation(graph: Graph, rng: Random) -> Asked:
    queries = ((a, relation) for a, relation, _ in graph.arcs if len(graph.out(a, relation)) > 1)
    asked = _members(graph, rng, ("a", "r1"), queries, solvers.shared_relation, lambda a, r1: graph.around(a))
    if asked.claims is None:
        return asked
    true, false = asked.claims
    partner = rng.choice(sorted(graph.out(true["a"], true["r1"]) - {true["x"]}))
    varied, fixed = rng.sample(("x", "y"), 2)
    return Asked(
        asked.question, (true | {varied: true["x"], fixed: partner}, false | {varied: false["x"], fixed: partner})
    )


def common_neighbor(graph: Graph, rng: Random) -> Asked:
    """The false pair keeps one node of the true pair, and is two steps apart if it can be."""
    sharing = {pair for steps in graph.entering.values() for pair in permutations([a for _, a in steps], 2)}
    pairs = _shuffled(sharing, rng)
    for near_only in (True, False):
        for a, b in pairs:
            others = graph.around(a) | _two_steps(graph, graph.around(a)) if near_only else set(graph.nodes)
            if wrong := sorted(x for x in others if x != a and (a, x) not in sharing):
                fixed, varied = rng.sample(("a", "b"), 2)
                return Asked(claims=({fixed: a, varied: b}, {fixed: a, varied: rng.choice(wrong)}))
    return Asked()


def nested_relations(graph: Graph, rng: Random) -> Asked:
    """The false claim changes ``r2``, but where ``r2`` equals ``r1`` it changes ``b``.

    So the two relations are equal in both claims or in neither, which would otherwise be a tell.
    """
    walks = ((a, r1, b) for a, r1, middle in graph.arcs for _, b in graph.leaving[middle] if b != a)
    options = [{"a": a, "r1": r1, "b": b} for a, r1, b in _shuffled(walks, rng)]
    for slots in options:
        a, r1, b = slots.values()
        gold = solvers.nested_relations(graph, a, r1, b)
        true = slots | {"r2": rng.choice(sorted(gold))}
        middles = graph.out(a, r1)
        if true["r2"] == r1:
            ends = sorted(_two_steps(graph, middles) - {a})
            wrong = [{"b": end} for end in ends if r1 not in solvers.nested_relations(graph, a, r1, end)]
        else:
            nearby = {r for node in middles | {b} for r, _ in graph.leaving[node] + graph.entering[node]}
            relations = nearby - gold - {r1} or set(graph.relations) - gold - {r1}
            wrong = [{"r2": relation} for relation in sorted(relations)]
        if wrong:
            return Asked(options[0], (true, true | rng.choice(wrong)))
    return Asked(options[0] if options else None)


def _few_paths(graph: Graph, pairs: Iterable[tuple[Node, Node]]) -> Iterator[tuple[Slots, int]]:
    """The pairs with at most ``MOST_PATHS`` paths, each with its count."""
    for a, b in pairs:
        count = sum(1 for _ in islice(solvers.paths(graph, a, b), MOST_PATHS + 1))
        if count <= MOST_PATHS:
            yield {"a": a, "b": b}, count


def _false_path(graph: Graph, path: tuple[Node, ...], rng: Random) -> tuple[Node, ...] | None:
    """A list as long as a shortest path, with one inner node changed so that a step is missing."""
    options = []
    for i in range(1, len(path) - 1):
        before, after = graph.out(path[i - 1]), graph.out(path[i + 1])
        options += [(x in before or x in after, i, x) for x in graph.nodes if x not in (before & after) | {*path}]
    if not options:
        return None
    _, i, x = rng.choice([option for option in options if option[0]] or options)
    return (*path[:i], x, *path[i + 1 :])


def connective_path(graph: Graph, rng: Random) -> Asked:
    reach = {b: solvers.distances_to(graph, b) for b in graph.nodes}
    pairs = [pair if rng.random() < 0.5 else pair[::-1] for pair in combinations(graph.nodes, 2)]
    pairs += [pair[::-1] for pair in pairs] if graph.directed else []
    rng.shuffle(pairs)
    joined = {(a, b) for a, _, b in graph.edges} | {(b, a) for a, _, b in graph.edges}
    for pool in ([pair for pair in pairs if pair not in joined], pairs):
        cut_off = [{"a": a, "b": b} for a, b in pool if a not in reach[b]]
        linked = list(islice(_few_paths(graph, (pair for pair in pool if pair[0] in reach[pair[1]])), 6))
        if cut_off or linked:
            break
    else:
        return Asked()
    no_path = cut_off and (not linked or not graph.directed or rng.random() < SHARE_WITHOUT_PATH)
    question = cut_off[0] if no_path else linked[0][0]
    if graph.directed:
        # A count first and then a pair, the two commonest counts least often.
        by_count = {count: slots for slots, count in linked} | ({0: cut_off[-1]} if cut_off else {})
        counts = sorted(by_count)
        count = rng.choices(counts, [{0: 0.7, 1: 0.8}.get(count, 2) for count in counts])[0]
        return Asked(question, counted=by_count[count])
    for slots, _ in reversed(linked):
        path = rng.choice(list(solvers.paths(graph, **slots)))
        if false := _false_path(graph, path, rng):
            return Asked(question, (slots | {"path": path}, slots | {"path": false}))
    return Asked(question)
