"""Inspect's logs, one for each command that was run."""

from pathlib import Path

from ...evaluation.inspect_tasks import require_inspect
from ...evaluation.protocol import read_record
from .records import Records
from .reply_file import Entry, Pool, ReplyFile
from .run import Setting

HARNESS = "Inspect"
_JSON_LOG = "????-??-??T??-??-??*_*.json"


def logs_at(path: Path) -> list[Path]:
    """The logs in a folder, oldest first."""
    return sorted([*path.rglob("*.eval"), *path.rglob(_JSON_LOG)])


def read(records: Records, pool: Pool) -> ReplyFile | None:
    path = records.path
    if not (path.suffix == ".eval" or path.match(_JSON_LOG)):
        return None
    require_inspect(f"Reading {path}")
    from ...evaluation.inspect_tasks.logs import read_log

    log = read_log(path)
    entries: dict[str, Entry] = {}
    for record, reply in log.samples:
        origin, row = read_record(record, path)
        earlier = entries[row["id"]].replies if row["id"] in entries else ()  # of other epochs
        entries[row["id"]] = Entry(row["id"], earlier + pool.one_reply(*reply), pool.shared(row), origin)
    setting = Setting(HARNESS, Path(log.model).name, log.options)
    return ReplyFile(
        list(entries.values()),
        setting,
        path.parent,
        date=log.date,
        row_counts=log.row_counts,
        harness_version=log.version,
    )
