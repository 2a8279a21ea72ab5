"""Twins: one claim about two pictures that differ by one edit, to test for lines, arrows and labels."""

from pathlib import Path

from ...core import Suite
from ...core.views import ByVariant, Headline, TaskTable
from ..vgcure.forms import frame
from .floors import floors
from .pictures import make, plan
from .tasks import TASKS

HERE = Path(__file__).parent


def _part_of_profile(code: str) -> Headline:
    return Headline(code.capitalize(), lambda task: task.code == code, ranks=False)


SUITE = Suite(
    name="twins",
    title="Twins",
    plan=plan,
    make=make,
    tasks=TASKS,
    wording=HERE / "wording.yaml",
    frame=frame,
    notation=("text.description", "text.reading"),
    floors=floors,
    can_train=True,
    card=HERE / "card.md",
    headlines=[_part_of_profile(task.code) for task in TASKS],
    tables=[TaskTable("Twins: whether lines, arrows and labels are seen", by_variant=True)],
    figures=[ByVariant("twins_by_task", "Twins by task")],
    order=5,
)
