"""Any valid solution to a problem on the graph."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...core import Grade, Row, reasons
from ...core.graph import Graph, Node
from ...core.lists import read_paths
from ...core.row import drawn
from ...core.support.errors import VGCureError
from ..reading.route_reader import RouteAnswer
from ..reading.solution_reader import SolutionReader
from ..reading.vocabulary import asked_nodes
from .paths import RouteType


def _needs_its_task(solution: object, graph: Graph, asked: tuple[Node, ...]) -> bool:
    raise VGCureError("A solution is checked by its task's own rule; keep the row's columns id and graph.")


@dataclass(frozen=True)
class Solution(RouteType):
    """Nodes in order, such as a path, or pairs of nodes. Any that solves the problem is right, not just the gold one.

    The gold answer is ``[E3, E1, E7]``, or ``[[E1, E4], [E2, E3]]``, or ``No`` if there is no solution. A reply that
    offers several lists of nodes is right if they all are.

    Attributes:
        is_valid: Whether a solution is right, given it, the graph, and the nodes that the question names, in the
            question's order. It is given only lists of two or more of the graph's own nodes.
        pairs: Whether a solution is a list of pairs, and not a list of nodes.

    Examples:
        >>> from vgcure_dataset import Graph
        >>> walk = Solution(lambda nodes, graph, asked: all(b in graph.out(a) for a, b in zip(nodes, nodes[1:])))
        >>> graph = Graph(True, ("E1", "E2", "E3"), (("E1", "", "E2"), ("E2", "", "E3")))
        >>> row = {"question": "Give a walk.", "answer": "[E1, E2]", "graph": graph.to_json()}
        >>> [walk.score(walk.read(reply, row), row).value for reply in ("Answer: E2 -> E3", "[E3, E2]")]
        [1.0, 0.0]
    """

    is_valid: Callable[[Any, Graph, tuple[Node, ...]], bool]
    pairs: bool = False
    name = "solution"

    def gold(self, row: Row) -> RouteAnswer:
        paths = read_paths(row["answer"])
        return paths if not paths or isinstance(paths[0], list) else [paths]  # type: ignore[list-item]

    def reader(self, row: Row) -> SolutionReader:
        return SolutionReader(row, self.pairs)

    def grade(self, parsed: RouteAnswer | None, gold: RouteAnswer, row: Row) -> Grade:
        if not gold or not parsed or parsed == "yes":
            return Grade(float(parsed == [] and not gold))
        if not (stored := drawn(row)):
            raise VGCureError("A solution is checked against its graph; keep the row's columns id and graph.")
        graph = Graph(stored["directed"], tuple(stored["nodes"]), tuple((a, r, b) for a, r, b in stored["edges"]))
        is_misshapen = self.pairs and any(len(pair) != 2 for pair in parsed)
        if is_misshapen or reasons.unknown_name((name for names in parsed for name in names), stored):
            return Grade(0.0)
        solutions: list[Any] = [parsed] if self.pairs else parsed
        return Grade(float(all(self.is_valid(solution, graph, asked_nodes(row)) for solution in solutions)))

    def explain(self, parsed: RouteAnswer, gold: RouteAnswer, row: Row) -> str:
        if not parsed or not gold:
            return "a solution missed" if gold else "a solution claimed that is not there"
        names = (name for names in parsed for name in names)
        return reasons.unknown_name(names, drawn(row)) or "not a solution"

    def without_task(self) -> "Solution":
        return Solution(_needs_its_task)
