"""A list of ``[subject, relation, object]`` facts."""

import json

from ..core import AnswerType, Grade, Row, reasons
from ..core.metric import ACCURACY, mean_part
from ..core.row import drawn
from .reading.records import read_triples, relation_key
from .reading.vocabulary import Vocabulary, encoded, node_names, relations_in
from .sets import set_f1

Facts = list[list[str]]


def _compared(facts: Facts) -> set[tuple[str, ...]]:
    return {tuple(map(relation_key, fact)) for fact in facts}


class Triples(AnswerType[Facts]):
    """Exactly a set of facts. Their F1 is reported too."""

    name = "triples"
    metrics = (ACCURACY, mean_part("set_f1", "F1", "set_f1"))

    def gold(self, row: Row) -> Facts:
        return json.loads(row["answer"])

    def read(self, reply: str, row: Row) -> Facts | None:
        vocabulary = Vocabulary(names=[*node_names(row).listed, *relations_in(row)] or ["?"])
        return read_triples(encoded(reply, vocabulary), vocabulary)

    def grade(self, parsed: Facts | None, gold: Facts, row: Row) -> Grade:
        given, wanted = _compared(parsed or []), _compared(gold)
        return Grade(float(given == wanted), {"set_f1": set_f1(given, wanted)})

    def explain(self, parsed: Facts, gold: Facts, row: Row) -> str:
        graph = drawn(row)
        if graph and (extra := [fact for fact in parsed if fact not in graph["edges"]]):
            ends = [fact[::2] for fact in extra]
            if unknown := reasons.unknown_name((name for pair in ends for name in pair), graph):
                return unknown
            if any(fact[::-1] in graph["edges"] for fact in extra):
                return reasons.REVERSED
            return reasons.wrong_step(ends, graph) or reasons.WRONG_RELATION
        return reasons.INCOMPLETE if all(fact in gold for fact in parsed) else reasons.OTHER
