"""The user's own pictures, each with a graph file beside it, asked VGCure's questions and for the whole graph."""

from pathlib import Path

from ...core import BlindScope, Headline, Suite, TaskTable
from ..vgcure.tables import is_claim, is_question
from .asking import TASKS, frame, make
from .folder import PictureOptions, plan

HERE = Path(__file__).parent

SUITE = Suite(
    name="pictures",
    title="Pictures",
    plan=plan,
    make=make,
    tasks=TASKS,
    wording=HERE / "wording.yaml",
    options=PictureOptions,
    draws=False,
    frame=frame,
    notation=("text.description", "pictures.notation", "text.reading"),
    bytes_per_job=len(TASKS) * 1_000_000,  # each config holds a copy of the picture
    chunk_jobs=4,
    blind_scope=lambda task, recipe, rows: BlindScope(rows, judged=False, detail="the graphs are not of our making"),
    card=HERE / "card.md",
    headlines=[
        Headline("All"),
        Headline("Edge F1", lambda task: task.code == "edges"),
        Headline("Labelled F1", lambda task: task.code == "labelled_edges"),
    ],
    tables=[TaskTable("Your pictures: questions", is_question), TaskTable("Your pictures: claims", is_claim)],
    variants=False,
    order=6,
)
