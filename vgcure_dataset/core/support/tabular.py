"""Text and tables as people really save them: any common encoding and separator, with titles and gaps."""

import csv
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from .errors import VGCureError, first_line

SEPARATORS = ("\t", ";", ",", "|")  # at a tie, tabs and semicolons beat commas, which names and sentences hold
HEADER_ROWS = 20  # among which a header is looked for
BLOCK = 2**20
_FORMULA = re.compile(r"['\s]*[=+@-]")  # with any quotes before it, so that ours can be told from the text's own


class Text(NamedTuple):
    text: str  # with plain newlines
    encoding: str


@contextmanager
def _opened(path: Path, most_bytes: int) -> Iterator[Any]:
    """A file's bytes, unpacked if its name ends in ``.gz``."""
    try:
        _check_size(path, path.stat().st_size, most_bytes)
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            if file.peek(4).startswith((b"PK\3\4", b"\x1f\x8b", b"\xd0\xcf\x11\xe0")):
                raise VGCureError(f"{path} is a workbook or an archive; unpack it, or save it as CSV.")
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise VGCureError(f"Cannot unpack {path} ({first_line(error)}); fetch or pack it again.") from error
    except OSError as error:
        raise VGCureError(f"Cannot read {path} ({error.strerror}); check the path.") from error


def _check_size(path: Path, size: int, most_bytes: int) -> None:
    if size > most_bytes:
        raise VGCureError(f"{path} is over the limit of {most_bytes / 1e6:,.0f} MB for its format; split or trim it.")


def read_bytes(path: Path, most_bytes: int) -> bytes:
    with _opened(path, most_bytes) as file:
        data = file.read(most_bytes + 1)
    _check_size(path, len(data), most_bytes)
    return data


@contextmanager
def open_text(path: Path, most_bytes: int) -> Iterator[TextIO]:
    """For a file that is too large to hold. Its encoding is that of the first block that is not plain ASCII."""
    with _opened(path, most_bytes) as file:
        sample = b""
        while block := file.read(BLOCK):
            _check_size(path, file.tell(), most_bytes)
            sample = sample or (b"" if block.isascii() and b"\0" not in block else block)
        file.seek(0)
        # A block, or a file that a killed run left, may end in half of a character.
        encoding = decoded(sample if b"\0" in sample else sample.rstrip(bytes(range(128, 256))), path).encoding
        yield io.TextIOWrapper(file, "utf-8-sig" if encoding == "utf-8" else encoding, errors="replace")


def decoded(data: bytes, path: Path, encoding: str | None = None, remedy: str = "save it as UTF-8") -> Text:
    from bs4 import UnicodeDammit  # slow to import

    try:
        if data and not encoding:
            encoding = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).original_encoding
        text = data.decode(encoding or "utf-8")
    except LookupError as error:
        raise VGCureError(f"Unknown --encoding {encoding!r}; give a name such as utf-8, cp1251 or gbk.") from error
    except UnicodeError as error:
        raise VGCureError(f"{path} is not in the encoding {encoding}; {remedy}.") from error
    if "\0" in text[:10_000]:
        raise VGCureError(f"The encoding of {path} is not known; {remedy}.")
    return Text(re.sub(r"\r\r\n|\r\n?", "\n", text).lstrip("\ufeff").rstrip("\x1a"), encoding or "utf-8")


def read_text(path: Path, most_bytes: int) -> str:
    return decoded(read_bytes(path, most_bytes), path).text


def _reader(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    csv.field_size_limit(2**31 - 1)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _separator(text: str, is_header: Callable[[list[str]], object]) -> str:
    """The one that gives a header, or else that splits the most of the first rows into one number of columns."""

    def evidence(separator: str) -> tuple[bool, int]:
        start = io.StringIO(text[:200_000])
        rows = list(islice((row for row in _reader(start, separator) if any(map(str.strip, row))), 200))
        widths = Counter(len(row) for row in rows if len(row) > 1 and not row[0].startswith(("#", "%")))
        return any(map(is_header, rows[:HEADER_ROWS])), max(widths.values(), default=0)

    best = max(SEPARATORS, key=evidence)
    return best if evidence(best)[1] else " "


def read_rows(
    text: str, path: Path, is_header: Callable[[list[str]], object], more_lines: Iterable[str] = ()
) -> Iterator[tuple[int, list[str]]]:
    """The line number and cells of each row that is not blank. Raises ``CutOff`` at an unclosed quote."""
    declared = re.match(r'"?sep=(.)"?\n', text)
    reader = _reader(
        chain(io.StringIO(text), more_lines, ["\0"]), declared[1] if declared else _separator(text, is_header)
    )
    line = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith("\0"):
                if cells != ["\0"]:
                    raise CutOff(f"The quote that opens in line {line} of {path} never closes; close it, or double it.")
            elif any(map(str.strip, cells)) and not (declared and line == 1):
                yield line, cells
            line = reader.line_num + 1  # type: ignore[attr-defined]
    except csv.Error as error:
        raise VGCureError(f"Cannot read line {line} of {path} ({first_line(error)}); save the file as CSV.") from error


class CutOff(VGCureError):
    """The file ends inside a quoted cell."""


@lru_cache(maxsize=256)
def column_key(heading: str) -> str:
    """A heading without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", heading.lower())


def as_inert_cell(text: str) -> str:
    """Text that a spreadsheet will not run as a formula. Python's writer would let a lone return end its row."""
    text = re.sub(r"\r\n?", "\n", text).replace("\0", "\ufffd")
    return f"'{text}" if _FORMULA.match(text) else text


def from_inert_cell(cell: str) -> str:
    """
    >>> [from_inert_cell(as_inert_cell(text)) for text in ("- E1", "'- E1", "'E1'")]
    ['- E1', "'- E1", "'E1'"]
    """
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
