"""A user's graph of any size, as flat arrays."""

import hashlib
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.support.errors import VGCureError
from ..core.support.seeds import digest
from .network import Network

MOST_EDGES = 5_000_000
MOST_NODES = 5_000_000

RawEdge = tuple[str, str, str]  # source, relation ("" if it has none), target


@dataclass(frozen=True)
class EdgeList:
    """A simple graph: self-loops and all but the first of parallel edges are dropped, and counted."""

    title: str
    directed: bool
    names: list[str]
    relations: list[str]
    codes: NDArray[np.int64]  # source * len(names) + target, sorted; undirected, the lower number first
    relation_of: NDArray[np.int32]
    self_loops: int
    dropped: NDArray[np.int64]  # the code and the relation of each parallel edge
    taken: Sequence[str] = ()  # how its file was read, as phrases for the user
    left_out: Sequence[str] = ()
    unlike_its_drawing: str = ""  # what it has that makes a node go by its id, which a drawing would not show

    @classmethod
    def of(cls, title: str, directed: bool, edges: Iterable[RawEdge], nodes: Iterable[str] = ()) -> "EdgeList":
        numbers: dict[str, int] = {}
        relations: dict[str, int] = {}
        flat = array("i")
        for source, relation, target in edges:
            flat.append(numbers.setdefault(source, len(numbers)))
            flat.append(numbers.setdefault(target, len(numbers)))
            flat.append(relations.setdefault(relation, len(relations)))
            if len(flat) > 3 * MOST_EDGES or len(numbers) > MOST_NODES:
                raise VGCureError(
                    f"{title} is over the limit of {MOST_EDGES:,} edges and {MOST_NODES:,} nodes; split it."
                )
        for node in nodes:
            numbers.setdefault(node, len(numbers))
        a, b, relation_of = np.frombuffer(flat, np.int32).reshape(-1, 3).T
        proper = a != b
        if not proper.any():
            raise VGCureError(f"{title} has no edge between two different nodes; give a graph that has some.")
        a, b = (a, b) if directed else (np.minimum(a, b), np.maximum(a, b))
        every_code, relation_of = a[proper].astype(np.int64) * len(numbers) + b[proper], relation_of[proper]
        codes, first = np.unique(every_code, return_index=True)
        dropped = np.column_stack([np.delete(every_code, first), np.delete(relation_of, first)])
        self_loops = len(a) - len(every_code)
        return cls(title, directed, list(numbers), list(relations), codes, relation_of[first], self_loops, dropped)

    @property
    def parallel(self) -> int:
        return len(self.dropped)

    def relations_between(self, source: int, target: int) -> set[str]:
        """Those of an edge and of the edges that were parallel to it."""
        code = source * len(self.names) + target
        numbers = [*self.relation_of[self.codes == code], *self.dropped[self.dropped[:, 0] == code, 1]]
        return {self.relations[number] for number in numbers}

    def account(self) -> str:
        """What was read as what, and what was not read."""
        dropped = {"self-loops": self.self_loops, "parallel edges": self.parallel}
        left_out = [*self.left_out, *(f"{what} ({count:,})" for what, count in dropped.items() if count)]
        direction = "directed" if self.directed else "undirected"
        return "; ".join([*self.taken, direction, f"left out: {', '.join(left_out) or 'nothing'}"])

    @cached_property
    def network(self) -> Network:
        return Network(*divmod(self.codes, len(self.names)))

    @cached_property
    def digest(self) -> str:
        arrays: list[Any] = [self.codes.astype("<i8"), self.relation_of.astype("<i4")]
        return digest(self.directed, self.names, self.relations, [hashlib.sha256(a).hexdigest() for a in arrays])

    def among(self, nodes: Sequence[int]) -> list[tuple[int, str, int]]:
        """The edges among ``nodes``, which are renumbered by their place in the list."""
        wanted = np.array(nodes, np.int64)[:, None] * len(self.names) + np.array(nodes)
        places = self.codes.searchsorted(wanted).clip(max=len(self.codes) - 1)
        return [
            (i, self.relations[self.relation_of[places[i, j]]], j)
            for i, j in np.argwhere(self.codes[places] == wanted).tolist()
        ]
