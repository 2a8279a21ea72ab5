"""Text and tables as people really save them: any common encoding and separator, with titles and gaps."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from .errors import VGCureError, first_line

SEPARATORS = ("\t", ",", ";", "|")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path, most_bytes: int) -> str:
    """A file's text from UTF-8, UTF-16, UTF-32 or Windows-1252, with plain newlines."""
    try:
        if path.stat().st_size > most_bytes:
            raise VGCureError(
                f"{path} is over the limit of {most_bytes / 1e6:,.0f} MB for its format; split or trim it."
            )
        with path.open("rb") as file:
            data = file.read(most_bytes)
    except OSError as error:
        raise VGCureError(f"Cannot read {path} ({error.strerror}); check the path.") from error
    if data.startswith((b"PK\3\4", b"\x1f\x8b", b"\xd0\xcf\x11\xe0")):
        raise VGCureError(f"{path} is a workbook or an archive; unpack it, or save it as CSV.")
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if not encoding and data[:200].count(0) > len(data[:200]) // 4:
        encoding = "utf-16-le" if data[1:200:2].count(0) > data[:200:2].count(0) else "utf-16-be"
    for candidate in [encoding] if encoding else ["utf-8-sig", "cp1252"]:
        try:
            # Not final: a file that was cut off inside a character is still UTF-8.
            text = codecs.getincrementaldecoder(candidate)().decode(data, final=not _is_cut_utf8(data, candidate))
        except UnicodeError:
            continue
        if "\0" not in text[:10_000]:
            return (
                text.lstrip("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
            )
    raise VGCureError(f"{path} is not text in a known encoding; save it as UTF-8.")


def _is_cut_utf8(data: bytes, encoding: str) -> bool:
    return encoding == "utf-8-sig" and data.lstrip(codecs.BOM_UTF8).startswith(b"{")


def _reader(text: str, separator: str) -> Iterator[list[str]]:
    csv.field_size_limit(2**31 - 1)
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _separator(text: str) -> str:
    """The separator that splits the most of the first rows into one number of columns."""

    def evidence(separator: str) -> tuple[int, int]:
        rows = islice((row for row in _reader(text[:200_000], separator) if any(map(str.strip, row))), 200)
        widths = Counter(len(row) for row in rows if len(row) > 1 and not row[0].startswith("#"))
        # At a tie, tabs and semicolons beat commas, which names and sentences hold.
        return max(widths.values(), default=0), -("\t;,|".index(separator))

    best = max(SEPARATORS, key=evidence)
    return best if evidence(best)[0] else " "


def read_rows(text: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """The line number and cells of each row that is not blank. Raises ``CutOff`` at an unclosed quote."""
    declared = re.match(r'"?sep=(.)"?\n', text)
    reader = _reader(text + "\n\0", declared[1] if declared else _separator(text))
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


def column_key(heading: str) -> str:
    """A heading without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", heading.lower())
