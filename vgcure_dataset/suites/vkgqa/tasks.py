"""The 14 VKG-QA tasks. Their forms are in the wording file under the same codes."""

from functools import partial

from ...answers import Choice, Colours, Count, Cycle, Names, Triples, YesNo
from ...core import Row, Task
from ...core.wording import Frame, Wording
from . import checks, mistakes

PAIRED = ("degree", "direction", "cycle", "connectivity")  # asked both with and without graph terms
CATEGORIES = ("perception", "structure", "reasoning")

_perception, _structure = (partial(Task, check=checks.fault, category=name) for name in CATEGORIES[:2])
_reasoning = partial(Task, check=checks.fault, category=CATEGORIES[2], revision=1)
TASKS = {
    task.code: task
    for task in (
        _perception("colour", Colours(), answer_by_variant={"count": Count(of="colors")}, in_text=False, revision=1),
        _perception("existence", YesNo()),
        _perception("counting", Count(of="nodes"), answer_by_variant={"edges": Count(of="edges")}),
        _perception("spatial", Names(), title="Spatial position", in_text=False),
        _perception("text", Names(), title="Text extraction", in_text=False, revision=1),
        _structure("degree", Count(of="degree")),
        _structure("direction", YesNo(), explain=mistakes.reversed_arrow),
        _structure("cycle", Cycle(), title="Cycles"),
        _structure("connectivity", YesNo(), revision=1),
        _structure("triples", Triples(), title="Triple extraction", revision=1),
        _reasoning("one_hop", Names(), explain=mistakes.another_relation),
        _reasoning("multi_hop", Names(), title="Several hops", explain=mistakes.stopped_early),
        _reasoning("superlative", Names(), answer_by_variant={"choice": Choice()}),
        _reasoning("conditional", Names()),
    )
}


def frame(task: Task, row: Row, wording: Wording) -> Frame:
    keys = ("vkgqa.description", "vkgqa.lead", f"vkgqa.formats.{task.answer_to(row).name}")
    return Frame(*map(wording.fill, keys))
