"""The files that a paper's own script writes, which hold the authors' questions with a model's replies."""

from itertools import chain

from ...core import registry
from ...evaluation.responses import reply_in
from .records import Record, Records
from .reply_file import Entry, Pool, ReplyFile


def read(records: Records, pool: Pool) -> ReplyFile | None:
    importers = [suite.importer for suite in registry.suites().values() if suite.importer]
    importer = next((one for one in importers if one.predictions(records.first) is not None), None)
    if importer is None:
        return None

    def entries_of(record: Record) -> list[Entry]:
        if (predictions := importer.predictions(record)) is None:
            raise ValueError("it is of another kind than the first")
        return [Entry(row["id"], (reply_in(reply),) if answered else (), row) for row, reply, answered in predictions]

    # A release's files lie in one folder for each category of task.
    in_category = records.path.parent.name in {task.category for task in registry.tasks().values()}
    folder = records.given if records.given.is_dir() else records.path.parents[1 if in_category else 0]
    return ReplyFile(list(chain.from_iterable(records.map(entries_of))), run_key=folder, may_repeat=False)
