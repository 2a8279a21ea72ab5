"""VNA: maximum degree, structural balance, and components (Williams and Carley)."""

from pathlib import Path

from ...core import Suite
from .forms import frame
from .importer import IMPORTER
from .pictures import LEGEND, make, plan
from .tables import TABLES
from .tasks import TASKS

HERE = Path(__file__).parent

SUITE = Suite(
    name="vna",
    title="VNA",
    plan=plan,
    make=make,
    tasks=list(TASKS.values()),
    wording=HERE / "wording.yaml",
    frame=frame,
    legend=LEGEND,
    bytes_per_job=150_000,
    card=HERE / "card.md",
    tables=TABLES,
    importer=IMPORTER,
    order=2,
)
