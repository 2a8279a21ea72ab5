"""The 14 VKG-QA tasks. Their forms are in the wording file under the same codes."""

from functools import partial

from ...answers import Colours, Count, Cycle, Names, Triples, YesNo
from ...core import Row, Task
from ...core.wording import Frame, Wording
from . import checks, reasons

PAIRED = ("degree", "direction", "cycle", "connectivity")  # asked both with and without graph terms
CATEGORIES = ("perception", "structure", "reasoning")

_perception, _structure, _reasoning = (partial(Task, check=checks.fault, category=name) for name in CATEGORIES)
TASKS = {
    task.code: task
    for task in (
        _perception("colour", Colours(), in_text=False),
        _perception("existence", YesNo()),
        _perception("counting", Count(of="nodes"), answer_by_variant={"edges": Count(of="edges")}),
        _perception("spatial", Names(), title="Spatial position", in_text=False),
        _perception("text", Names(), title="Text extraction", in_text=False),
        _structure("degree", Count(of="degree")),
        _structure("direction", YesNo(), explain=reasons.reversed_arrow),
        _structure("cycle", Cycle(), title="Cycles"),
        _structure("connectivity", YesNo()),
        _structure("triples", Triples(), title="Triple extraction"),
        _reasoning("one_hop", Names(), explain=reasons.another_relation),
        _reasoning("multi_hop", Names(), title="Several hops", explain=reasons.stopped_early),
        _reasoning("superlative", Names()),
        _reasoning("conditional", Names()),
    )
}


def frame(task: Task, row: Row, wording: Wording) -> Frame:
    keys = ("vkgqa.description", "vkgqa.lead", f"vkgqa.formats.{task.answer.name}")
    return Frame(*map(wording.fill, keys))
