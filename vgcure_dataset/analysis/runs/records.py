"""A file as records: the items of a JSON list, the lines of JSON Lines, or the rows of a table."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO, TypeVar

import orjson

from ...core.support.errors import VGCureError
from ...core.support.tabular import BLOCK, HEADER_ROWS, CutOff, column_key, open_text, read_rows
from ...evaluation.responses import NotAReply

MOST_BYTES = 2_000_000_000
MOST_RECORD = 50_000_000  # characters, in a JSON list
REPLY_COLUMNS = ("response", "reply", "prediction", "output", "completion")
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_BLANK = " \t\n\x1a"  # old Windows programs end a file with the last

Record = dict[str, Any]
T = TypeVar("T")


def _from_json(line: str) -> Any:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:  # Python writes NaN and halves of surrogate pairs, which are not JSON
        return json.loads(line)


def reply_heading(headings: Iterable[str], chosen: str | None, where: object) -> str | None:
    """Which of a record's headings has the reply, if any. ``chosen`` is the user's ``--reply-column``."""
    wanted = [column_key(chosen)] if chosen else REPLY_COLUMNS
    found = [heading for heading in headings if column_key(heading) in wanted]
    if len(found) > 1:
        remedy = "choose one with --reply-column" if len(set(map(column_key, found))) > 1 else "rename one"
        raise VGCureError(f"{where} has both {found[0]!r} and {found[1]!r}, so the reply is not known; {remedy}.")
    return found[0] if found else None


class Records:
    """A file's records, to be read once. Nothing is opened until a reader asks for one.

    Attributes:
        path: The file.
        given: The path that the user gave: the file itself, or a folder above it.
        reply_column: The heading of its replies, if the user named one.
        notes: What was left out of it.
    """

    def __init__(self, path: Path, given: Path, reply_column: str | None = None) -> None:
        self.path, self.given, self.reply_column = path, given, reply_column
        self.notes: list[str] = []
        self._numbered = self._read()

    @cached_property
    def first(self) -> Record:
        """The first record, by which a reader knows its own kind of file. It is empty if there is none."""
        peeked = list(islice(self._numbered, 1))
        self._numbered = chain(peeked, self._numbered)
        return peeked[0][1] if peeked and isinstance(peeked[0][1], dict) else {}

    def map(self, read: Callable[[Record], T]) -> Iterator[T]:
        """What ``read`` makes of each record. One that it fails on is named."""
        for number, record in self._numbered:
            try:
                yield read(record)
            except NotAReply as error:
                raise VGCureError(
                    f"The reply in record {number} of {self.path} is {error}; give the text of one reply."
                ) from error
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                raise VGCureError(
                    f"Record {number} of {self.path} is not a reply; give each an id and a "
                    f"{self.reply_column or 'response'}, or give a log from lmms-eval --log_samples."
                ) from error

    def _read(self) -> Iterator[tuple[int, Any]]:
        with open_text(self.path, MOST_BYTES) as file:
            start = file.read(BLOCK).lstrip("\ufeff")
            if start.lstrip().startswith("["):
                yield from enumerate(self._json_list(start, file), 1)
            elif start.lstrip().startswith("{"):
                yield from self._json_lines(chain(io.StringIO(start + file.readline()), file))
            else:
                yield from self._table(start + file.readline(), file)

    def _leave_out_last_line(self, number: int) -> None:
        self.notes.append(f"The last line ({number}) of {self.path.name} is cut off, and was left out.")

    def _json_list(self, text: str, file: TextIO) -> Iterator[Any]:
        """One item at a time, with only a block or so of the file in memory."""
        decoder, at = json.JSONDecoder(), text.index("[") + 1
        while True:
            at = _BETWEEN_ITEMS.match(text, at).end()  # type: ignore[union-attr]
            if text.startswith("]", at):
                break
            try:
                item, at = decoder.raw_decode(text, at)
            except (ValueError, RecursionError) as error:
                if len(text) - at > MOST_RECORD or not (more := file.read(max(BLOCK, len(text) - at))):
                    cause = getattr(error, "msg", "it is nested too deeply")
                    raise VGCureError(f"{self.path} is not valid JSON ({cause}); correct it.") from error
                text, at = text[at:] + more, 0
            else:
                yield item
        if (text[at + 1 :] + file.read(BLOCK)).strip(_BLANK):
            raise VGCureError(f"{self.path} is not valid JSON (it goes on after its list); correct it.")

    def _json_lines(self, lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
        broken: int | None = None  # a line that is not JSON, which only the last may be
        for number, line in ((number, line) for number, line in enumerate(lines, 1) if line.strip(_BLANK)):
            if broken:
                raise VGCureError(f"Line {broken} of {self.path} is not JSON; correct or remove it.")
            try:
                yield number, _from_json(line.rstrip(_BLANK))
            except (ValueError, RecursionError):
                broken = number
        if broken:
            self._leave_out_last_line(broken)

    def _is_header(self, cells: Sequence[str]) -> bool:
        return "id" in map(column_key, cells) and bool(reply_heading(cells, self.reply_column, self.path))

    def _table(self, start: str, more_lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
        rows = read_rows(start.rstrip("\x1a"), self.path, self._is_header, more_lines)
        header = next((cells for _, cells in islice(rows, HEADER_ROWS) if self._is_header(cells)), None)
        if not header and self.path.suffix.lower() in (".json", ".jsonl"):
            raise VGCureError(f"{self.path} does not start with JSON; remove whatever stands before its first record.")
        if not header:
            raise VGCureError(f"{self.path} has no header with id and {self.reply_column or 'response'}; add one.")
        keys = list(map(column_key, header))
        id_at, reply_at = keys.index("id"), header.index(reply_heading(header, self.reply_column, self.path) or "")
        short: int | None = None  # a line with too few cells, which only the last may be
        try:
            for number, cells in rows:
                if short or any(map(str.strip, cells[len(header) :])):
                    cause = "too few cells" if short else "more cells than the header"
                    raise VGCureError(f"Line {short or number} of {self.path} has {cause}; quote each response.")
                if len(cells) <= max(id_at, reply_at):
                    short = number
                elif cells[id_at].strip().lower() != header[id_at].strip().lower():  # joined files repeat the header
                    yield number, dict(zip(keys, cells, strict=False))
        except CutOff as error:
            self.notes.append(f"The last row is cut off, and was left out. {error}")
        if short:
            self._leave_out_last_line(short)
