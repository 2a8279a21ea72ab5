"""A large graph in flat arrays, and ways to take a small one from it."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .shapes import Shape

RESTART = 0.2


class Network:
    """The undirected adjacency of up to millions of edges between nodes numbered from 0."""

    def __init__(self, sources: ArrayLike, targets: ArrayLike) -> None:
        a, b = np.asarray(sources, np.int64), np.asarray(targets, np.int64)
        size = int(max(a.max(), b.max())) + 1
        a, b = a[a != b], b[a != b]
        codes = np.sort(np.concatenate([a * size + b, b * size + a]))
        codes = codes[np.diff(codes, prepend=-1) != 0]
        self._partners = (codes % size).astype(np.int32)
        self._starts = np.searchsorted(codes, np.arange(size + 1) * size)
        self.degrees = np.diff(self._starts)

    def partners(self, node: int) -> NDArray[np.int32]:
        return self._partners[self._starts[node] : self._starts[node + 1]]

    def random_node(self, rng: Random, min_degree: int = 1) -> int:
        while True:
            node = rng.randrange(len(self.degrees))
            if self.degrees[node] >= min_degree:
                return node

    def induced(self, nodes: Sequence[int]) -> Shape:
        """The edges among ``nodes``, which are renumbered by their place in the list."""
        wanted = np.array(nodes)
        pairs: list[tuple[int, int]] = []
        for i, node in enumerate(nodes):
            partners = self.partners(node)
            places = np.searchsorted(partners, wanted[:i]).clip(max=len(partners) - 1)
            pairs.extend((j, i) for j in np.flatnonzero(partners[places] == wanted[:i]).tolist())
        return Shape(len(nodes), pairs)

    def most_visited(self, start: int, size: int, rng: Random) -> list[int]:
        """Up to ``size`` connected nodes that a walk, restarting at ``start``, visits most."""
        visits = Counter({start: 1})
        steps: dict[int, set[int]] = {}
        node = start
        for _ in range(25 * size):
            partners = self.partners(node)
            following = int(partners[rng.randrange(len(partners))])
            steps.setdefault(node, set()).add(following)
            visits[following] += 1
            node = start if rng.random() < RESTART else following
        chosen, frontier = [start], set(steps[start])
        while frontier and len(chosen) < size:
            chosen.append(max(frontier, key=lambda other: (visits[other], other)))
            frontier = frontier.union(steps.get(chosen[-1], ())).difference(chosen)
        return chosen

    def breadth_first(self, start: int, size: int, rng: Random) -> list[int]:
        """Up to ``size`` nodes nearest to ``start``, ties broken at random."""
        chosen = [start]
        for node in chosen:
            partners = self.partners(node)
            for place in rng.sample(range(len(partners)), min(len(partners), 2 * size)):
                if len(chosen) == size:
                    return chosen
                if partners[place] not in chosen:
                    chosen.append(int(partners[place]))
        return chosen

    def clique(self, start: int, size: int, rng: Random) -> list[int]:
        """Up to ``size`` nodes, ``start`` among them, that are all joined to each other."""
        chosen, common = [start], self.partners(start)
        while len(common) and len(chosen) < size:
            chosen.append(int(common[rng.randrange(len(common))]))
            common = np.intersect1d(common, self.partners(chosen[-1]), assume_unique=True)
        return chosen

    def grown(self, start: int, size: int, rng: Random) -> list[int]:
        """Up to ``size`` connected nodes, each a random partner of a recent one."""
        chosen = [start]
        for _ in range(30 * size):
            partners = self.partners(max(rng.choice(chosen), rng.choice(chosen), key=chosen.index))
            if (node := int(partners[rng.randrange(len(partners))])) not in chosen:
                chosen.append(node)
            if len(chosen) == size:
                break
        return chosen
