"""A whole number."""

import re
from dataclasses import dataclass

from ...core import Row, reasons
from ..reading.count_reader import CountReader, DegreeReader
from ..reading.reader import ReadByRules

_DIGITS = re.compile(r"\s{0,4}[0-9]{1,9}\.?\s{0,4}")


def _subject_of(question: str) -> str:
    """What a question in the standard wording counts, for a row that does not say which task it is from."""
    question = re.sub(r'"[^"]*"', "", question.lower())
    if re.search(r"degree|start or end", question):
        return "degree"
    return "edges" if re.search(r"\b(?:edges|arrows)\b", question) else "nodes"


@dataclass(frozen=True)
class Count(ReadByRules[int]):
    """A count, right only if it is exact.

    Attributes:
        of: What is counted, as a plural noun such as ``"triangles"``, or ``"degree"``.
    """

    of: str = ""
    name = "count"
    graded_by_gold_alone = True

    def gold(self, row: Row) -> int:
        return int(row["answer"])

    def is_plain(self, reply: str) -> bool:
        return bool(_DIGITS.fullmatch(reply))

    def reader(self, row: Row) -> CountReader:
        counted = self.of or _subject_of(row.get("question") or "")
        return DegreeReader(row, counted) if counted == "degree" else CountReader(row, counted)

    def explain(self, parsed: int, gold: int, row: Row) -> str:
        return reasons.miscount(parsed - gold)

    def without_task(self) -> "Count":
        return Count()
