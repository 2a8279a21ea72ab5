"""The two tasks, and the replies of a simulated model that sees where the nodes are but no arrow."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ...answers import Names
from ...core import Question, Stored, Task, Wording, reasons
from ...core.geometry import Box, Geometry, Point
from ...core.graph import Graph, Node
from ...core.lists import write_list, write_lists
from ...core.suite import usual_frame
from ..pictures.asking import TRANSCRIPTION
from . import checks

FLOOR = "Nearest on the right"
NEIGHBOR_QUESTIONS = 3


def _centre(box: Box) -> Point:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def _is_further_right(other: Box, box: Box) -> bool:
    return _centre(other)[0] > _centre(box)[0]


def _is_wholly_right(other: Box, box: Box) -> bool:
    """This passes over the nodes of the same column, and so finds more arrows."""
    return other[0] > box[2]


def _nearest(geometry: Geometry, is_right: Callable[[Box, Box], bool]) -> dict[Node, list[Node]]:
    """For each node, the nearest of those whose tags are on the right of its own, if there are any."""
    boxes, found = {name: mark.box for name, mark in geometry.nodes.items()}, {}
    for name, box in boxes.items():
        others = [(math.dist(_centre(box), _centre(tag)), other) for other, tag in boxes.items() if is_right(tag, box)]
        found[name] = [other for _, other in sorted(others)[:1]]
    return found


def _guesses(stored: Stored) -> dict[Node, list[Node]]:
    """By another rule than chose the questions, as that one fails by design, and would give too low a baseline."""
    return _nearest(Geometry.from_json(stored.row["geometry"] or ""), _is_wholly_right)


def _guessed_edges(stored: Stored) -> str:
    return write_lists([(a, b) for a, others in _guesses(stored).items() for b in others])


def _guessed_neighbors(stored: Stored) -> str:
    slots = stored.slots("sketches.neighbors.question")
    return write_list(_guesses(stored)[slots["a"]]) if slots else ""


NEIGHBORS = Task(
    "neighbors",
    Names(),
    checks.neighbors,
    title="Out-neighbors",
    category="tracing",
    config="sketches_neighbors",
    suite="sketches",
    explain=reasons.wrong_neighbor,
    baselines={FLOOR: _guessed_neighbors},
)
TASKS = [replace(TRANSCRIPTION, title="Every arrow", baselines={FLOOR: _guessed_edges}), NEIGHBORS]


def neighbor_questions(
    graph: Graph, geometry: Geometry, starts: Sequence[Node], wording: Wording
) -> Iterator[Question]:
    """About the first few of ``starts``, but before all others those for which the nearest on the right is wrong."""
    guesses = _nearest(geometry, _is_further_right)
    for node in sorted(starts, key=lambda node: set(guesses[node]) == graph.out(node))[:NEIGHBOR_QUESTIONS]:
        text = wording.fill("sketches.neighbors.question", a=node)
        answer = write_list([other for other in graph.nodes if other in graph.out(node)])
        yield Question(NEIGHBORS.config, text, usual_frame(NEIGHBORS, {}, wording).around(text), answer)
