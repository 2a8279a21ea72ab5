"""Graphs before they have names, and how they get them."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from networkx.utils import UnionFind

from ..core.graph import Graph, is_for_training

RELATIONS = tuple(f"R{number}" for number in range(1, 11))


@dataclass(frozen=True)
class Shape:
    """Nodes ``0..size-1`` and the pairs that are joined. Pairs are arrows only if ``oriented``."""

    size: int
    pairs: Sequence[tuple[int, int]]
    oriented: bool = False


def name(shape: Shape, directed: bool, rng: Random, training: bool = False) -> Graph:
    """Give a shape shuffled names ``E1..En``, random relations and, if it has none, directions."""
    nodes = tuple(f"E{number}" for number in range(1, shape.size + 1))
    while True:
        order = rng.sample(range(shape.size), shape.size)
        pairs = [(order[a], order[b]) for a, b in shape.pairs]
        if not directed:
            pairs = [(min(pair), max(pair)) for pair in pairs]
        elif not shape.oriented:
            pairs = [(a, b) if rng.random() < 0.5 else (b, a) for a, b in pairs]
        edges = tuple((nodes[a], rng.choice(RELATIONS), nodes[b]) for a, b in sorted(set(pairs)))
        graph = Graph(directed, nodes, edges)
        if not edges or is_for_training(graph) == training:
            return graph


def thinned(shape: Shape, mean_degree: float, rng: Random) -> Shape:
    """Drop random edges down to ``mean_degree``, never one that holds a component together."""
    joined = UnionFind(range(shape.size))
    kept, spare = [], []
    for a, b in rng.sample(list(shape.pairs), len(shape.pairs)):
        if joined[a] == joined[b]:
            spare.append((a, b))
        else:
            joined.union(a, b)
            kept.append((a, b))
    room = max(0, round(mean_degree * shape.size / 2) - len(kept))
    return Shape(shape.size, kept + spare[:room], shape.oriented)
