"""A graph's node count, edge count and node names, in prose."""

import re
from collections.abc import Sequence

from ...core import Grade, Row
from ..reading.count_mentions import count_of
from ..reading.digits import SOME_NODE, in_digits
from ..reading.json_fields import Field
from ..reading.prose import assertions
from ..reading.reader import Parts, ReadByRules, Reader, record
from .sets import set_f1

_RANGE = re.compile(r"\bE(1) ?(?:to|through|–|\.\.\.) ?E(\d{1,2})\b")


def _spelled_out(names: re.Match[str]) -> str:
    return ", ".join(f"E{number}" for number in range(int(names[1]), int(names[2]) + 1))


class DescriptionReader(Reader[Parts]):
    form = r"The graph has \d+ nodes? and \d+ edges?\. Its nodes are \[[^\[\]]*\]"

    def prepare(self, text: str) -> str:
        return in_digits(self.vocabulary.prepare(_RANGE.sub(_spelled_out, text, count=1)))

    def from_fields(self, fields: Sequence[Field]) -> Parts | None:
        return self.declared("\n".join(f"{field.key}: {field.value}" for field in fields))

    def stated_sizes_and_names(self, text: str) -> Parts | None:
        """The two counts that the reply states, and every node that it names.

        >>> read("description", "The graph has 3 nodes, E1 to E3, and 2 edges.")
        {'num_nodes': 3, 'num_edges': 2, 'nodes': ['E1', 'E2', 'E3']}
        """
        names = self.vocabulary.names(" ".join(assertions(text)).replace(SOME_NODE, ""))
        nodes = list(dict.fromkeys(names)) or None
        return record(num_nodes=count_of(text, "nodes"), num_edges=count_of(text, "edges"), nodes=nodes)

    statement_rules = (stated_sizes_and_names,)


class Description(ReadByRules[Parts]):
    """``num_nodes``, ``num_edges`` and ``nodes``. A third of the score is for each."""

    name = "description"
    reader = DescriptionReader

    def gold(self, row: Row) -> Parts:
        reading = self.read(row["answer"], row)
        return reading.answer if reading else {}

    def grade(self, parsed: Parts | None, gold: Parts, row: Row) -> Grade:
        if parsed is None:
            return Grade(0.0)
        counts = sum(parsed[name] == gold[name] for name in ("num_nodes", "num_edges"))
        return Grade((counts + set_f1(parsed["nodes"] or [], gold["nodes"])) / 3)
