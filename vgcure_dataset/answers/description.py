"""A graph's node count, edge count and node names, in prose."""

import re
from collections.abc import Sequence

from ..core import Grade, Row
from .reading.fields import Field
from .reading.numbers import NOUNS, counted, settled
from .reading.numerals import SOME_NODE, in_digits
from .reading.prose import assertions
from .reading.reader import ReadByRules, Reader, Rule
from .reading.records import Record, part, record
from .reading.vocabulary import Vocabulary, node_names
from .sets import set_f1

_RANGE = re.compile(r"\bE(1) ?(?:to|through|–|\.\.\.) ?E(\d{1,2})\b")


def _spelled_out(names: re.Match[str]) -> str:
    return ", ".join(f"E{number}" for number in range(int(names[1]), int(names[2]) + 1))


class DescriptionReader(Reader[Record]):
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    def prepare(self, text: str) -> str:
        return in_digits(self.vocabulary.prepare(_RANGE.sub(_spelled_out, text, count=1)))

    def statements(self) -> Sequence[Rule[Record]]:
        return (self.stated_sizes_and_names,)

    def from_fields(self, fields: Sequence[Field]) -> Record | None:
        return self.declared("\n".join(f"{field.key}: {field.value}" for field in fields))

    def stated_sizes_and_names(self, text: str) -> Record | None:
        return record(
            num_nodes=part(lambda: settled(counted(text, NOUNS["nodes"]))),
            num_edges=part(lambda: settled(counted(text, NOUNS["edges"]))),
            nodes=list(dict.fromkeys(self.vocabulary.names(" ".join(assertions(text)).replace(SOME_NODE, "")))) or None,
        )


class Description(ReadByRules[Record]):
    """``num_nodes``, ``num_edges`` and ``nodes``. A third of the score is for each."""

    name = "description"

    def gold(self, row: Row) -> Record:
        reading = self.read(row["answer"], row)
        return reading.answer if reading else {}

    def reader(self, row: Row) -> DescriptionReader:
        return DescriptionReader(node_names(row))

    def grade(self, parsed: Record | None, gold: Record, row: Row) -> Grade:
        if parsed is None:
            return Grade(0.0)
        counts = sum(parsed[name] == gold[name] for name in ("num_nodes", "num_edges"))
        return Grade((counts + set_f1(parsed["nodes"] or [], gold["nodes"])) / 3)
