"""Random graphs for each problem, on the nodes 0, 1, 2 and so on. Each is built to have a solution.

A graph has a few more nodes than ``size`` where some shortcut would solve every smaller one.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations, pairwise
from random import Random
from typing import NamedTuple

Pair = tuple[int, int]

REACH = 3  # the most places that an edge of a shortest-path graph skips forwards


class Draft(NamedTuple):
    edges: dict[Pair, int]  # each with its weight, or 0 if it has none
    asked: tuple[int, ...] = ()
    tie_breaks: int = 1  # random orders of the nodes under which each shortcut must fail, besides that of their names
    layout: str = "force"

    @property
    def size(self) -> int:
        return max(map(max, self.edges)) + 1


def _tree(nodes: Sequence[int], rng: Random) -> list[Pair]:
    """An edge to each node but the first from an earlier one."""
    return [(rng.choice(nodes[:place]), nodes[place]) for place in range(1, len(nodes))]


def _topped_up(edges: Iterable[Pair], spare: Iterable[Pair], total: float, rng: Random) -> dict[Pair, int]:
    kept = dict.fromkeys(edges, 0)
    free = [(a, b) for a, b in spare if (a, b) not in kept and (b, a) not in kept]
    return kept | dict.fromkeys(rng.sample(free, max(0, min(len(free), round(total) - len(kept)))), 0)


def _nearby(nodes: Sequence[int], reach: int) -> list[Pair]:
    """Pairs that are at most so many places apart. They make long routes, and pictures with few crossings."""
    return [(a, b) for place, a in enumerate(nodes) for b in nodes[place + 1 : place + 1 + reach]]


def connectivity(size: int, rng: Random) -> list[Draft]:
    """Four chains joined in twos, in two ways. So every degree is the same whether the answer is Yes or No."""
    lengths = [3, 3, 1, 3] if size < 12 else [size // 6 + 1] * 4
    a, b, c, d, count = accumulate(lengths, initial=0)
    edges = [(node - 1, node) for node in range(count) if node not in (a, b, c, d)]
    for node in range(count, size):  # a leaf, or the tip of a triangle
        edges += [(end, node) for end in rng.sample(rng.choice(edges), rng.randint(1, 2))]
    joinings = rng.sample([[(a, b), (c, d)], [(a, d), (c, b)]], 2)
    return [Draft(dict.fromkeys(edges + bridges, 0), (b - 1, c - 1)) for bridges in joinings]


def cycle(size: int, rng: Random) -> Draft:
    """One directed cycle, which a walk may leave along the arrows or against them. All other edges lead onwards."""
    size = max(size, 10)
    length = 4 + size // 14 + rng.randint(0, size // 14)
    first = (size - length) // 2
    before, ring, after = range(first), range(first, first + length), range(first + length, size)
    edges = [*pairwise([*ring, first])]
    edges += [(rng.choice(before), node) for node in rng.sample(ring, 3)]
    edges += [(node, rng.choice(after)) for node in rng.sample(ring, 3)]
    edges += [(node, rng.choice(before[place + 1 :] or ring)) for place, node in enumerate(before)]
    edges += [(rng.choice(after[:place] or ring), node) for place, node in enumerate(after)]
    spare = ((a, b) for a, b in combinations(range(size), 2) if a not in ring or b not in ring)
    return Draft(_topped_up(edges, spare, 1.4 * size + 3, rng))


def topological_order(size: int, rng: Random) -> Draft:
    tree = [(min(pair), max(pair)) for pair in _tree(rng.sample(range(size), size), rng)]
    return Draft(_topped_up(tree, combinations(range(size), 2), 1.4 * size, rng), tie_breaks=6)


def shortest_path(size: int, rng: Random) -> Draft:
    """Nodes along a road. An edge weighs the distance that it covers, and a little more unless it is on the one route.

    So every way forwards is nearly as light as the route, which has one long edge among its short ones.
    """
    distance = list(accumulate((rng.randint(1, 3) for _ in range(size - 1)), initial=0))
    strides = [REACH]
    while sum(strides) < size - 1:
        strides.append(min(rng.choice([1, 1, 2]), size - 1 - sum(strides)))
    stops = list(accumulate(rng.sample(strides, len(strides)), initial=0))
    route, near = list(pairwise(stops)), _nearby(range(size), REACH)
    others = [node for node in range(size) if node not in stops]
    links = [rng.choice([pair for pair in near if pair[end] == node]) for node in others for end in (0, 1)]
    edges = _topped_up(route + links, near, 1.4 * size + 2, rng)
    weights = {(a, b): distance[b] - distance[a] + ((a, b) not in route) * rng.randint(1, 2) for a, b in edges}
    return Draft(weights, (0, size - 1))


def max_flow(size: int, rng: Random) -> Draft:
    """Routes side by side, with wide edges across to later ones. Flow that is sent across must be taken back.

    The first route is narrowest at the source and the last at the sink, so the narrowest cut is at neither end.
    """
    count, sink = 3 + size // 6, max(size, 10) - 1
    firsts, lasts = range(1, count + 1), range(count + 1, 2 * count + 1)
    routes = [[0, first, last, sink] for first, last in zip(firsts, lasts, strict=True)]
    for node in range(2 * count + 1, sink):
        routes[node % count].insert(rng.randint(1, 3), node)
    capacities: dict[Pair, int] = {}
    for route in routes:
        narrowest = rng.randint(3, 9)
        capacities |= {edge: narrowest + rng.randint(0, 1) for edge in pairwise(route)}
    for edge in (*pairwise(routes[0][1:]), *pairwise(routes[-1][:-1])):
        capacities[edge] += rng.randint(1, 9)
    later = [(first, last) for place, first in enumerate(firsts) for last in lasts[place + 2 :]]
    wide = [*zip(firsts, lasts[1:], strict=False), *rng.sample(later, count // 2)]
    narrow = [(firsts[-1], rng.choice(lasts[:-1])), (rng.choice(firsts[1:]), lasts[0])]  # to even out the degrees
    across = {edge: rng.randint(7, 15) for edge in wide} | {edge: rng.randint(1, 2) for edge in narrow}
    return Draft(capacities | across, (0, sink), tie_breaks=2)


def matching(size: int, rng: Random, number: int) -> Draft:
    """A chain of pairs, with edges that no maximum matching can use: from an even node to an earlier odd one.

    One more node of each side competes for each end of the chain, so the size of a side is not the answer; only half
    of the smallest graphs have those two. Few edges are added, so that degrees seldom tell a node's partner. The nodes
    are scattered, as a chain that is laid out in a row is solved by pairing from one end.
    """
    is_small = size < 12
    paired = 10 if is_small else max(size, 16)
    edges = [(node, node - 1) for node in range(1, paired)]
    edges += [] if is_small and number % 2 else [(paired, 1), (paired - 2, paired + 1)]
    useless = ((a, b) for a in range(0, paired, 2) for b in range(1, a, 2))
    total = len(edges) + (0 if is_small else rng.randint(2, 3))
    return Draft(_topped_up(edges, useless, total, rng), tie_breaks=0 if is_small else 7, layout="scattered")


def hamilton_path(size: int, rng: Random) -> Draft:
    """One end of the path has no other edge, which leaves few such paths."""
    size = max(size, 8)
    edges = _topped_up(pairwise(range(size)), combinations(range(1, size), 2), rng.uniform(1.25, 1.5) * size, rng)
    return Draft(edges, tie_breaks=2 if size < 12 else 8)
