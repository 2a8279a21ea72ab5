"""Reading one solution to a problem: nodes in order, or pairs of nodes.

The working for such a problem is full of false starts, so only what is given as the answer is read.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from ...core import Row
from .json_fields import Field
from .prose import CUT, SECOND_THOUGHTS, sentences, statements
from .reader import Reader, Undecided
from .route_candidates import STEP, TRYING, Walk, is_rejected, walks_in
from .route_reader import RouteAnswer, RouteReader
from .vocabulary import TOKEN

_UNIT = (  # one walk, or a list of them
    rf"\[(?:[^\[\]{CUT}]|\[[^\[\]{CUT}]*+\])*+\]|\([^(){CUT}a-z]*{TOKEN}[^(){CUT}a-z]*\)"
    rf"|{TOKEN}(?:{STEP}{TOKEN})++|{TOKEN}(?:,? ?(?:and |then )?{TOKEN})++"
)
_RUN = re.compile(rf"(?:{_UNIT})(?:[ ,\n]{{0,3}}(?:- |and |or )?(?:{_UNIT}))*+")
_LEAD = re.compile(r"(?:yes\W{1,3})?(?:- |[\w ]{1,40}?(?: ?[:=]| is| are):?\s(?:- )?)?[(\"']??", re.I)
_GOES_ON = re.compile(rf"[\s,>→-]*+(?:and |or )?(?:[\[(][^\])]*+)?(?:e\d*)?{CUT}|,? ?(?:\.\.\.|…|or\b|→|->)", re.I)
_ANNOUNCED = re.compile(
    r"\b(?:path|route|cycle|order(?:ing)?|sort|matching|pairs|solution)\b.*(?:\bis|\bare|:) ?$", re.I
)
_NONE = re.compile(r"\bno (?:such |valid )?(?:hamilton\w* path|topological order\w*|solution|matching)\b", re.I)
_WEIGHT = r"[(\[]?\d{1,4}[)\]]?"


def _chained(walks: list[Walk]) -> list[Walk]:
    """A path that is given edge by edge, as one walk."""
    is_a_chain = len(walks) > 1 and all(len(a) == len(b) == 2 and a[1] == b[0] for a, b in pairwise(walks))
    return [[walks[0][0], *(end for _, end in walks)]] if is_a_chain else walks


class SolutionReader(RouteReader):
    """It gives each pair, or each list of nodes that is offered; ``[]`` is a claim that there is no solution."""

    def __init__(self, row: Row, pairs: bool = False) -> None:
        super().__init__(row)
        self.pairs = pairs

    def exact(self, reply: str) -> RouteAnswer | None:
        return [] if reply == "No" else None

    def prepare(self, text: str) -> str:
        """Without the weights along a path, and with one kind of bracket round a set."""
        text = re.sub(rf"(?<={TOKEN}) ?[-–—]{{1,2}}{_WEIGHT}(?=[-–—→>])", " ", super().prepare(text))
        text = re.sub(rf"(?<={TOKEN}) ?\((?:weight:? )?\d{{1,4}}\)", "", text)
        return re.sub(rf"(?<={TOKEN}) (?:with|<) (?={TOKEN})", " - ", text).translate(str.maketrans("{}", "[]"))

    def _walks(self, run: str) -> list[Walk]:
        if self.pairs and " or " in run:
            raise Undecided
        walks = walks_in(re.sub(rf"(?<={TOKEN}),? ?(?:and |then )?(?={TOKEN})", ", ", run), self.vocabulary)
        return walks if self.pairs else _chained(walks)

    def may_hold_the_answer(self, field: Field) -> bool:
        return bool(re.search(r"(?:path|cycle|order|matching|pairs|solution)$", field.key))

    def from_fields(self, fields: Sequence[Field]) -> RouteAnswer | None:
        return Reader.from_fields(self, fields)

    def accounts_for(self, answer: RouteAnswer, text: str) -> bool:
        """After it last gives the answer, the text may check it, but must not doubt it or offer another."""
        runs = [(run, walks_in(run[0], self.vocabulary)) for run in _RUN.finditer(text)]
        given = [run.end() for run, _ in runs if answer and self._walks(run[0]) == answer]
        rest = text[max(given, default=0) :]
        parts = sentences(rest)
        if SECOND_THOUGHTS.search(rest) or (answer and any(map(self._denies, parts))):
            return False
        steps = {frozenset(step) for walk in answer for step in pairwise(walk)}
        offered = (walk for part in parts if not is_rejected(part) for walk in walks_in(part, self.vocabulary))
        rivals = (walk for walk in offered if self.pairs or len(walk) > 2)
        return all(frozenset(step) in steps for walk in rivals for step in pairwise(walk))

    def _denies(self, sentence: str) -> bool:
        return bool(_NONE.search(sentence)) or super()._denies(sentence)

    def leading_solution(self, text: str) -> RouteAnswer | None:
        """A solution that opens the text.

        >>> read("solution", "Answer: E3 -> E1 -> E7 (total weight 12)")
        [['E3', 'E1', 'E7']]
        """
        lead = _LEAD.match(text)
        run = _RUN.match(text, lead.end() if lead else 0)
        if not run or is_rejected(text[: run.start()]) or TRYING.search(text, 0, run.start()):
            return None
        is_working = run.start() > len("Yes. ") and (CUT in text or _RUN.search(text, run.end()))
        return None if is_working or _GOES_ON.match(text, run.end()) else self._walks(run[0]) or None

    def announced_solution(self, text: str) -> RouteAnswer | None:
        """The last that is introduced as the solution.

        >>> read("solution", "E3 - E2 is a dead end. So the shortest path is E3 - E1 - E7, of weight 12.")
        [['E3', 'E1', 'E7']]
        """
        for sentence, items in reversed(statements(text)):
            said = " ".join([sentence, ", ".join(items)])
            for run in _RUN.finditer(said):
                if _ANNOUNCED.search(said, 0, run.start()) and not TRYING.search(sentence):
                    is_withdrawn = is_rejected(said) or _GOES_ON.match(said, run.end())
                    return None if is_withdrawn else self._walks(run[0]) or None
        return None

    def closing_no(self, text: str) -> RouteAnswer | None:
        """No, if the last sentence says that there is no solution.

        >>> read("solution", "E1 and E2 point to each other. So there is no topological order.")
        []
        """
        return [] if self._denies(sentences(text)[-1]) else None

    opening_rules = (RouteReader.leading_no, leading_solution)
    statement_rules = (closing_no, announced_solution)  # type: ignore[assignment]
