"""The search for each picture: a graph that no shortcut solves, and a drawing of it that gives nothing away."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from ...answers.reading.vocabulary import asked_nodes
from ...core import Item, Options, Question, Recipe
from ...core.geometry import Geometry
from ...core.graph import Graph, is_for_training
from ...core.support.errors import VGCureError
from ...core.support.seeds import seeded
from ...graphs.drawing.arrange import arrange
from ...graphs.drawing.scene import Look
from .drafts import Draft
from .orders import side_of
from .problems import BY_CODE, PROBLEMS, Problem
from .puzzle import Puzzle, Shortcut
from .shortcuts import BY_EDGES, BY_LAYOUT
from .tasks import EDGES, frame, transcribed

SIZES = (7, 14, 20)  # nodes
PICTURES = 30  # of each problem and size
DRAWINGS = 4  # of one graph

Job = tuple[str, int, int]  # a problem's code, a size from 1, and the picture's number


def _puzzle(problem: Problem, draft: Draft, numbers: Sequence[int]) -> Puzzle:
    """With the nodes named by their ``numbers``. The edges are sorted, so that their order says nothing."""
    edges = ((numbers[a], numbers[b], str(weight or "")) for (a, b), weight in draft.edges.items())
    ordered = sorted((a, b, label) if problem.directed or a < b else (b, a, label) for a, b, label in edges)
    nodes = tuple(f"E{number + 1}" for number in range(len(numbers)))
    graph = Graph(problem.directed, nodes, tuple((nodes[a], label, nodes[b]) for a, b, label in ordered))
    return Puzzle(graph, tuple(nodes[numbers[node]] for node in draft.asked), nodes)


def _named(problem: Problem, drafts: Sequence[Draft], for_training: bool, rng: Random) -> list[Puzzle]:
    """With the same shuffled names, under which they all lie in the wanted half of all graphs."""
    while True:
        numbers = rng.sample(range(drafts[0].size), drafts[0].size)
        puzzles = [_puzzle(problem, draft, numbers) for draft in drafts]
        if all(is_for_training(puzzle.graph) == for_training for puzzle in puzzles):
            return puzzles


def _has_a_shortcut(problem: Problem, shortcuts: Sequence[Shortcut], puzzles: Sequence[Puzzle]) -> bool:
    return any(problem.is_solved_by(shortcut, puzzle) for shortcut in shortcuts for puzzle in puzzles)


def _to_defeat(shortcuts: Mapping[str, Shortcut], size: int, number: int) -> list[Shortcut]:
    """The smallest graphs cannot defeat two opposite orders at once, so they take turns."""
    return [rule for name, rule in shortcuts.items() if size > SIZES[0] or side_of(name) != number % 2]


def _hard_puzzle(problem: Problem, size: int, number: int, for_training: bool, rng: Random) -> tuple[Puzzle, Look]:
    shortcuts = _to_defeat(BY_EDGES[problem.code], size, number)
    while True:
        (draft,) = problem.drafts(size, rng, number)
        plain = _puzzle(problem, draft, range(draft.size))
        shuffled = [replace(plain, order=rng.sample(plain.order, draft.size)) for _ in range(draft.tie_breaks)]
        if not _has_a_shortcut(problem, shortcuts, shuffled):
            named = _named(problem, [draft], for_training, rng)
            if not _has_a_shortcut(problem, shortcuts, named):
                return named[0], Look(layout=draft.layout)


def _without_shortcuts(
    problem: Problem, size: int, number: int, training: bool, rng: Random
) -> tuple[Puzzle, Geometry]:
    shortcuts = _to_defeat(BY_LAYOUT[problem.code], size, number)
    while True:
        puzzle, look = _hard_puzzle(problem, size, number, training, rng)
        for geometry in filter(None, (arrange(puzzle.graph, rng, look) for _ in range(DRAWINGS))):
            drawn = replace(puzzle, boxes={name: mark.box for name, mark in geometry.nodes.items()})
            if not _has_a_shortcut(problem, shortcuts, [drawn]):
                return puzzle, geometry


def _one_of_two(problem: Problem, size: int, number: int, training: bool, rng: Random) -> tuple[Puzzle, Geometry]:
    """Both have their nodes in the same places, which are scattered so that the components' lines cross."""
    while True:
        both = _named(problem, problem.drafts(size, rng, number), training, rng)
        edges = tuple(dict.fromkeys(edge for puzzle in both for edge in puzzle.graph.edges))
        if geometry := arrange(replace(both[0].graph, edges=edges), rng, Look(layout="scattered")):
            puzzle, marks = both[number % 2], dict(zip(edges, geometry.edges, strict=True))
            return puzzle, replace(geometry, edges=tuple(marks[edge] for edge in puzzle.graph.edges))


def _question(recipe: Recipe[Options], code: str, puzzle: Puzzle, answer: str, variant: str) -> Question:
    text = recipe.wording.fill(f"algorithms.{code}.question", **dict(zip("ab", puzzle.asked, strict=False)))
    if asked_nodes({"question": text}) != puzzle.asked:
        raise VGCureError(f"algorithms.{code}.question must name {{a}} before {{b}}, and no other node; reword it.")
    prompt = frame(code, puzzle.graph.directed, recipe.wording).around(text)
    return Question(f"algorithms_{code}", text, prompt, answer, variant)


def plan(recipe: Recipe[Options]) -> list[Job]:
    """The sizes take turns."""
    numbers, levels = range(recipe.graphs or PICTURES), range(1, len(SIZES) + 1)
    return [(problem.code, level, number) for number in numbers for level in levels for problem in PROBLEMS]


def make(recipe: Recipe[Options], job: Job) -> list[Item]:
    code, level, number = job
    problem, variant = BY_CODE[code], f"size_{level}"
    rng = seeded(recipe.stream, "algorithms", code, level, number // 2 if problem.is_yes_or_no else number)
    search = _one_of_two if problem.is_yes_or_no else _without_shortcuts
    puzzle, geometry = search(problem, SIZES[level - 1], number, recipe.for_training, rng)
    questions = [
        _question(recipe, code, puzzle, problem.solve(puzzle.graph, puzzle.asked), variant),
        _question(recipe, EDGES, replace(puzzle, asked=()), transcribed(puzzle.graph), variant),
    ]
    return [Item(f"{code}-{variant}-{number:04}", code, puzzle.graph, geometry, questions)]


def problem(recipe: Recipe[Options], level: int) -> list[Item]:
    rng = seeded(recipe.stream, "algorithms")
    return make(recipe, (rng.choice(PROBLEMS).code, level, rng.randrange(PICTURES)))
