"""The seven problems: for each, its graphs, its solver, and how an answer is graded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from ...answers import Count, Solution, YesNo
from ...core.answer import AnyAnswerType
from ...core.graph import Graph, Node
from ...core.lists import write_list, write_lists
from . import drafts, solvers
from .drafts import Draft
from .puzzle import Puzzle, Shortcut

Drafting = Callable[[int, Random, int], Sequence[Draft]]  # from the size, and the picture's number


def written(solution: Any) -> str:
    """As a gold answer."""
    if solution is None or isinstance(solution, bool):
        return "Yes" if solution else "No"
    if isinstance(solution, int):
        return str(solution)
    return write_list(solution) if solution and isinstance(solution[0], str) else write_lists(solution)


@dataclass(frozen=True)
class Problem:
    code: str
    answer: AnyAnswerType
    solver: Callable[[Graph, tuple[Node, ...]], Any]
    drafts: Drafting
    directed: bool = False

    @property
    def is_yes_or_no(self) -> bool:
        """Then its pictures come in twos with opposite answers, as a shortcut that always failed would be one too."""
        return isinstance(self.answer, YesNo)

    def solve(self, graph: Graph, asked: tuple[Node, ...]) -> str:
        return written(self.solver(graph, asked))

    def is_solved_by(self, shortcut: Shortcut, puzzle: Puzzle) -> bool:
        if isinstance(self.answer, Solution):
            return self.answer.is_valid(shortcut(puzzle), puzzle.graph, puzzle.asked)
        return shortcut(puzzle) == self.solver(puzzle.graph, puzzle.asked)


def _one(draft: Callable[[int, Random], Draft]) -> Drafting:
    return lambda size, rng, number: [draft(size, rng)]


PROBLEMS = (
    Problem("connectivity", YesNo(), solvers.are_connected, lambda size, rng, number: drafts.connectivity(size, rng)),
    Problem("cycle", Solution(solvers.is_cycle), solvers.cycle, _one(drafts.cycle), directed=True),
    Problem(
        "topological_order",
        Solution(solvers.is_topological_order),
        solvers.topological_order,
        _one(drafts.topological_order),
        directed=True,
    ),
    Problem("shortest_path", Solution(solvers.is_shortest_path), solvers.shortest_path, _one(drafts.shortest_path)),
    Problem("max_flow", Count("flow"), solvers.max_flow, _one(drafts.max_flow), directed=True),
    Problem(
        "matching",
        Solution(solvers.is_maximum_matching, pairs=True),
        solvers.matching,
        lambda size, rng, number: [drafts.matching(size, rng, number)],
    ),
    Problem("hamilton_path", Solution(solvers.is_hamilton_path), solvers.hamilton_path, _one(drafts.hamilton_path)),
)
BY_CODE = {problem.code: problem for problem in PROBLEMS}
