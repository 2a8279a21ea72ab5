"""Random graphs for each problem, on the nodes 0, 1, 2 and so on. Each is built to have a solution.

A graph has a few more nodes than ``size`` where some shortcut would solve every smaller one.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations, pairwise
from random import Random
from typing import NamedTuple

Pair = tuple[int, int]


class Draft(NamedTuple):
    edges: dict[Pair, int]  # each with its weight, or 0 if it has none
    asked: tuple[int, ...] = ()
    tie_breaks: int = 6  # random orders of the nodes under which each shortcut must fail, besides that of their names
    is_easy: bool = False  # whether no graph of its kind can defeat the shortcuts that go by degree

    @property
    def size(self) -> int:
        return max(map(max, self.edges)) + 1


def _tree(nodes: Sequence[int], rng: Random, joined: int = 1) -> list[Pair]:
    """An edge to each node, after the first that are ``joined`` already, from an earlier one."""
    return [(rng.choice(nodes[:place]), nodes[place]) for place in range(joined, len(nodes))]


def _topped_up(edges: Iterable[Pair], spare: Iterable[Pair], total: float, rng: Random) -> dict[Pair, int]:
    kept = dict.fromkeys(edges, 0)
    free = [(a, b) for a, b in spare if (a, b) not in kept and (b, a) not in kept]
    return kept | dict.fromkeys(rng.sample(free, max(0, min(len(free), round(total) - len(kept)))), 0)


def _nearby(nodes: Sequence[int], reach: int) -> list[Pair]:
    """Pairs that are at most so many places apart. They make long routes, and pictures with few crossings."""
    return [(a, b) for place, a in enumerate(nodes) for b in nodes[place + 1 : place + 1 + reach]]


def connectivity(size: int, rng: Random) -> list[Draft]:
    """Four chains joined in twos, in two ways. So every degree is the same whether the answer is Yes or No."""
    lengths = [3, 2, 1, 2] if size < 12 else [size // 6 + 1] * 4
    a, b, c, d, count = accumulate(lengths, initial=0)
    edges = [(node - 1, node) for node in range(count) if node not in (a, b, c, d)]
    for node in range(count, size):  # a leaf, or the tip of a triangle
        edges += [(end, node) for end in rng.sample(rng.choice(edges), rng.randint(1, 2))]
    joinings = rng.sample([[(a, b), (c, d)], [(a, d), (c, b)]], 2)
    return [Draft(dict.fromkeys(edges + bridges, 0), (b - 1, c - 1)) for bridges in joinings]


def cycle(size: int, rng: Random) -> Draft:
    """One directed cycle, among loops whose arrows do not agree. Every other edge leads to a later node."""
    length = rng.randint(3, 4) + size // 7
    first = rng.randint(0, (size - length) // 3)
    ring = range(first, first + length)
    tree = _tree([*ring, *rng.sample([node for node in range(size) if node not in ring], size - length)], rng, length)
    edges = [*pairwise([*ring, first]), *((min(pair), max(pair)) for pair in tree)]
    spare = ((a, b) for a, b in combinations(range(size), 2) if a not in ring or b not in ring)
    return Draft(_topped_up(edges, spare, 1.4 * size, rng))


def topological_order(size: int, rng: Random) -> Draft:
    tree = [(min(pair), max(pair)) for pair in _tree(rng.sample(range(size), size), rng)]
    return Draft(_topped_up(tree, combinations(range(size), 2), 1.4 * size, rng))


def shortest_path(size: int, rng: Random) -> Draft:
    """A long route of fairly light edges, among others of any weight."""
    route = list(pairwise([0, *sorted(rng.sample(range(1, size - 1), rng.randint(3, 3 + size // 5))), size - 1]))
    on_route = [0, *(node for _, node in route)]
    tree = _tree(on_route + [node for node in range(size) if node not in on_route], rng, len(on_route))
    edges = _topped_up(route + tree, _nearby(range(size), size // 2), 1.4 * size + 2, rng)
    return Draft({edge: rng.randint(1, 6 if edge in route else 12) for edge in edges}, (0, size - 1))


def _routes(nodes: Sequence[int]) -> list[Pair]:
    """One route from the first node to the last through all the others, or two side by side if there are enough."""
    first, *inner, last = nodes
    count = 1 if len(inner) < 4 else 2
    return [edge for turn in range(count) for edge in pairwise([first, *inner[turn::count], last])]


def max_flow(size: int, rng: Random) -> Draft:
    """A wide and direct route, 0-1-2-sink, blocks both of two longer ones. So flow along it must be taken back."""
    sink = max(size, 8) - 1
    trap, middle = list(pairwise([0, 1, 2, sink])), (sink + 3) // 2
    routes = _routes([0, *range(3, middle), 2]) + _routes([1, *range(middle, sink), sink])
    across = [rng.choice([(a, b), (b, a)]) for a, b in _nearby(range(1, sink), sink // 2)]
    edges = _topped_up(routes + trap, across, 1.4 * sink + 2.4, rng)
    return Draft({edge: rng.randint(7 if edge in trap else 2, 15) for edge in edges}, (0, sink))


def matching(size: int, rng: Random, number: int) -> Draft:
    """A chain of pairs, with edges that no maximum matching can use: from an even node to an earlier odd one.

    One more node of each side competes for each end of the chain, so the size of a side is not the answer. But in a
    small graph those two give the pairs away, so only one small graph in three has them. In a larger graph, both ends
    of one useless edge get no other, which makes it look like the safest to take.
    """
    is_small = size < 12
    has_rivals = not is_small or number % 3 == 2
    paired = (6 if has_rivals else 10) if is_small else max(size, 16) - 2
    edges = [(node, node - 1) for node in range(1, paired)]
    edges += [(paired, 1), (paired - 2, paired + 1)] if has_rivals else []
    if is_small:
        harmless = dict.fromkeys([(4, 1), (paired - 2, 1), (paired - 2, paired - 5)])  # the rest would break a tie
        return Draft(_topped_up(edges, harmless, len(edges) + rng.randint(0, 1), rng), tie_breaks=1, is_easy=has_rivals)
    decoy = {paired // 4 * 2 - 1, paired // 4 * 2}
    useless = ((a, b) for a in range(0, paired, 2) for b in range(1, a, 2) if decoy.isdisjoint((a, b)))
    return Draft(_topped_up(edges, useless, len(edges) + rng.randint(paired // 3, paired // 2), rng))


def hamilton_path(size: int, rng: Random) -> Draft:
    """One end of the path has no other edge, which leaves few such paths."""
    size = max(size, 8)
    edges = _topped_up(pairwise(range(size)), combinations(range(1, size), 2), rng.uniform(1.25, 1.5) * size, rng)
    return Draft(edges, tie_breaks=4 if size < 12 else 8)
