"""Graph algorithms from a picture, with a transcription of each to tell seeing wrongly from reasoning wrongly."""

from pathlib import Path

from ...core import Headline, Suite, TaskTable
from .pictures import SIZES, make, plan, problem
from .tasks import EDGES, TASKS, floors, frame

HERE = Path(__file__).parent
_NOTE = (
    "The best guess is the best of a task's shortcuts, chance and fixed replies; `vgcure verify` lists the shortcuts."
)

SUITE = Suite(
    name="algorithms",
    title="Algorithms",
    plan=plan,
    make=make,
    tasks=TASKS,
    wording=HERE / "wording.yaml",
    frame=lambda task, row, wording: frame(task.code, row["directed"], wording),
    notation=("algorithms.notation",),
    chunk_jobs=21,
    can_train=True,
    levels=len(SIZES),
    problem=problem,
    floors=floors,
    transcription=EDGES,
    card=HERE / "card.md",
    headlines=[
        Headline("Solved", lambda task: task.code != EDGES),
        Headline("Edges", lambda task: task.code == EDGES, ranks=False),
    ],
    tables=[TaskTable("Algorithms", by_variant=True, note=_NOTE, best_guess_only=True)],
    order=9,
)
