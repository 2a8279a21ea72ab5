"""The tasks: those of VGCure's that a picture's graph allows, and the list of its edges."""

import json
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from ...answers import Edges, LabelledEdges
from ...answers.types.edges import NODE_F1, WHOLE_GRAPH
from ...core import Ask, Frame, Item, Question, Recipe, Row, Task, Wording
from ...core.graph import Graph
from ...core.lists import write_lists
from ...core.namesakes import MARK, shown
from ...core.support.seeds import seeded
from ...core.task import Deferred
from ...graphs.drawing import photos
from ..vgcure import forms, questions
from ..vgcure.tasks import QUERIES
from . import checks
from .folder import LONGEST_SIDE, PicturedGraph, PictureOptions

ABOUT_STRUCTURE = ("NNu", "EN", "DQ", "NQ", "CN", "CP")  # not DC, as the prompt says whether there are arrows
ABOUT_RELATIONS = ("NN", "CR", "RA", "SRN", "NR")
MOST_TRIES = 30  # to find a task's questions that are about no namesake


def every_edge(graph: Graph, rng: Random) -> Iterator[Ask]:
    yield Ask(write_lists([(shown(a), shown(b)) for a, _, b in graph.edges]))


def every_labelled_edge(graph: Graph, rng: Random) -> Iterator[Ask]:
    if any(graph.relations):
        yield Ask(json.dumps([(shown(a), shown(b), label) for a, label, b in graph.edges], ensure_ascii=False))


_F1, *_PRECISION_AND_RECALL = Edges.metrics
TRANSCRIPTION = Task(
    "edges",
    Edges(),
    checks.edges,
    every_edge,
    title="Every edge",
    category="transcription",
    metrics=(_F1, WHOLE_GRAPH, *_PRECISION_AND_RECALL),
)
_UNLABELLED = replace(TRANSCRIPTION, metrics=(*TRANSCRIPTION.metrics, NODE_F1))
_LABELLED = replace(
    _UNLABELLED, code="labelled_edges", answer=LabelledEdges(), ask=every_labelled_edge, title="Every edge and label"
)
_BORROWED = {
    task.config: replace(task, config=f"pictures_{task.config}", protocols={})
    for code in (*ABOUT_STRUCTURE, *ABOUT_RELATIONS)
    for task in QUERIES[code].tasks
}
TASKS = [_UNLABELLED, _LABELLED, *_BORROWED.values()]


def frame(task: Task, row: Row, wording: Wording) -> Frame:
    """Only a task about relations speaks of labels, which other pictures may lack."""
    direction = "directed" if row["directed"] else "undirected"
    parts = ("description", "labels") if task.code in ABOUT_RELATIONS else ("description",)
    description = " ".join(wording.fill(f"pictures.{part}.{direction}") for part in parts)
    if task.category == TRANSCRIPTION.category:
        return Frame(description, reply=wording.fill(f"pictures.{task.code}.format.{direction}"))
    return forms.frame(task, row, wording)._replace(description=description)


def _form(wording: Wording, config: str, directed: bool) -> questions.Form:
    """VGCure's question or claim, in this suite's config and prompt."""
    task, text = _BORROWED[config], questions.form(wording, config, directed).text
    return questions.Form(task.config, text, frame(task, {"directed": directed}, wording))


def _about_unique_names(graph: Graph, wording: Wording, seed: int, code: str) -> Iterator[Question | Deferred]:
    """A task's question and its claims. Each is chosen again while it, or its answer, has a node with a namesake."""
    names, done = {node: node for node in graph.nodes}, set[str]()
    for attempt in range(MOST_TRIES):
        asked = list(questions.questions(graph, names, wording, seed + attempt, [code], _form))
        unclear = {question.config for question in asked if MARK.search(repr(question))}
        yield from (question for question in asked if question.config not in unclear | done)
        done |= {question.config for question in asked} - unclear
        if unclear <= done:
            return


def make(recipe: Recipe[PictureOptions], pair: PicturedGraph | None) -> list[Item]:
    if pair is None:  # an item with no picture is counted as left out
        return [Item("", "own", Graph(False, (), ()), None)]
    codes = (*ABOUT_STRUCTURE, *ABOUT_RELATIONS) if pair.has_relations else ABOUT_STRUCTURE
    seed = seeded(recipe.seed, "pictures", pair.name).getrandbits(64)
    asked = [question for code in codes for question in _about_unique_names(pair.graph, recipe.wording, seed, code)]
    picture = photos.as_stored(pair.picture, LONGEST_SIDE)
    return [Item(pair.name, "own", pair.graph, None, asked, identity=pair.digest, picture=picture)]
