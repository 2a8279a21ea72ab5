"""Sketches: photographs of hand-drawn process diagrams from hdBPMN, with a name tag on each node."""

from pathlib import Path

from ...core import Headline, Suite, TaskTable
from .asking import FLOOR, TASKS
from .checks import tags
from .pictures import SOURCE, make, plan

HERE = Path(__file__).parent

_NOTE = (
    f'"{FLOOR}" sees no arrow: it joins each node to the nearest one on its right. '
    "The neighbors that are asked for are mostly those that it gets wrong. It needs the dataset at hand."
)

SUITE = Suite(
    name="sketches",
    title="Sketches",
    plan=plan,
    make=make,
    tasks=TASKS,
    wording=HERE / "wording.yaml",
    draws=False,
    sources=lambda recipe: [SOURCE],
    notation=("sketches.notation",),
    bytes_per_job=1_500_000,
    chunk_jobs=8,
    check_picture=tags,
    card=HERE / "card.md",
    headlines=[
        Headline("Edge F1", lambda task: task.code == "edges"),
        Headline("Neighbors", lambda task: task.code == "neighbors"),
    ],
    tables=[TaskTable("Sketches: hand-drawn diagrams", note=_NOTE)],
    variants=False,
    order=7,
)
