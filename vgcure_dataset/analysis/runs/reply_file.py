"""What a reader makes of one file, whatever its kind."""

import os
import sys
import tempfile
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import IO, NamedTuple

from ...core import Condition, Row
from ...core.reply import Reply, Usage
from ...dataset.store.dataset import Dataset
from ...evaluation.protocol import LOGGED_COLUMNS, Origin
from .run import Setting

LONG_REPLY = 1000  # characters


class Entry(NamedTuple):
    """The replies to one row, as a file has them."""

    id: str
    replies: tuple[Reply, ...]  # none, if the file has the row without a reply
    row: Row | None = None  # None if the dataset has to supply it
    origin: Origin | None = None  # if a harness logged it; a row without one is the papers' authors' own
    person: str = ""  # who gave it, in a quiz

    @property
    def arrived(self) -> bool:
        """Whether it holds any words of the model's."""
        return any(not reply.failure and (reply.text or "").strip() for reply in self.replies)


@dataclass
class ReplyFile:
    """One file's replies, and how it is joined with other files.

    Attributes:
        entries: Its replies, in its own order.
        setting: How they were got, if it says.
        run_key: Files with the same key are one run. None for a file that is a run by itself.
        may_repeat: Whether a row in two such files was asked again in one run. If not, the second starts another run.
        builds: The fingerprint of each suite that its command was run on, where that is known.
        date: When its command was run, in ISO form, if it says.
        row_counts: How many rows of each config a whole run has, if it says.
        harness_version: The release of the program that wrote it.
        sent: The generation settings that its requests had, where ``setting`` does not say them. None for one that
            was left out.
        replaces: Whether it takes the place of earlier files of its task, whose model may have been another.
        notes: What a user should know about it.
        condition: What the model was given, if its rows have no origins to say so.
    """

    entries: list[Entry]
    setting: Setting = field(default_factory=Setting)
    run_key: Hashable = None
    may_repeat: bool = True
    builds: Mapping[str, str] = field(default_factory=dict)
    date: str = ""
    row_counts: Mapping[str, int] = field(default_factory=dict)
    harness_version: str = ""
    sent: Mapping[str, object] = field(default_factory=dict)
    replaces: bool = False
    notes: list[str] = field(default_factory=list)
    condition: Condition = field(default_factory=Condition)


class _ReplyOnDisk(Reply):
    """A long reply, whose text is read from a scratch file whenever it is wanted."""

    place: tuple[IO[bytes], int, int]  # the file, and the text's start and size there

    @property
    def text(self) -> str:  # type: ignore[override]
        file, start, size = self.place
        file.seek(start)
        return file.read(size).decode(errors="surrogatepass")


@lru_cache(maxsize=16_384)
def _short_reply(text: str | None, usage: Usage) -> tuple[Reply]:
    return (Reply(text, usage),)


class Pool:
    """Keeps memory low, with one copy of each row and of each short reply, and with long replies on disk.

    Four full runs would take twice the memory without the first, and a fifth more without the second.
    """

    def __init__(self) -> None:
        self._rows: dict[str, Row] = {}
        self._configs: dict[tuple[str, str, int], list[Row]] = {}

    @cached_property
    def _scratch(self) -> IO[bytes]:
        return tempfile.TemporaryFile()

    def one_reply(self, text: str | None, usage: Usage) -> tuple[Reply]:
        if text is None or len(text) < LONG_REPLY:
            return _short_reply(text, usage)
        reply, start = _ReplyOnDisk("", usage), self._scratch.seek(0, os.SEEK_END)
        reply.place = self._scratch, start, self._scratch.write(text.encode(errors="surrogatepass"))
        return (reply,)

    def shared(self, row: Row) -> Row:
        """An equal row that was seen before, or else this one. Builds in other styles have other rows under one id."""
        known = self._rows.get(row["id"])
        if known == row:
            return known
        if graph := row["graph"]:  # it is most of a row, and dozens have each
            row["graph"] = sys.intern(graph)
        self._rows[row["id"]] = row
        return row

    def of_config(self, dataset: Dataset, config: str) -> list[Row]:
        key = dataset.address, config, dataset.count(config)  # a subset in the cache may since have become whole
        if key not in self._configs:
            self._configs[key] = list(map(self.shared, dataset.rows(config, LOGGED_COLUMNS)))
        return self._configs[key]
