"""The seven problems: for each, its graphs, its solver, how an answer is graded, and the shortcuts that must fail."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Any

from ...answers import Count, Solution, YesNo
from ...core.answer import AnyAnswerType
from ...core.graph import Graph, Node
from ...core.lists import write_list, write_lists
from . import drafts, shortcuts, solvers
from .drafts import Draft
from .puzzle import Puzzle

Shortcut = Callable[[Puzzle], Any]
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
    """``by_edges`` are shortcuts that need only the graph, and ``by_layout`` those that need its picture."""

    code: str
    answer: AnyAnswerType
    solver: Callable[[Graph, tuple[Node, ...]], Any]
    drafts: Drafting
    by_edges: Mapping[str, Shortcut]
    by_layout: Mapping[str, Shortcut] = field(default_factory=dict)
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
    Problem(
        "connectivity",
        YesNo(),
        solvers.are_connected,
        lambda size, rng, number: drafts.connectivity(size, rng),
        {
            "Within two edges": partial(shortcuts.within, 2),
            "Within three edges": partial(shortcuts.within, 3),
            "Enough edges": shortcuts.has_enough_edges,
            "Neither is a leaf": shortcuts.neither_is_a_leaf,
        },
        {"In one clump": shortcuts.in_one_clump, "Near on the page": shortcuts.are_near},
    ),
    Problem(
        "cycle",
        Solution(solvers.is_cycle),
        solvers.cycle,
        _one(drafts.cycle),
        {"Busiest node next": shortcuts.busiest_arrows, "First arrow by name": shortcuts.first_arrows},
        {"Nearest node next": shortcuts.nearest_arrows},
        directed=True,
    ),
    Problem(
        "topological_order",
        Solution(solvers.is_topological_order),
        solvers.topological_order,
        _one(drafts.topological_order),
        {
            "By share of arrows in": shortcuts.by_share_entering,
            "By arrows in less arrows out": partial(shortcuts.by_arrows, 1, 1),
            "By arrows in": partial(shortcuts.by_arrows, 1, 0),
            "By arrows out": partial(shortcuts.by_arrows, 0, 1),
            "Outwards from the sources": shortcuts.outwards,
            "By name": shortcuts.by_name,
        },
        {
            f"From the {side}": partial(shortcuts.across_the_page, direction)
            for side, direction in {"top": 1j, "bottom": -1j, "left": 1, "right": -1}.items()
        },
        directed=True,
    ),
    Problem(
        "shortest_path",
        Solution(solvers.is_shortest_path),
        solvers.shortest_path,
        _one(drafts.shortest_path),
        {
            "Lightest next edge": partial(shortcuts.lightest_next_edge, 0),
            "Lightest next edge, backwards": partial(shortcuts.lightest_next_edge, 1),
            "No heavy edge": shortcuts.no_heavy_edge,
            "Fewest edges": shortcuts.fewest_edges,
            "One edge more": shortcuts.one_edge_more,
        },
        {"Shortest on the page": shortcuts.shortest_on_the_page, "Towards the end": shortcuts.towards_the_end},
    ),
    Problem(
        "max_flow",
        Count("flow"),
        solvers.max_flow,
        _one(drafts.max_flow),
        {
            "Fill the most direct paths": partial(shortcuts.filled, shortcuts.direct_path),
            "Fill the widest paths": partial(shortcuts.filled, shortcuts.widest_path),
            "Narrower end": shortcuts.narrower_end,
            "Two steps from an end": shortcuts.two_steps_from_an_end,
            "Narrowest layer": shortcuts.narrowest_layer,
        },
        {"Narrowest straight cut": shortcuts.narrowest_straight_cut},
        directed=True,
    ),
    Problem(
        "matching",
        Solution(solvers.is_maximum_matching, pairs=True),
        solvers.matching,
        lambda size, rng, number: [drafts.matching(size, rng, number)],
        {
            "Low degrees first": shortcuts.low_degrees_first,
            "Loneliest node first": shortcuts.loneliest_first,
            "First free partner": shortcuts.first_free_partner,
            "Greedy from one side": partial(shortcuts.from_one_side, 0),
            "Greedy from the other side": partial(shortcuts.from_one_side, 1),
        },
        {"Short lines first": shortcuts.short_lines_first},
    ),
    Problem(
        "hamilton_path",
        Solution(solvers.is_hamilton_path),
        solvers.hamilton_path,
        _one(drafts.hamilton_path),
        {
            "Fewest ways on": shortcuts.fewest_ways_on,
            "Lowest degree next": shortcuts.lowest_degree_next,
            "First new neighbor": shortcuts.first_new_neighbor,
            "By name": shortcuts.by_name,
        },
        {"Nearest node next": shortcuts.nearest_neighbor},
    ),
)
BY_CODE = {problem.code: problem for problem in PROBLEMS}
