"""A list of ``[subject, relation, object]`` facts."""

import json
import re
from collections.abc import Sequence

from ...core import Grade, Row, reasons
from ...core.metric import ACCURACY, mean_part
from ...core.row import drawn
from ..reading.json_fields import Field
from ..reading.prose import CUT, NEGATED
from ..reading.reader import ReadByRules, Reader
from ..reading.vocabulary import TOKEN, Vocabulary, node_names, normal, relation_names
from .sets import set_f1

Facts = list[list[str]]

_ROLE = re.compile(r"""["']?\b(?:subject|head|source|relation|predicate|object|tail|target)["']? ?:""", re.I)
_GROUP = r"[\[{(]([^\[\]{}()]*+)[\]})]"
_BETWEEN = re.compile(r" ?(?:[-–—]{0,2}\[|\][-–—]{1,2}>?|[-–—]{1,2}>|→|\||--| [-–—] ) ?")  # "A -[r]-> B", "A | r | B"


def _compared(facts: Facts) -> set[tuple[str, ...]]:
    """``birthPlace``, ``birth_place`` and ``Birth place`` are one relation."""
    return {tuple(re.sub(r"\W", "", normal(name)) for name in fact) for fact in facts}


class TripleReader(Reader[Facts]):
    lists_names = True

    def __init__(self, row: Row) -> None:
        super().__init__(row, Vocabulary(names=[*node_names(row).listed, *relation_names(row).listed]))

    def prepare(self, text: str) -> str:
        return _ROLE.sub("", self.vocabulary.prepare(text))

    def may_hold_the_answer(self, field: Field) -> bool:
        return field.value.startswith("[")

    def _facts(self, listings: Sequence[str], invented: bool = False) -> Facts:
        facts = [self.vocabulary.items(listing) for listing in listings if invented or re.search(TOKEN, listing)]
        return [list(fact) for fact in dict.fromkeys(map(tuple, facts)) if len(fact) == 3]

    def leading_list(self, text: str) -> Facts | None:
        """An opening list of lists, or of objects. Every fact in it counts, even one whose names are all invented.

        >>> read("triples", '[{"subject": "Oslo", "relation": "near", "object": "Rome"}]', nodes=["Oslo", "Rome"])
        [['Oslo', 'near', 'Rome']]
        """
        if re.fullmatch(r"\[\s*\]|none\.?", text, re.I):
            return []
        match = re.match(rf"\[\s*(?:{_GROUP}[\s,]*+)++(?:\]|[^\]{CUT}]*+$)", text)
        if not match or not re.search(TOKEN, match[0]):
            return None
        return self._facts(re.findall(_GROUP, match[0]), invented=True) or None

    def last_block_of_facts(self, text: str) -> Facts | None:
        r"""Facts in brackets or one to a line, in the last paragraph that has any.

        >>> read("triples", "The facts are:\n- Oslo -[near]-> Rome", nodes=["Oslo", "Rome"])
        [['Oslo', 'near', 'Rome']]
        """
        for paragraph in reversed(re.split(r"\n\n(?!- )", text)):
            lines = [line for line in paragraph.split("\n") if not NEGATED.search(line)]
            in_lines = [_BETWEEN.sub(",", re.sub(r"^- |^[^:]{0,80}: ", "", line)) for line in lines]
            spaced = [re.sub(rf"(?<={TOKEN}) (?={TOKEN})", ",", line) for line in in_lines]
            if facts := self._facts(re.findall(_GROUP, "\n".join(lines))) or self._facts(spaced):
                return facts
        return None

    opening_rules = (leading_list,)
    statement_rules = (last_block_of_facts,)


class Triples(ReadByRules[Facts]):
    """Exactly a set of facts. Their F1 is reported too."""

    name = "triples"
    reader = TripleReader
    metrics = (ACCURACY, mean_part("set_f1", "F1", "set_f1"))

    def gold(self, row: Row) -> Facts:
        return json.loads(row["answer"])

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
