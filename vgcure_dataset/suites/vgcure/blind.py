"""Where a recipe itself gives answers away, so that guessing them blind is no fault of the build."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from ...core import Row, Task
from ...core.recipe import Recorded
from ...core.suite import BlindScope
from ...core.wording import Wording, read_entries
from ...graphs.synthetic import SYNTHETIC
from .forms import WORDING, form_key


def _is_narrow(recipe: Recorded) -> bool:
    """Whether the recipe limits the answers, as a build of stars, or of one size, does."""
    return bool(recipe["nodes"]) or not set(SYNTHETIC) <= set(recipe["structures"])


def _settled_directions(task: Task, rows: Sequence[Row], own_graphs: bool) -> set[bool]:
    """The directions in which one count or kind is true so often that no false claim can hide it."""
    wording = Wording(read_entries(WORDING))
    keys = {directed: form_key(wording, task.code, task.format, directed) for directed in (True, False)}
    truths: dict[str, Counter[str]] = defaultdict(Counter)
    for row in (row for row in rows if row["answer"] == "True"):
        key = keys[row["directed"]]
        if "{n}" in wording[key]:
            truths[key].update(re.findall(r"\b\d+\b", row["question"])[-1:])
        elif "{kind}" in wording[key] and own_graphs:  # our own structures come in both directions
            truths[key][row["question"]] += 1
    crowded = {key for key, counts in truths.items() if max(counts.values(), default=0) > counts.total() / 2}
    return {directed for directed, key in keys.items() if key in crowded}


def blind_scope(task: Task, recipe: Recorded, rows: Sequence[Row]) -> BlindScope:
    if task.format == "qa":
        return BlindScope(rows, judged=not _is_narrow(recipe))
    detail = ""
    if _is_narrow(recipe) and (settled := _settled_directions(task, rows, bool(recipe["inputs"]))):
        rows = [row for row in rows if row["directed"] not in settled]
        detail = "the recipe settles the label" + (" in one direction, which is left out" if rows else "")
    if recipe["keep_names"] and rows:
        return BlindScope(rows, judged=False, detail="the names are not of our making")
    return BlindScope(rows, detail=detail)
