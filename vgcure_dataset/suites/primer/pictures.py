"""Drawing each step's pictures. The nodes are placed first, and the edges are then chosen without looking at them."""

from itertools import combinations, count

import numpy as np
from numpy.random import Generator

from ...core import Item, Recipe
from ...core.geometry import EdgeMark, Geometry, NodeMark
from ...core.graph import Graph, is_for_training
from ...core.lists import write_list
from ...core.recipe import Options
from ...core.support.seeds import digest
from ...core.task import Question
from ...graphs.drawing.legibility import faults
from ...graphs.drawing.open_layout import lines_between, open_layout
from ...graphs.drawing.planar import Array
from .steps import STEPS, Step

CONFIG = "primer_neighbors"
PICTURES = 50  # a step
BENDINGS = 20  # that are tried on one layout

Pairs = list[tuple[int, int]]

_PAIRINGS_OF_FOUR = ([(0, 1), (2, 3)], [(0, 2), (1, 3)], [(0, 3), (1, 2)])


def _generator(*parts: object) -> Generator:
    return np.random.default_rng(int(digest(*parts), 16))


def _pairs(step: Step, rng: Generator) -> Pairs:
    if step.has_separate_lines:
        return [(a, b) for a, b in rng.permutation(step.nodes).reshape(-1, 2).tolist()]
    every = list(combinations(range(step.nodes), 2))
    return [every[place] for place in rng.choice(len(every), step.edges, replace=False)]


def _named(step: Step, pairs: Pairs, for_training: bool, rng: Generator) -> tuple[list[str], Graph]:
    """Each node's name, such that the graph is in the wanted half of all graphs."""
    while True:
        numbers = rng.choice(len(step.names), step.nodes, replace=False).tolist()
        edges = sorted(sorted((numbers[a], numbers[b])) for a, b in pairs)
        nodes = tuple(step.names[number] for number in sorted(numbers))
        graph = Graph(False, nodes, tuple((step.names[a], "", step.names[b]) for a, b in edges))
        if is_for_training(graph) == for_training:
            return [step.names[number] for number in numbers], graph


def _geometry(step: Step, names: list[str], centres: Array, pairs: Pairs, lines: list[Array]) -> Geometry:
    corners = ((int(centre.real) - step.radius, int(centre.imag) - step.radius) for centre in centres)
    boxes = ((x, y, x + 2 * step.radius, y + 2 * step.radius) for x, y in corners)
    nodes = {name: NodeMark(box, name) for name, box in sorted(zip(names, boxes, strict=True))}
    edges = (
        EdgeMark(names[a], names[b], line.view(float).reshape(-1, 2).round(1).tolist(), False, None, "")
        for (a, b), line in zip(pairs, lines, strict=True)
    )
    return Geometry((step.side, step.side), step.style.name, nodes, tuple(edges))


def _questions(recipe: Recipe[Options], step: Step, graph: Graph) -> list[Question]:
    """One about each node that has a neighbor."""
    asked = {node: recipe.wording.fill("primer.neighbors.question", a=node) for node in graph.nodes if graph.out(node)}
    answers = {node: write_list([other for other in graph.nodes if other in graph.out(node)]) for node in asked}
    return [Question(CONFIG, text, text, answers[node], step.name) for node, text in asked.items()]


def _drawn(
    recipe: Recipe[Options], step: Step, centres: Array, pairs: Pairs, index: int, is_checked: bool
) -> Item | None:
    rng = _generator(recipe.stream, step.name, "lines", index)
    names, graph = _named(step, pairs, recipe.for_training, rng)
    for _ in range(BENDINGS):
        if lines := lines_between(centres, pairs, step.side, step.radius, step.bend, rng):
            geometry = _geometry(step, names, centres, pairs, lines)
            if not (is_checked and faults(geometry)):
                return Item(f"{step.name}-{index:04}", step.name, graph, geometry, _questions(recipe, step, graph))
    return None


def _pictures(recipe: Recipe[Options], step: Step, choices: dict[int, Pairs], is_checked: bool) -> list[Item]:
    """Pictures with one layout, each with its number and its edges."""
    rng = _generator(recipe.stream, step.name, "layout", min(choices))
    while True:
        centres = open_layout(step.nodes, step.side, step.radius, rng)
        items = [_drawn(recipe, step, centres, pairs, index, is_checked) for index, pairs in choices.items()]
        if all(items):
            return list(filter(None, items))


def plan(recipe: Recipe[Options]) -> list[tuple[Step, int]]:
    """The steps take turns."""
    return [(step, index) for index in range(recipe.graphs or PICTURES) for step in STEPS]


def make(recipe: Recipe[Options], job: tuple[Step, int]) -> list[Item]:
    """Four nodes can be paired in three ways, and a guess could be lucky in a sample. So a layout gets all three."""
    step, index = job
    if (step.nodes, step.edges) == (4, 2):
        turn = index % len(_PAIRINGS_OF_FOUR)
        return [_pictures(recipe, step, dict(zip(count(index - turn), _PAIRINGS_OF_FOUR)), is_checked=True)[turn]]
    return _pictures(recipe, step, {index: _pairs(step, _generator(recipe.stream, step.name, index))}, is_checked=True)


def problem(recipe: Recipe[Options], level: int) -> list[Item]:
    step = STEPS[level - 1]
    return _pictures(recipe, step, {0: _pairs(step, _generator(recipe.stream, step.name))}, is_checked=False)
