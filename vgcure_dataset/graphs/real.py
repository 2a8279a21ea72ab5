"""The five real structures: small graphs sampled from public networks and molecules."""

import csv
import logging
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import numpy as np

from ..core.support.errors import VGCureError
from .network import Network
from .shapes import Shape, thinned

SMALLEST = 4
RARE_PAST = 13  # larger samples are often near-cliques that no one could read, so each size is half as likely


@cache
def _dblp(folder: Path) -> Network:
    return Network(*np.loadtxt(folder / "dblp/dblp.csv.gz", dtype=np.int32).T)


@cache
def _social(folder: Path) -> Network:
    path = folder / "social/deezer_gendered_edges.csv"
    return Network(*np.loadtxt(path, dtype=np.int32, delimiter=",", skiprows=1).T)


@cache
def _dbpedia(folder: Path) -> Network:
    return Network(*np.loadtxt(folder / "dbpedia/triples_2", dtype=np.int32, usecols=(0, 2)).T)


@cache
def _openflights(folder: Path) -> Network:
    with (folder / "openflights/routes.dat").open(encoding="utf-8", newline="") as file:
        routes = [(row[2], row[4]) for row in csv.reader(file)]
    return Network(*np.unique(routes, return_inverse=True)[1].reshape(-1, 2).T)


@cache
def _molecules(folder: Path) -> dict[int, list[str]]:
    """The SMILES of each one-piece molecule, by its number of heavy atoms."""
    by_size = defaultdict(list)
    for line in (folder / "pubchem/pubchem_small.tsv").read_text(encoding="utf-8").splitlines():
        _, _, formula, _, smiles = line.split("\t")[:5]
        if smiles and "." not in smiles:
            atoms = re.findall(r"([A-Z][a-z]?)(\d*)", formula)
            by_size[sum(int(count or 1) for element, count in atoms if element != "H")].append(smiles)
    return dict(by_size)


def _sampled(network: Network, sampler: Callable[..., list[int]], size: int, rng: Random, hub: int) -> Shape:
    while True:
        nodes = sampler(network, network.random_node(rng, hub), size, rng)
        if len(nodes) == size:
            return network.induced(nodes)


def dblp(folder: Path, size: int, rng: Random) -> Shape:
    return _sampled(_dblp(folder), Network.most_visited, size, rng, hub=5)


def social(folder: Path, size: int, rng: Random) -> Shape:
    return _sampled(_social(folder), Network.most_visited, size, rng, hub=1)


def dbpedia(folder: Path, size: int, rng: Random) -> Shape:
    return _sampled(_dbpedia(folder), Network.breadth_first, size, rng, hub=1)


def openflights(folder: Path, size: int, rng: Random) -> Shape:
    """A clique of airports; past the paper's nine nodes, a neighbourhood."""
    sampler = Network.clique if size <= 9 else Network.most_visited
    return _sampled(_openflights(folder), sampler, size, rng, hub=size - 1)


def pubchem(folder: Path, size: int, rng: Random) -> Shape:
    import pysmiles  # slow to import

    logging.getLogger("pysmiles").setLevel(logging.ERROR)  # it warns of each unusual valence
    # Stereo marks say nothing of which atoms are bonded, and pysmiles rejects some valid ones.
    smiles = re.sub(r"[/\\@]", "", rng.choice(_molecules(folder)[size]))
    molecule = pysmiles.read_smiles(smiles, reinterpret_aromatic=False, strict=False)
    heavy = [atom for atom, element in molecule.nodes(data="element") if element != "H"]
    pairs = [(heavy.index(a), heavy.index(b)) for a, b in molecule.subgraph(heavy).edges]
    return Shape(len(heavy), sorted(pairs))


@dataclass(frozen=True)
class RealStructure:
    """A sampler, and node counts that fall from 4 to ``largest`` by ``falloff`` at each step."""

    sampler: Callable[[Path, int, Random], Shape]
    largest: int
    falloff: float
    mean_degree: float

    def sample(self, folder: Path, rng: Random, quantile: float) -> Shape:
        """One graph whose size lies at ``quantile`` of the paper's sizes."""
        sizes = np.arange(SMALLEST, self.largest + 1)
        weights = np.cumsum(self.falloff**sizes * 0.5 ** np.maximum(0, sizes - RARE_PAST))
        return self.sampler(folder, SMALLEST + int(weights.searchsorted(quantile * weights[-1])), rng)

    def sample_within(self, folder: Path, rng: Random, nodes: tuple[int, int]) -> Shape:
        """One graph whose size is in the range ``nodes``, at the paper's mean degree."""
        sizes = list(range(nodes[0], nodes[1] + 1))
        if self.sampler is pubchem:
            sizes = [size for size in sizes if size in _molecules(folder)]
        if not sizes:
            raise VGCureError(
                f"The PubChem source has no molecule of {nodes[0]} to {nodes[1]} heavy atoms; "
                "widen --nodes, or leave pubchem out of --structures."
            )
        return thinned(self.sampler(folder, rng.choice(sizes), rng), self.mean_degree, rng)


REAL = {
    "dblp": RealStructure(dblp, 19, 0.905, 4.53),
    "dbpedia": RealStructure(dbpedia, 19, 0.89, 2.8),
    "openflights": RealStructure(openflights, 9, 0.69, 4.93),
    "pubchem": RealStructure(pubchem, 9, 0.685, 1.75),
    "social": RealStructure(social, 14, 0.88, 2.44),
}
