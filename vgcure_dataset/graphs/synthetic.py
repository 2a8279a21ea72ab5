"""The five synthetic structures, with the parameters of the paper's Appendix A.1.

Each takes an optional ``size``. Given one, it makes that many nodes and holds the mean degree at
the default build's, so that a larger graph is not also a denser one.
"""

from collections.abc import Callable
from random import Random

import networkx as nx

from .shapes import Shape, thinned

DENSITIES = (0.2, 0.3, 0.4)
MEAN_OTHER_NODES = 10.6  # a node's possible partners at 7 to 15 nodes, weighted by node
BA_DEGREE = 3.82
SFN_DEGREE = 2.42


def _shape(graph: nx.Graph) -> Shape:
    return Shape(len(graph), sorted({(a, b) for a, b in graph.edges() if a != b}), graph.is_directed())


def _density(rng: Random, size: int | None) -> float:
    density = rng.choice(DENSITIES)
    return density if size is None else min(0.8, density * MEAN_OTHER_NODES / (size - 1))


def er(rng: Random, size: int | None = None) -> Shape:
    """Erdős-Rényi."""
    return _shape(nx.gnp_random_graph(size or rng.randint(7, 15), _density(rng, size), seed=rng))


def ba(rng: Random, size: int | None = None) -> Shape:
    """Barabási-Albert."""
    if size is None:
        return _shape(nx.barabasi_albert_graph(rng.randint(7, 15), rng.choice((2, 3)), seed=rng))
    two, three = (2 * m * (size - m) / size for m in (2, 3))
    links = 3 if three > two and rng.random() < (BA_DEGREE - two) / (three - two) else 2
    return _shape(nx.barabasi_albert_graph(size, links, seed=rng))


def sfn(rng: Random, size: int | None = None) -> Shape:
    """A scale-free network. It has directions of its own, and may have reciprocal edges."""
    shape = _shape(nx.scale_free_graph(size or rng.randint(7, 15), seed=rng))
    return shape if size is None else thinned(shape, SFN_DEGREE, rng)


def sbm(rng: Random, size: int | None = None) -> Shape:
    """A stochastic block model with two blocks."""
    first, second = rng.randint(3, 7), rng.randint(4, 8)
    if size is not None:
        first = round(size * first / (first + second))
        second = size - first
    within_first, between, within_second = (_density(rng, size) for _ in range(3))
    densities = [[within_first, between], [between, within_second]]
    return _shape(nx.stochastic_block_model([first, second], densities, seed=rng))


def star(rng: Random, size: int | None = None) -> Shape:
    """One hub and, by default, 7 to 15 leaves."""
    size = size or rng.randint(7, 15) + 1
    return Shape(size, [(0, leaf) for leaf in range(1, size)])


SYNTHETIC: dict[str, Callable[[Random, int | None], Shape]] = {"er": er, "ba": ba, "sfn": sfn, "sbm": sbm, "star": star}
