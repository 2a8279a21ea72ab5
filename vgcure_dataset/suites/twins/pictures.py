"""The search for each pair: a graph, an edit that leaves its picture legible, and a claim that the edit turns."""

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import NamedTuple

from ...core import Item, Options, Recipe
from ...core.graph import Graph
from ...core.support.errors import VGCureError
from ...core.support.seeds import seeded
from ...graphs import shapes
from ...graphs.drawing.arrange import arrange
from ...graphs.drawing.legibility import faults
from ...graphs.synthetic import SYNTHETIC
from ..vgcure.asking import Slots
from ..vgcure.questions import form
from .claims import true_of_one
from .edits import EDITS, Pictures, changed

PAIRS = 250  # a config
MOST_GRAPHS = 500
MOST_CHANGES = 12  # that are drawn for one graph


class PairJob(NamedTuple):
    edit: str
    number: int
    task: str
    directed: bool
    true_of_the_edited: bool


class TwinPair(NamedTuple):
    graphs: tuple[Graph, Graph]  # before and after
    pictures: Pictures
    claim: Slots


def _job(edit: str, number: int) -> PairJob:
    """Tasks take turns, and each one's pairs go through both labels and both directions."""
    turn, place = divmod(number, len(EDITS[edit].tasks))
    directed = edit == "arrows" or (turn // 2 + place // 2) % 2 == 0
    return PairJob(edit, number, EDITS[edit].tasks[place], directed, (turn + place) % 2 == 0)


def plan(recipe: Recipe[Options]) -> list[PairJob]:
    return [_job(edit, number) for number in range(recipe.graphs or PAIRS) for edit in EDITS]


def _pairs(job: PairJob, graph: Graph, rng: Random) -> Iterator[TwinPair]:
    edit, geometry = EDITS[job.edit], arrange(graph, rng)
    if geometry is None:
        return
    edited = ((change, changed(graph, change)) for change in edit.changes(graph, geometry, rng))
    turning = (
        (change, other, claims)
        for change, other in edited
        if (claims := true_of_one(job.task, *((other, graph) if job.true_of_the_edited else (graph, other))))
        and shapes.is_for_training(other) == shapes.is_for_training(graph)
    )
    for change, other, claims in islice(turning, MOST_CHANGES):
        pictures = edit.drawn(graph, geometry, change)
        if pictures and not any(map(faults, pictures)):
            yield TwinPair((graph, other), pictures, rng.choice(claims))


def _items(recipe: Recipe[Options], job: PairJob, structure: str, pair: TwinPair) -> Iterator[Item]:
    claim = form(recipe.wording, f"{job.task}_fc", job.directed)
    graph_id = f"{job.edit}-{structure}-{'d' if job.directed else 'u'}-{job.number:04}"
    for is_edited, graph, geometry in zip((False, True), pair.graphs, pair.pictures, strict=True):
        question = claim.filled(pair.claim, str(is_edited == job.true_of_the_edited), repr(pair.claim))
        yield Item(
            graph_id, structure, graph, geometry, [question._replace(config=f"twins_{job.edit}", variant=job.task)]
        )


def make(recipe: Recipe[Options], job: PairJob) -> list[Item]:
    rng = seeded(recipe.stream, "twins", job.edit, job.number)
    # Any two edges of a star share its hub, so they cannot swap ends.
    structures = [name for name in SYNTHETIC if (name, job.edit) != ("star", "lines")]
    for _ in range(MOST_GRAPHS):
        structure = rng.choice(structures)
        graph = shapes.name(SYNTHETIC[structure](rng, None), job.directed, rng, recipe.for_training)
        if pair := next(_pairs(job, graph, rng), None):
            return rng.sample(list(_items(recipe, job, structure, pair)), 2)
    raise VGCureError(f"No pair of {job.edit} was found for {job.task}; try another --seed, and report this.")
