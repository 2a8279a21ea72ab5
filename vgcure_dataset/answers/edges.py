"""Every edge of an undirected graph."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..core import Grade, Row, reasons
from ..core.lists import read_paths
from ..core.metric import mean_part, mean_score
from ..core.row import drawn
from .reading.fields import Field
from .reading.prose import CUT, NEGATED, SUPPOSING, assertions, cue
from .reading.reader import ReadByRules, Reader, Rule
from .reading.vocabulary import TOKEN, Vocabulary, node_names
from .reading.walks import STEP
from .sets import set_f1

Pairs = list[list[str]]

_ITEM = rf"(?:{TOKEN}|\w{{1,30}})"
_PAIR = rf"[\[({{] ?({_ITEM}) ?, ?({_ITEM}) ?[\])}}]"  # [E1, E2] or (E1, E2)
_CHAIN = rf"{TOKEN}(?:(?:{STEP}| to ){TOKEN})++"  # E1-E2, or E1 - E2 - E3
_JOINED = r" ?(?::|→|->|[-–]| (?:is )?(?:connected|connects|joined|linked|adjacent) (?:to|with):?) ?"
_FAN = rf"^(?:- )?({TOKEN}){_JOINED}[\[{{]?({TOKEN}(?:(?:,? and |, ?){TOKEN})*+)[\]}}]?[.,]?$"  # E1: E2, E3
_LIST = rf"[\[{{] ?(?:(?:{_PAIR}|{_CHAIN})[ ,]*+)++[\]}}]"
_SUMMING_UP = cue("final, complete, unique, distinct, duplicates, all (?:of )?(?:the )?edges, edge list, list of edges")


class EdgeReader(Reader[Pairs]):
    """The distinct pairs that a reply joins, each in the order in which it first gives them."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    def prepare(self, text: str) -> str:
        text = re.sub(rf"[\"'](?={TOKEN})|(?<={TOKEN})[\"']", "", self.vocabulary.prepare(text))
        text = re.sub(r"\{ ?\"(?:source|from)\": ?(.), ?\"(?:target|to)\": ?(.) ?\}", r"[\1, \2]", text)
        return re.sub(r"(?<=[\[,])\n(?=[\[(])|\n(?=\])", " ", text)  # a list over several lines is one line

    def openings(self) -> Sequence[Rule[Pairs]]:
        return (self.leading_list,)

    def statements(self) -> Sequence[Rule[Pairs]]:
        return self.closing_list, self.stated_edges

    def fits(self, field: Field) -> bool:
        return bool(re.fullmatch(r"(?:all )?(?:edge|link|connection|pair)s?(?: list)?", field.key))

    def _ends(self, line: str) -> Iterator[tuple[str, str]]:
        if fan := re.match(_FAN, line):
            yield from ((fan[1], other) for other in re.findall(TOKEN, fan[2]))
            return
        for match in re.finditer(rf"{_PAIR}|{_CHAIN}", line):
            if not match[1]:
                yield from pairwise(re.findall(TOKEN, match[0]))
            elif re.search(TOKEN, match[0]):
                yield match[1], match[2]

    def _pairs(self, lines: Sequence[str]) -> Pairs | None:
        distinct: dict[frozenset[str], tuple[str, str]] = {}
        for ends in (ends for line in lines for ends in self._ends(line)):
            distinct.setdefault(frozenset(ends), ends)
        return [list(map(self.vocabulary.decode, ends)) for ends in distinct.values()] or None

    def leading_list(self, text: str) -> Pairs | None:
        """As in "[[E1, E2], [E2, E5]]", if no other such list follows."""
        lists = list(re.finditer(_LIST, text))
        goes_on = CUT in text and text.rstrip(CUT).rstrip().endswith(",")
        return self._pairs([lists[0][0]]) if len(lists) == 1 and lists[0].start() == 0 and not goes_on else None

    def closing_list(self, text: str) -> Pairs | None:
        """A list of pairs after the working, if the reply names no node after it."""
        lists = list(re.finditer(_LIST, text))
        is_one_for_each_node = len(lists) > 2 and len(lists[-1][0]) < max(len(found[0]) for found in lists)
        if not lists or is_one_for_each_node or re.search(TOKEN, text[lists[-1].end() :]):
            return None
        lead_up = text[: lists[-1].start()].rpartition("\n")[2]
        return None if re.search(TOKEN, lead_up) else self._pairs([lists[-1][0]])

    def stated_edges(self, text: str) -> Pairs | None:
        """Every edge that is stated, as "E1-E2" or "E1: E2, E5", after any words that start to sum up."""
        lines = [line for line in assertions(text) if not NEGATED.search(line) and not SUPPOSING.search(line)]
        starts = [at for at, line in enumerate(lines) if _SUMMING_UP.search(line) and ":" in line]
        return next(filter(None, (self._pairs(lines[at:]) for at in [*starts[-1:], 0])), None)


class Edges(ReadByRules[Pairs]):
    """A list of pairs of nodes, in any order and either way round, with credit for each that is right."""

    name = "edges"
    metrics = (
        mean_score("edge_f1", "F1"),
        mean_part("precision", "Precision", "precision"),
        mean_part("recall", "Recall", "recall"),
    )

    def gold(self, row: Row) -> Pairs:
        return read_paths(row["answer"])

    def reader(self, row: Row) -> EdgeReader:
        return EdgeReader(node_names(row))

    def grade(self, parsed: Pairs | None, gold: Pairs, row: Row) -> Grade:
        given, wanted = set(map(frozenset, parsed or ())), set(map(frozenset, gold))
        shared = len(given & wanted)
        parts = {"precision": shared / max(1, len(given)), "recall": shared / max(1, len(wanted))}
        return Grade(set_f1(given, wanted), parts)

    def explain(self, parsed: Pairs, gold: Pairs, row: Row) -> str:
        invents_an_edge = set(map(frozenset, parsed)) - set(map(frozenset, gold))
        unknown = reasons.unknown_name((name for pair in parsed for name in pair), drawn(row))
        return unknown or (reasons.NO_SUCH_EDGE if invents_an_edge else reasons.INCOMPLETE)
