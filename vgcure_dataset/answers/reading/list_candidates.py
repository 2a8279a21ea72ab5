"""Finding the candidates for a list answer: the names that each clause of a reply puts forward."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .prose import (
    ADDING,
    CONCLUDING,
    CUT,
    HYPOTHETICAL,
    NEGATED,
    assertions,
    cue,
    sentences,
    statements,
    without_asides,
)
from .vocabulary import TOKEN, Vocabulary

NAME = rf"(?:(?:node|relation|student) )?[\"']?{TOKEN}[\"']?(?: ?\([^()]{{0,60}}\)| via R\d+)?+"  # node "E1" (via R3)
RUN = rf"{NAME}(?:(?: ?[,;&] ?| )(?:and (?:to )?)?{NAME})*+"  # E1, E2 and E3
_LIST = rf"\[[^\[\]{CUT}]*+(?:\]|$)|\{{[^{{}}:{CUT}]*+\}}"  # [E1, E2], {E1, E2}, or an unclosed [E1, E2
LISTS = rf"\[?(?:{_LIST})(?:[ ,]{{0,3}}(?:and )?(?:{_LIST}))*+\]?"  # lists side by side are one list
ARROW = rf" ?(?:-{{0,2}}\w{{0,4}}{TOKEN}?-{{1,2}}>|→) ?"  # -> or -R3->

_FILLER = r"(?:only |just |the |nodes? |relations? |labell?ed |therefore |: )*+"
_PREDICATE = re.compile(  # ... are E1 and E2.
    rf"(?:\b(?:is|it's|are|be|includes?|namely|gives?|leaves?|so|^only)|[:=]) ?{_FILLER}({RUN})"
    r"(?= ?(?:$|[.!;:,]| (?:and|so|which|as|via|only|with|by|through|respectively)\b))",
    re.I,
)
_CLAUSE_END = re.compile(
    rf",? \b(?:but|while|whereas|because|since|although|though)\b"
    rf"|,(?= not\b| that is\b| and (?:the|it)\b)|, and (?={TOKEN} is\b)"
)
_ASIDE = cue(  # names that are given as something other than the answer
    "in-neighbou?rs?, all (?:the )?nodes, nodes (?:in|of) the (?:graph|picture|image), graph (?:has|contains|shows),"
    "edges? list, passes, nearby, close to, closest, nearest, runner-up"
)
_STEP_WITH_A_LABEL = re.compile(rf"[^:{TOKEN[1:-1]}]{{1,60}}\b(?:of|to) {TOKEN}[^:]{{0,30}}:")  # "R2 of E3: E1, E7"
_DENIAL = re.compile(r"\b(?:is|are|does|but)(?: not|n't)\b")  # of the names before it
_STARTING_POINT = re.compile(rf"(?<=\d) of {TOKEN}|{TOKEN}{ARROW}")  # the E1 of "R2 of E1" or "E1 -> E4"
_LONGEST_CLAUSE = 4000


class ListCandidate(NamedTuple):
    """Names that one clause puts forward, which may be the answer or only a step towards it."""

    names: list[str]
    clause: str
    concludes: bool  # whether it follows "so", "therefore" or the like


def _is_asserted(clause: str) -> bool:
    return not (NEGATED.search(CONCLUDING.split(clause)[-1]) or HYPOTHETICAL.search(clause) or _ASIDE.search(clause))


@dataclass(frozen=True)
class CandidateFinder:
    vocabulary: Vocabulary
    asked: set[str]  # names that only restate the question, unless they are in a list

    def list_items(self, lists: str) -> list[str] | None:
        """The items of bracketed lists; None if they hold nothing like a name, or stop in the middle of one."""
        if re.search(r"\{ ?[\"']\w+[\"'] ?:", lists):  # [{"node": E1, "relation": R3}, ...]
            each = [self._new_names(record) for record in lists.split("}")[:-1]]
            return [names[0] for names in each] if each and all(len(names) == 1 for names in each) else None
        inside = re.sub(r"[\]}][ ,]*and |[\[\]{}]", ",", lists)
        is_closed = lists.rstrip()[-1] in "]}"
        if not inside.strip(", \n"):
            return [] if is_closed else None
        items = list(dict.fromkeys(self.vocabulary.items(inside)))
        if not items or not (is_closed or self.vocabulary.knows(items[-1])):
            return None
        is_quoted = not self.vocabulary.numbered and re.match(r'\[\s*"', lists)
        return items if is_quoted or any(map(self.vocabulary.knows, items)) else None

    def _new_names(self, run: str) -> list[str]:
        return [name for name in self.vocabulary.names(without_asides(run)) if name not in self.asked]

    def _answering_names(self, run: str) -> list[str]:
        """The new names; but a relation of the question may answer it: "R5 leads to E2 from the R5 of E3"."""
        return self.vocabulary.names(without_asides(run)) if self.vocabulary.of_relations else self._new_names(run)

    def _in_clause(self, clause: str) -> list[str] | None:
        """The clause's last list in brackets; else the names after its last verb; else its only run of new names.

        >>> read("nodes", "I get [E1, E7]."), read("nodes", "Both E1 and E7 qualify.")
        (['E1', 'E7'], ['E1', 'E7'])
        """
        for lists in reversed(re.findall(LISTS, clause)):
            if (items := self.list_items(lists)) is not None:
                return items
        if names := self._answering_names("".join(_PREDICATE.findall(clause)[-1:])):
            return names
        runs = re.finditer(RUN, self._without_starting_points(clause), re.I)
        new = [run[0] for run in runs if self._new_names(run[0]) or (self.vocabulary.of_relations and not run.start())]
        return self._answering_names(new[0]) if len(new) == 1 else None

    def _in_item(self, item: str) -> list[str]:
        """The names in one item of a bulleted list: "E1 (via R3)", "E1, joined by R3" or "E6 -> E1"."""
        leading = re.match(rf"({RUN})(?!{ARROW})", item, re.I)
        if leading and (names := self._new_names(leading[1])):
            return names
        return self._in_clause(item) or []

    def _in_bullets(self, head: str, items: list[str]) -> ListCandidate | None:
        """None if an item has names that are neither asserted nor denied, as the list may then be a part."""
        if any(self._new_names(item) for item in items if not _is_asserted(item) and not NEGATED.search(item)):
            return None
        names = [name for item in items if _is_asserted(item) for name in self._in_item(item)]
        return ListCandidate(names, head, bool(CONCLUDING.search(head))) if names or "[]" in items else None

    def _in_sentence(self, sentence: str) -> Iterator[ListCandidate]:
        for clause in filter(_is_asserted, _CLAUSE_END.split(sentence[:_LONGEST_CLAUSE])):
            *working, conclusion = CONCLUDING.split(clause)
            if working and _is_asserted(working[-1]) and (names := self._in_clause(working[-1])):
                yield ListCandidate(names, working[-1], concludes=False)
            if (names := self._in_clause(f"so {conclusion.strip(', ')}" if working else clause)) is not None:
                yield ListCandidate(names, clause, bool(CONCLUDING.match(sentence) or working))

    def starting_points(self, text: str) -> set[str]:
        """The nodes that the text goes on from."""
        return set() if self.vocabulary.of_relations else set(self._new_names("".join(_STARTING_POINT.findall(text))))

    def _without_starting_points(self, text: str) -> str:
        if self.vocabulary.of_relations:
            return re.sub(rf"{TOKEN} of E\d+", "it", text)
        return _STARTING_POINT.sub(" ", text).replace("  ", " ")

    def mentioned(self, text: str) -> set[str]:
        """Every new name that the text speaks of without denying it, whether or not its grammar is understood."""
        said = assertions(self._without_starting_points(text))
        clauses = (clause for sentence in said for clause in _CLAUSE_END.split(sentence))
        return {name for clause in filter(_is_asserted, clauses) for name in self._new_names(clause)}

    def _denied_in(self, text: str) -> set[str]:
        return set(self.vocabulary.names("".join(_DENIAL.split(text)[:-1])))

    def ends_with(self, answer: list[str], text: str) -> bool:
        """Whether the last names that the text does not deny are the answer's: all of them, and not just some again.

        >>> read("nodes", "They are E1 and E7. Scratch E7."), read("nodes", "They are E1 and E7. E3 is not.")
        (None, ['E1', 'E7'])
        """
        wanted = set(filter(self.vocabulary.knows, answer)) - self.asked
        met: set[str] = set()
        for sentence in reversed(sentences(self._without_starting_points(text))):
            kept_out = set(self.vocabulary.names(sentence)) if _ASIDE.search(sentence) else self._denied_in(sentence)
            harmless = self.asked if ADDING.search(sentence) else self.asked | (kept_out - wanted)
            for clause in reversed(_CLAUSE_END.split(sentence)):
                names = [name for name in self.vocabulary.names(clause) if name not in harmless]
                if met.intersection(names) or wanted & self._denied_in(clause):
                    return False
                for name in reversed(names):
                    met.add(name)
                    if name not in wanted or met == wanted:
                        return name in wanted
        return not met

    def candidates(self, text: str) -> Iterator[ListCandidate]:
        for head, items in statements(text):
            if any(map(_STEP_WITH_A_LABEL.match, items)) and _is_asserted(head):
                for item in items:
                    yield from self._in_sentence(item)
            elif items and _is_asserted(head) and (candidate := self._in_bullets(head, items)):
                yield candidate
            else:
                yield from self._in_sentence(head)
