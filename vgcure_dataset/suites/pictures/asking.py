"""The tasks: those of VGCure's that a picture's graph allows, and the list of its edges."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from ...answers import Edges
from ...answers.types.edges import WHOLE_GRAPH
from ...core import Ask, Frame, Item, Recipe, Row, Task, Wording
from ...core.graph import Graph
from ...core.lists import write_lists
from ...core.support.seeds import seeded
from ...graphs.drawing import photos
from ..vgcure import forms, questions
from ..vgcure.tasks import QUERIES
from . import checks
from .folder import LONGEST_SIDE, PicturedGraph, PictureOptions

ABOUT_STRUCTURE = ("NNu", "EN", "DQ", "NQ", "CN", "CP")  # not DC, as the prompt says whether there are arrows
ABOUT_RELATIONS = ("NN", "CR", "RA", "SRN", "NR")


def every_edge(graph: Graph, rng: Random) -> Iterator[Ask]:
    yield Ask(write_lists([(a, b) for a, _, b in graph.edges]))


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
_BORROWED = {
    task.config: replace(task, config=f"pictures_{task.config}", protocols={})
    for code in (*ABOUT_STRUCTURE, *ABOUT_RELATIONS)
    for task in QUERIES[code].tasks
}
TASKS = [TRANSCRIPTION, *_BORROWED.values()]


def frame(task: Task, row: Row, wording: Wording) -> Frame:
    """Only a task about relations speaks of labels, which other pictures may lack."""
    direction = "directed" if row["directed"] else "undirected"
    parts = ("description", "labels") if task.code in ABOUT_RELATIONS else ("description",)
    description = " ".join(wording.fill(f"pictures.{part}.{direction}") for part in parts)
    if task.code == TRANSCRIPTION.code:
        return Frame(description, reply=wording.fill(f"pictures.edges.format.{direction}"))
    return forms.frame(task, row, wording)._replace(description=description)


def _form(wording: Wording, config: str, directed: bool) -> questions.Form:
    """VGCure's question or claim, in this suite's config and prompt."""
    task, text = _BORROWED[config], questions.form(wording, config, directed).text
    return questions.Form(task.config, text, frame(task, {"directed": directed}, wording))


def make(recipe: Recipe[PictureOptions], pair: PicturedGraph) -> list[Item]:
    codes = (*ABOUT_STRUCTURE, *ABOUT_RELATIONS) if pair.has_relations else ABOUT_STRUCTURE
    names, seed = {node: node for node in pair.graph.nodes}, seeded(recipe.seed, "pictures", pair.name).getrandbits(64)
    asked = list(questions.questions(pair.graph, names, recipe.wording, seed, codes, _form))
    picture = photos.as_stored(pair.picture, LONGEST_SIDE)
    return [Item(pair.name, "own", pair.graph, None, asked, identity=pair.digest, picture=picture)]
