"""Reading one solution to a problem: nodes in order, or pairs of nodes.

The working for such a problem is full of false starts, so only what is given as the answer is read.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from ...core import Reading, Row
from .json_fields import Field
from .prose import CUT, SECOND_THOUGHTS, sentences, statements
from .reader import Reader, Undecided
from .route_candidates import STEP, TRYING, Walk, is_rejected, walks_in
from .route_reader import RouteAnswer, RouteReader
from .vocabulary import TOKEN

_NEXT = r"(?:,? ?(?:and |then )?|\n- )"  # between two names of a list
_UNIT = (  # one walk, or a list of them
    rf"\[(?:[^\[\]{CUT}]|\[[^\[\]{CUT}]*+\])*+\]|\([^(){CUT}a-z]*{TOKEN}[^(){CUT}a-z]*\)"
    rf"|{TOKEN}(?:{STEP}{TOKEN})++|{TOKEN}(?:{_NEXT}{TOKEN})++"
)
_RUN = re.compile(rf"(?:{_UNIT})(?:(?!\n\n{TOKEN})[ ,;\n]{{0,3}}(?:- |and |or )?(?:{_UNIT}))*+")
_LEAD = re.compile(r"(?:yes[^\w\[(]{1,3})?(?:- |[\w ]{1,40}?(?: ?[:=]| is| are):?\s(?:- )?)?[(\"']??", re.I)
_GOES_ON = re.compile(rf"[\s,>→-]*+(?:and |or )?(?:[\[(][^\]){CUT}]*+)?(?:e\d*)?{CUT}|,? ?(?:\.\.\.|…|or\b|→|->)", re.I)
_SUBJECT = re.compile(
    rf"(?:(?:{TOKEN}, )*{TOKEN},? and |{TOKEN}{STEP}){TOKEN} (?!and |with |then )[a-z]"
)  # E1 and E2 are
_ANNOUNCED = re.compile(
    r"\b(?:path|route|cycle|order(?:ing)?|sort|matching|pairs|solution)\b.*(?:\bis|\bare|:) ?$", re.I
)
_NONE = re.compile(r"\bno (?:such |valid )?(?:hamilton\w* path|topological order\w*|solution|matching)\b", re.I)
_SAYS_MORE = re.compile(  # "No path is lighter" denies only a better solution
    r"\bno (?:\w+ )?(?:path|route|solution|matching) (?!(?:exists?|from|between|in|at|because|since|as)\b)\w", re.I
)
_WEIGHT = r"[(\[]?\d{1,4}[)\]]?"


def _unbulleted(run: str) -> str:
    """Items that are whole walks or pairs must not run together, as items that are single names do."""
    return run if re.fullmatch(rf"{TOKEN}(?:\n- {TOKEN})+", run) else run.replace("\n- ", "; ")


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

    def read(self, reply: str, cut_off: bool = False) -> Reading[RouteAnswer] | None:
        """A number in a box is the solution's weight or size, and no rival to it."""
        return super().read(re.sub(r"\\boxed\{(\d+)\}", r"\1", reply), cut_off)

    def prepare(self, text: str) -> str:
        """Without the weights along a path, and with one kind of bracket round a set."""
        text = re.sub(rf"(?<={TOKEN}) ?[-–—]{{1,2}}{_WEIGHT}(?=[-–—→>])", " ", super().prepare(text))
        text = re.sub(rf"(?<={TOKEN})(?: ?\((?:weight:? )?\d{{1,4}}\)|, ?\d{{1,4}}(?=[\])]))", "", text)
        text = text if self.pairs else re.sub(rf"(?<={TOKEN})\s?(?:→|->)\s?(?={TOKEN})", " → ", text)  # over two lines
        text = re.sub(r"\\rangle", "]", re.sub(r"\\langle ?", "[", text))
        return re.sub(rf"(?<={TOKEN}) (?:with|<) (?={TOKEN})", " - ", text).translate(str.maketrans("{}", "[]"))

    def _walks(self, run: str) -> list[Walk]:
        if self.pairs and " or " in run:
            raise Undecided
        listed = re.sub(rf"(?<={TOKEN}){_NEXT}(?={TOKEN})", ", ", _unbulleted(run))
        walks = walks_in(listed, self.vocabulary)
        if not (self.pairs and walks):
            return _chained(walks)
        walks = walks_in(listed, self.vocabulary, invented=True)
        if len(walks) == 1 and not re.search(f"{STEP}{TOKEN}{STEP}", run):  # as in {E1: E5, E2: E8}
            walks = [walks[0][at : at + 2] for at in range(0, len(walks[0]), 2)]
        return [pair for at, pair in enumerate(walks) if pair not in walks[:at] and pair[::-1] not in walks[:at]]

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
        is_denied = answer and any(self._denies(part) and not _SAYS_MORE.search(part) for part in parts)
        if SECOND_THOUGHTS.search(rest) or is_denied:
            return False
        steps = {frozenset(step) for walk in answer for step in pairwise([*walk, walk[0]])}  # as a cycle closes
        offered = (walk for part in parts if not is_rejected(part) for walk in walks_in(part, self.vocabulary))
        rivals = (walk for walk in offered if self.pairs or len(walk) > 2)
        return all(frozenset(step) in steps for walk in rivals for step in pairwise(walk))

    def _denies(self, sentence: str) -> bool:
        return bool(_NONE.search(sentence)) or super()._denies(sentence)

    def _opening(self, text: str) -> re.Match[str] | None:
        """The whole solution that the text opens with, after any few words that introduce it."""
        lead = _LEAD.match(text)
        run = _RUN.match(text, lead.end() if lead else 0)
        if not run or is_rejected(text[: run.start()]) or TRYING.search(text, 0, run.start()):
            return None
        if _SUBJECT.match(text, run.start()):
            return None
        is_closed = run[0].endswith("]]" if self.pairs else "]") and text[run.end() :] == CUT
        return run if is_closed or not _GOES_ON.match(text, run.end()) else None

    def declared(self, text: str) -> RouteAnswer | None:
        """A declared solution may be followed by a check of it.

        >>> read("solution", "Answer: E3 -> E1 -> E7, as E3 - E1 is 5 and E1 - E7 is 2")
        [['E3', 'E1', 'E7']]
        """
        run = self._opening(self.prepare(text.lstrip("} ")))  # the brace of \text{Answer:}
        return (self._walks(run[0]) if run else None) or super().declared(text)

    def leading_solution(self, text: str) -> RouteAnswer | None:
        """A solution that opens the text, if no other follows. Working often opens with an edge.

        >>> read("solution", "E3 -> E1 -> E7 (total weight 12)")
        [['E3', 'E1', 'E7']]
        """
        run = self._opening(text)
        if not run or _RUN.search(text, run.end()) or (CUT in text and not text.startswith("[")):
            return None
        return self._walks(run[0]) or None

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
    statement_rules = (closing_no, announced_solution)
