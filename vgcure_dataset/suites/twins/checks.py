"""Second solvers for twins: each claim by VGCure's, and each pair against what its edit may change."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ...core.stored import Stored
from ..vgcure import checks

Mark = dict[str, Any]  # an edge of the ``geometry`` column


def as_vgcure(stored: Stored) -> Stored:
    """The row as one of the VGCure task that its ``variant`` names."""
    return Stored({**stored.row, "task": stored.row["variant"]}, stored.wording)


def claim(stored: Stored) -> str | None:
    return checks.fault(as_vgcure(stored))


def _swaps_ends(before: Sequence[Mark], after: Sequence[Mark]) -> bool:
    def ends_and_labels(marks: Sequence[Mark]) -> Counter[str]:
        roles = {"source": "from", "target": "to"} if marks[0]["arrow"] else {"source": "at", "target": "at"}
        return Counter(f"{role} {mark[key]}" for mark in marks for key, role in (roles | {"text": "label"}).items())

    return len(before) == 2 and ends_and_labels(before) == ends_and_labels(after)


def _reverses_an_arrow(before: Sequence[Mark], after: Sequence[Mark]) -> bool:
    turned = [m | {"source": m["target"], "target": m["source"], "points": m["points"][::-1]} for m in before]
    return len(before) == 1 and before[0]["arrow"] and turned == after


def _swaps_labels(before: Sequence[Mark], after: Sequence[Mark]) -> bool:
    return len(before) == 2 and [a | {"text": b["text"]} for a, b in zip(before, before[::-1], strict=True)] == after


_IS_THE_EDIT = {"lines": _swaps_ends, "arrows": _reverses_an_arrow, "labels": _swaps_labels}


def pair_fault(pair: Sequence[Stored]) -> str | None:
    """What is wrong with the rows of one ``graph_id`` as a pair; None if they are one."""
    if sorted(stored.row["answer"] for stored in pair) != ["False", "True"]:
        return "it is not one true row and one false one"
    one, other = pair
    if one.row["prompt"] != other.row["prompt"]:
        return "its rows make different claims"
    but_for_edges = [stored.geometry | {"edges": len(stored.geometry["edges"])} for stored in pair]
    if but_for_edges[0] != but_for_edges[1]:
        return "its pictures differ in their canvas, their nodes or their number of edges"
    marks = list(zip(one.geometry["edges"], other.geometry["edges"], strict=True))
    before, after = [a for a, b in marks if a != b], [b for a, b in marks if a != b]
    return None if _IS_THE_EDIT[one.row["task"]](before, after) else "its pictures do not differ by just its edit"
