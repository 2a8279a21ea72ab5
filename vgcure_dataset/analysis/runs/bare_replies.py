"""Replies that a user saved with the ids of their rows and nothing more, in a file or in memory."""

import sys
from collections.abc import Mapping
from functools import lru_cache, partial
from typing import NamedTuple

from ...core.reply import OUT_OF_TOKENS
from ...core.support.errors import VGCureError
from ...core.support.tabular import column_key
from ...evaluation.responses import FINISH_REASONS, NotAReply, reply_in
from .records import REPLY_COLUMNS, Record, Records, reply_heading
from .reply_file import Entry, Pool, ReplyFile

_YES = {"true", "yes", "1", "1.0", OUT_OF_TOKENS}


class _Headings(NamedTuple):
    """Where a record has each fact."""

    id: str
    reply: str
    endings: list[str]
    cut_off: str | None


@lru_cache(maxsize=256)  # the lines of a file seldom differ in their headings
def _headings(headings: tuple[str, ...], reply_column: str | None, where: object) -> _Headings:
    """A batch API's line has the row's id as ``custom_id``. Further columns may say how the reply ended."""
    by_key = {column_key(heading): heading for heading in headings}
    reply = reply_heading(headings, reply_column, where) or ("result" if "customid" in by_key else None)
    if reply is None:
        raise KeyError("it has no reply")
    endings = [by_key[key] for key in ("finishreason", "stopreason") if key in by_key]
    return _Headings(by_key.get("customid") or by_key["id"], reply, endings, by_key.get("cutoff"))


def _ending(record: Record, headings: _Headings) -> str | None:
    if headings.cut_off and str(record[headings.cut_off]).strip().lower() in _YES:
        return OUT_OF_TOKENS
    for heading in headings.endings:
        if record[heading]:
            return FINISH_REASONS.get(str(record[heading]).strip().lower())
    return None


def _entry(pool: Pool, reply_column: str | None, where: object, record: Record) -> Entry:
    headings = _headings(tuple(record), reply_column, where)
    text, usage = reply_in(record[headings.reply])
    if ending := _ending(record, headings):
        text, usage = text or "", usage._replace(finish_reason=ending)
    return Entry(sys.intern(str(record[headings.id]).strip()), pool.one_reply(text, usage))


def read(records: Records, pool: Pool) -> ReplyFile:
    return ReplyFile(list(records.map(partial(_entry, pool, records.reply_column, records.path))))


def in_memory(name: str, replies: Mapping[str, object], pool: Pool, reply_column: str | None) -> ReplyFile:
    """Each reply is as ``reply_in`` takes it, or has the fields that a line of a file would have."""

    def entry(row_id: str, reply: object) -> Entry:
        wanted = [column_key(reply_column)] if reply_column else REPLY_COLUMNS
        is_record = isinstance(reply, dict) and "usage" not in reply and any(column_key(k) in wanted for k in reply)
        record = reply if isinstance(reply, dict) and is_record else {wanted[0]: reply}
        try:
            return _entry(pool, reply_column, name, record | {"id": row_id})
        except (NotAReply, LookupError, TypeError, AttributeError) as error:
            what = error if isinstance(error, NotAReply) else "of no known form"
            raise VGCureError(f"The reply of {name} to {row_id} is {what}; give the text of one reply.") from error

    entries = [entry(row_id, reply) for row_id, reply in replies.items()]
    if not entries:
        raise VGCureError(f"The run {name} has no replies; give each row's id with its reply.")
    return ReplyFile(entries)
