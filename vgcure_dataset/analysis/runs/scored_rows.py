"""The table that ``vgcure score --rows`` writes, read as runs again."""

import re
from collections import defaultdict
from functools import cache

from ...core import Condition
from ...core.reply import FAILURES, Reply, Usage
from ...core.support.tabular import from_inert_cell
from .records import Record, Records
from .reply_file import Entry, ReplyFile
from .run import Setting

_OUR_COLUMNS = {"run", "id", "reply", "status", "finishreason"}


def _reply(line: Record) -> Reply:
    usage = Usage(finish_reason=line["finishreason"] or None)
    if line["status"] == "failed" and usage.finish_reason not in FAILURES:
        return Reply.failed()
    return Reply(from_inert_cell(line["reply"]), usage)


@cache  # all the lines of a run have the same two cells
def _run_of(name: str, given: str) -> tuple[str, Condition]:
    """The run's name, less its condition, which is added to every run's name again."""
    details = dict(re.findall(r"(\w+): (\w+)", given))
    usual, zoom = Condition(), details.get("zoom", "")
    condition = Condition.from_environment(
        details.get("input", usual.input), details.get("prompt", usual.prompt), int(zoom) if zoom.isdecimal() else 0
    )
    return from_inert_cell(name).replace(f" ({condition.details})", ""), condition


def read(records: Records) -> list[ReplyFile]:
    """One for each run in it; none for a file of another kind. A row's repeats are kept."""
    if (
        records.path.suffix.lower() != ".csv"
        or not records.first.keys() >= _OUR_COLUMNS
        or records.reply_column not in (None, "reply")
    ):
        return []
    runs: dict[tuple[str, Condition], dict[str, list[Reply]]] = defaultdict(lambda: defaultdict(list))
    lines = records.map(lambda line: (_run_of(line["run"], line.get("condition") or ""), line["id"], _reply(line)))
    for run, row_id, reply in lines:
        runs[run][row_id].append(reply)
    return [
        ReplyFile([Entry(row, tuple(own)) for row, own in replies.items()], Setting(model=name), condition=condition)
        for (name, condition), replies in runs.items()
    ]
