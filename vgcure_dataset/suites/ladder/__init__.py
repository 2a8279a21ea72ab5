"""The ladder: eight rungs of ever more tangled pictures, each proved readable from its pixels."""

from pathlib import Path

from ...core import Subset, Suite
from .checks import picture
from .options import LadderOptions
from .pictures import PICTURES, SHIPPED, make, plan, problem
from .rungs import RUNGS
from .tables import FIGURES, HEADLINES, TABLES, findings, summary
from .tasks import TASKS

HERE = Path(__file__).parent

# The nodes asked about are sampled in random order, so a picture's first question is like any other.
QUICK = Subset("quick", PICTURES * len(RUNGS), lambda task: task.code == "neighbors", questions=1, shipped=SHIPPED)

SUITE = Suite(
    name="ladder",
    title="Ladder",
    plan=plan,
    make=make,
    tasks=TASKS,
    wording=HERE / "wording.yaml",
    options=LadderOptions,
    bytes_per_job=600_000,
    chunk_jobs=8,
    can_train=True,
    levels=len(RUNGS),
    problem=problem,
    subsets=[QUICK],
    check_picture=picture,
    card=HERE / "card.md",
    headlines=HEADLINES,
    tables=TABLES,
    figures=FIGURES,
    summary=summary,
    findings=findings,
    order=4,
)
