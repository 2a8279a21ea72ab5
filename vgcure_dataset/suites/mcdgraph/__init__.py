"""MCDGraph: masked infilling, contrastive discrimination and description, for fine-tuning."""

from pathlib import Path

from ...core import Suite
from .pictures import make, plan
from .tasks import TASKS, frame

HERE = Path(__file__).parent

SUITE = Suite(
    name="mcdgraph",
    title="MCDGraph",
    plan=plan,
    make=make,
    tasks=list(TASKS.values()),
    wording=HERE / "wording.yaml",
    split="train",
    frame=frame,
    bytes_per_job=40_000,
    card=HERE / "card.md",
    order=1,
)
