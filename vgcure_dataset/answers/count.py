"""A whole number."""

import re
from dataclasses import dataclass

from ..core import AnswerType, Row, reasons
from .reading.numbers import read_count
from .reading.replies import without_markup
from .reading.vocabulary import TOKEN, Vocabulary, node_names


@dataclass(frozen=True)
class Count(AnswerType[int]):
    """A count, right only if it is exact.

    Attributes:
        of: What is counted, as a plural noun such as ``"triangles"``, or ``"degree"``.
    """

    of: str = ""
    name = "count"

    def gold(self, row: Row) -> int:
        return int(row["answer"])

    def read(self, reply: str, row: Row) -> int | None:
        question, vocabulary = row.get("question") or "", node_names(row)
        if not re.fullmatch(r"\W*\d+\W*", reply) and not vocabulary.numbered:
            # "Apollo 13" is no count. A name that is only a number is told from a count by "of" or "node".
            numeral = re.compile(r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten)\b", re.I)
            wordy = [name for name in vocabulary.listed if not name.isdigit() and numeral.search(name)]
            reply = re.sub(TOKEN, "it", Vocabulary("E", wordy or ["E1"]).encode(reply))
            for name in re.findall(r"(?:of |\")(\d+)\b", question):
                reply = re.sub(
                    rf'(?i)(?:(?<=the degree of )|(?<=node ))"?{name}\b"?|^"?{name}"?(?= has\b)', "it", reply
                )
        return read_count(without_markup(reply), question, self.of)

    def explain(self, parsed: int, gold: int, row: Row) -> str:
        return reasons.miscount(parsed - gold)

    def without_task(self) -> "Count":
        return Count()
