"""Small pieces of a knowledge graph, by the method of the VKG-QA supplement (A.1 and A.2)."""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from random import Random

from ...answers.reading.vocabulary import normal
from ...core.graph import Edge, Graph, Node
from ...graphs.drawing.styles import KNOWLEDGE
from ...graphs.drawing.text import bundled_font, undrawable
from ...graphs.knowledge import KnowledgeGraph

HOP_CAPS = (5, 3, 2)  # new neighbours for each node, at each hop
FEWEST_NODES, MOST_NODES = 8, 16
SPARSEST, DENSEST = 1.2, 1.5  # edges a node
CENTRE_DEGREE, OTHER_DEGREE = 8, 5
MOST_PARALLEL = 2


@lru_cache(maxsize=1 << 16)
def usable(name: str) -> bool:
    """Whether a name can be drawn at a fair size, and quoted in a question."""
    if (
        not 0 < len(name) <= 44
        or max(map(len, name.split())) > 18
        or set(name) & set('"[]\\')
        or name != " ".join(name.split())
    ):
        return False
    return name.isascii() or (
        max(map(ord, name)) <= 0x2019
        and all(c.isascii() or c in "–’" or 0xC0 <= ord(c) < 0x250 for c in name)
        and not undrawable(name, bundled_font(KNOWLEDGE.font))
    )


def _neighbourhood(source: KnowledgeGraph, start: list[Node], size: int, rng: Random) -> list[Node]:
    """Grow ``start`` hop by hop, along and against arrows. No two names may be read as one."""
    chosen, frontier = list(start), list(start)
    taken = set(map(normal, chosen))
    for cap in HOP_CAPS:
        reached = []
        for node in rng.sample(frontier, len(frontier)):
            others = list(source.between[node])
            added = 0
            for other in rng.sample(others, min(len(others), 3 * cap)):
                if (
                    added < (cap if node == start[0] else min(cap, HOP_CAPS[1]))
                    and len(chosen) < size
                    and usable(other)
                    and normal(other) not in taken
                ):
                    taken.add(normal(other))
                    chosen.append(other)
                    reached.append(other)
                    added += 1
        frontier = reached
    return chosen


def _pruned(nodes: list[Node], facts: list[Edge], keep: Collection[Edge], rng: Random) -> list[Edge]:
    """Take edges from the busiest nodes while the graph stays connected: first anywhere, then off the centre."""
    facts = rng.sample(facts, len(facts))
    for spared, busiest in ((None, CENTRE_DEGREE), (nodes[0], OTHER_DEGREE)):
        needed = set(keep)
        while len(facts) - 1 >= SPARSEST * len(nodes):
            degrees = Counter(node for a, _, b in facts for node in (a, b))
            loads = {
                f: max(degrees[f[0]], degrees[f[2]]) for f in facts if f not in needed and spared not in (f[0], f[2])
            }
            if not loads or (max(loads.values()) <= busiest and len(facts) <= DENSEST * len(nodes)):
                break
            fact = max(loads, key=loads.__getitem__)
            rest = [other for other in facts if other != fact]
            if len(Graph(True, tuple(nodes), tuple(rest)).components()) == 1:
                facts = rest
            else:
                needed.add(fact)
    return facts


def sample(source: KnowledgeGraph, centre: Node, keep: Collection[Edge], rng: Random) -> Graph | None:
    """A connected piece round ``centre``, its first node, that has the facts ``keep``; None if this try is unfit."""
    start = list(dict.fromkeys([centre, *(node for a, _, b in sorted(keep) for node in (a, b))]))
    if not all(map(usable, start)) or len(set(map(normal, start))) < len(start):
        return None
    nodes = _neighbourhood(
        source, start, rng.randint(max(FEWEST_NODES, min(len(start) + 3, MOST_NODES)), MOST_NODES), rng
    )
    facts = []
    for i, a in enumerate(nodes):
        for b in nodes[:i]:
            bundle = sorted(source.between[a].get(b, ()), key=lambda fact: (fact not in keep, rng.random()))
            facts += [fact for place, fact in enumerate(bundle) if place < MOST_PARALLEL or fact in keep]
    if len(nodes) < FEWEST_NODES or len(facts) < SPARSEST * len(nodes) or not all(usable(r) for _, r, _ in facts):
        return None
    facts = _pruned(nodes, facts, keep, rng)
    return Graph(True, tuple(nodes), tuple(sorted(facts))) if len(facts) <= DENSEST * len(nodes) else None


def cycle_through(graph: Graph, start: Node, shortest: int = 2, longest: int = 99) -> list[Edge]:
    """The facts of a short directed cycle through ``start``; empty if breadth-first search meets none."""
    routes: dict[Node, list[Edge]] = {start: []}
    queue = [start]
    for node in queue:
        for relation, other in graph.leaving[node]:
            route = [*routes[node], (node, relation, other)]
            if other == start and len(route) >= shortest:
                return route
            if other not in routes and len(route) < longest:
                routes[other] = route
                queue.append(other)
    return []
