"""Random graphs for each problem, on the nodes 0, 1, 2 and so on. Each is built to have a solution."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations, pairwise
from random import Random
from typing import NamedTuple

Pair = tuple[int, int]

BY_DEGREE = "Low degrees first"


class Draft(NamedTuple):
    edges: dict[Pair, int]  # each with its weight, or 0 if it has none
    asked: tuple[int, ...] = ()
    solved_by: str = ""  # a shortcut that no graph of its kind can defeat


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


def max_flow(size: int, rng: Random) -> Draft:
    """Routes from the source to the sink, with arrows between them."""
    inner = range(1, size - 1)
    count = 2 if size < 10 else 3
    routes = [[0, *inner[first::count], size - 1] for first in range(count)]
    across = [rng.choice([(a, b), (b, a)]) for a, b in _nearby(inner, size // 2)]
    edges = _topped_up((edge for route in routes for edge in pairwise(route)), across, 1.4 * size + 1, rng)
    return Draft({edge: rng.randint(2, 15) for edge in edges}, (0, size - 1))


def matching(size: int, rng: Random, number: int) -> Draft:
    """A chain of pairs, with edges that no maximum matching can use: from an even node to an earlier odd one.

    One more node of each side competes for each end of the chain, so the size of a side is not the answer. But in a
    small graph those two then give the pairs away, so only one small graph in three has them.
    """
    is_small = size < 12
    has_rivals = not is_small or number % 3 == 2
    paired = size - 2 * has_rivals
    edges = [(even, even + 1) for even in range(0, paired, 2)]
    edges += [(even, even - 1) for even in range(2, paired, 2)]
    edges += [(paired, 1), (paired - 2, paired + 1)] if has_rivals else []
    useless = ((even, odd) for even in range(0, paired, 2) for odd in range(1, even, 2))
    edge_count = rng.uniform(0.9 if is_small else 1.25, 1.4) * size
    return Draft(_topped_up(edges, useless, edge_count, rng), solved_by=BY_DEGREE if is_small and has_rivals else "")


def hamilton_path(size: int, rng: Random) -> Draft:
    return Draft(_topped_up(pairwise(range(size)), combinations(range(size), 2), rng.uniform(1.25, 1.5) * size, rng))
