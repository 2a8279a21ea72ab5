"""A graph with a question about it, as a shortcut sees it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...core.graph import Graph, Node


@dataclass(frozen=True)
class Puzzle:
    graph: Graph  # its edges' labels are their weights, or empty
    asked: tuple[Node, ...]  # the nodes that the question names
    order: Sequence[Node]  # in which a shortcut breaks ties
    boxes: Mapping[Node, Sequence[int]] = field(default_factory=dict)  # once the graph is drawn

    @cached_property
    def steps(self) -> dict[Node, dict[Node, int]]:
        """The weight of the step from each node to each that it leads to, all in ``order``."""
        steps: dict[Node, dict[Node, int]] = {node: {} for node in self.order}
        for node in self.order:
            for label, source in self.graph.entering[node]:
                steps[source][node] = int(label or 1)
        return steps

    def degree(self, node: Node) -> int:
        return len(self.steps[node])

    def place(self, node: Node) -> complex:
        left, top, right, bottom = self.boxes[node]
        return complex(left + right, top + bottom) / 2

    def distance(self, a: Node, b: Node) -> float:
        return abs(self.place(a) - self.place(b))


Shortcut = Callable[[Puzzle], Any]  # it gives a solution, which may well be wrong
