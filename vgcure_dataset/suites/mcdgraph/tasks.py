"""MCDGraph's three tasks."""

from functools import partial

from ...answers import Description, Nodes, Relations, YesNo
from ...core import Row, Task
from ...core.metric import ACCURACY
from ...core.wording import Frame, Wording
from . import checks

MASK = "[MASK]"

_task = partial(Task, category="training", in_text=False)
TASKS = {
    task.code: task
    for task in (
        _task(
            "infilling",
            Nodes(),
            checks.infilling,
            title="Masked graph infilling",
            answer_by_variant={"relation": Relations()},
            metrics=(ACCURACY,),
            masks=(MASK,),
        ),
        _task("contrastive", YesNo(), checks.contrastive, title="Contrastive graph discrimination"),
        _task("description", Description(), checks.description, title="Graph description"),
    )
}


def frame(task: Task, row: Row, wording: Wording) -> Frame:
    reply = f"mcdgraph.{task.code}.format"
    return Frame(wording.fill("vgcure.description"), reply=wording.fill(reply) if reply in wording else "")
