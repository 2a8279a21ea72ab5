"""A graph's node count, edge count and node names, in prose."""

from ..core import AnswerType, Grade, Row
from .reading.records import Record, read_description
from .reading.vocabulary import encoded, node_names
from .sets import set_f1


class Description(AnswerType[Record]):
    """``num_nodes``, ``num_edges`` and ``nodes``. A third of the score is for each."""

    name = "description"

    def gold(self, row: Row) -> Record:
        return self.read(row["answer"], row) or {}

    def read(self, reply: str, row: Row) -> Record | None:
        vocabulary = node_names(row)
        return read_description(encoded(reply, vocabulary), vocabulary)

    def grade(self, parsed: Record | None, gold: Record, row: Row) -> Grade:
        if parsed is None:
            return Grade(0.0)
        counts = sum(parsed[name] == gold[name] for name in ("num_nodes", "num_edges"))
        return Grade((counts + set_f1(parsed["nodes"] or [], gold["nodes"])) / 3)
