"""Twins: one claim about two pictures that differ by one edit, to test for lines, arrows and labels."""

from pathlib import Path

from ...core import Subset, Suite
from ...core.views import ByVariant, Headline, TaskTable
from ..vgcure.forms import frame
from .findings import findings
from .partial_baselines import floors
from .pictures import make, plan
from .tasks import TASKS

HERE = Path(__file__).parent

# A job makes one pair, and the configs take turns.
QUICK = Subset("quick", 50 * len(TASKS), shipped=HERE / "quick.json.xz")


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
    subsets=[QUICK],
    card=HERE / "card.md",
    headlines=[_part_of_profile(task.code) for task in TASKS],
    tables=[TaskTable("Twins: whether lines, arrows and labels are seen", by_variant=True, name="twins")],
    figures=[ByVariant("twins_by_task", "Twins by task")],
    findings=findings,
    order=5,
)
