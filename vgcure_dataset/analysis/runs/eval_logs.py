"""The logs of ``vgcure eval`` and of Inspect, one for each command that was run."""

from ...evaluation.logs import is_log, read_log
from ...evaluation.protocol import read_record
from ...evaluation.server import as_sent
from .records import Records
from .reply_file import Entry, Pool, ReplyFile
from .run import Setting


def read(records: Records, pool: Pool) -> ReplyFile | None:
    path = records.path
    if not is_log(path):
        return None
    log = read_log(path)
    entries: dict[str, Entry] = {}
    for record, reply in log.samples:
        origin, row = read_record(record, path)
        earlier = entries[row["id"]].replies if row["id"] in entries else ()  # of other epochs
        entries[row["id"]] = Entry(row["id"], earlier + pool.one_reply(*reply), pool.shared(row), origin)
    sent = as_sent(log.options, (reply.usage for _, reply in log.samples if not reply.failure))
    return ReplyFile(
        list(entries.values()),
        Setting(log.harness, log.model, log.options),
        path.parent,
        date=log.date,
        row_counts=log.row_counts,
        harness_version=log.version,
        sent=dict.fromkeys(log.options.keys() - sent.keys()),
    )
