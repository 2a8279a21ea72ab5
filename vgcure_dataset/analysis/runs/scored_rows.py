"""The table that ``vgcure score --rows`` writes, read as runs again."""

from collections import defaultdict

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


def read(records: Records) -> list[ReplyFile]:
    """One for each run in it; none for a file of another kind. A row's repeats are kept."""
    if (
        records.path.suffix.lower() != ".csv"
        or not records.first.keys() >= _OUR_COLUMNS
        or records.reply_column not in (None, "reply")
    ):
        return []
    runs: dict[str, dict[str, list[Reply]]] = defaultdict(lambda: defaultdict(list))
    for name, row_id, reply in records.map(lambda line: (from_inert_cell(line["run"]), line["id"], _reply(line))):
        runs[name][row_id].append(reply)
    return [
        ReplyFile([Entry(row_id, tuple(own)) for row_id, own in replies.items()], Setting(model=name))
        for name, replies in runs.items()
    ]
