"""The ladder: eight rungs of ever more tangled pictures, each proved readable from its pixels."""

from pathlib import Path

from ...core import Suite
from .checks import picture
from .pictures import make, plan
from .tables import FIGURES, HEADLINES, TABLES, summary
from .tasks import TASKS

HERE = Path(__file__).parent

SUITE = Suite(
    name="ladder",
    title="Ladder",
    plan=plan,
    make=make,
    tasks=TASKS,
    wording=HERE / "wording.yaml",
    bytes_per_job=600_000,
    chunk_jobs=8,
    can_train=True,
    check_picture=picture,
    card=HERE / "card.md",
    headlines=HEADLINES,
    tables=TABLES,
    figures=FIGURES,
    summary=summary,
    order=4,
)
