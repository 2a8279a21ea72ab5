"""Finding the candidates for a list answer: the names that each clause of a reply puts forward."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from .prose import CONCLUDING, CUT, HYPOTHETICAL, NEGATED, cue, statements, without_asides
from .vocabulary import TOKEN, Vocabulary

NAME = rf"(?:(?:node|relation|student) )?[\"']?{TOKEN}[\"']?(?: ?\([^()]{{0,60}}\))?+"  # node "E1" (via R3)
RUN = rf"{NAME}(?:(?: ?[,;&] ?| )(?:and )?{NAME})*+"  # E1, E2 and E3
_LIST = rf"\[[^\[\]{CUT}]*+(?:\]|$)|\{{[^{{}}:{CUT}]*+\}}"  # [E1, E2], {E1, E2}, or an unclosed [E1, E2
LISTS = rf"\[?(?:{_LIST})(?:[ ,]{{0,3}}(?:and )?(?:{_LIST}))*+\]?"  # lists side by side are one list
ARROW = rf" ?(?:-{{0,2}}\w{{0,4}}{TOKEN}?-{{1,2}}>|→) ?"  # -> or -R3->

_FILLER = r"(?:only |just |the |nodes? |relations? |labell?ed |therefore |: )*+"
_PREDICATE = re.compile(  # ... are E1 and E2.
    rf"(?:\b(?:is|it's|are|be|includes?|namely|gives?|leaves?|so|^only)|[:=]) ?{_FILLER}({RUN})"
    r"(?= ?(?:$|[.!;:,]| (?:and|so|which|as|via|only|with|by|through|respectively)\b))",
    re.I,
)
_SUBJECT = re.compile(  # E1 and E2 are ...
    rf"(?:^|[,;:] |\b(?:and|so|thus|only|both|nodes|that) )({RUN}) (?:is|are|leads?|joins?|satisf\w+|qualif\w+)\b", re.I
)
_POINTED_AT = re.compile(rf"(?:\b(?:to|with|at|by|via)|→|>) {_FILLER}({RUN})", re.I)  # E6 points to E1 and E2
_CLAUSE_END = re.compile(
    rf",? \b(?:but|while|whereas|because|since|although|though)\b"
    rf"|,(?= not\b| that is\b| and (?:the|it)\b)|, and (?={TOKEN} is\b)"
)
_ASIDE = cue(  # names that are given as something other than the answer
    "in-neighbou?rs?, all (?:the )?nodes, nodes (?:in|of) the (?:graph|picture|image), graph (?:has|contains|shows),"
    "edges? list, passes, nearby, close to, closest, nearest, runner-up"
)
_STEP_WITH_A_LABEL = re.compile(rf"[^:{TOKEN[1:-1]}]{{1,60}}\b(?:of|to) {TOKEN}[^:]{{0,30}}:")  # "R2 of E3: E1, E7"
_LONGEST_CLAUSE = 4000


class Source(Enum):
    """How a clause gives its names."""

    STATED = "in brackets, as plain bullets, or after a verb"
    SUBJECT = "before a verb"
    WORKING = "at the end of an edge, or as bullets with more to them"


Named = tuple[list[str], Source]  # the names in one clause, and how it gives them


class ListCandidate(NamedTuple):
    """Names that one clause puts forward, which may be the answer or only a step towards it."""

    names: list[str]
    source: Source
    clause: str
    concludes: bool  # whether its sentence has "so", "therefore" or the like


def _is_asserted(clause: str) -> bool:
    return not (NEGATED.search(CONCLUDING.split(clause)[-1]) or HYPOTHETICAL.search(clause) or _ASIDE.search(clause))


def _arrow_heads(clause: str) -> str:
    """Of "E1 -> E4 -> E9", only E9 is left."""
    return re.sub(rf"{TOKEN}(?={ARROW})", "", without_asides(clause))


@dataclass(frozen=True)
class CandidateFinder:
    vocabulary: Vocabulary
    asked: set[str]  # names that only restate the question, unless they are in a list

    def list_items(self, lists: str) -> list[str] | None:
        """The items of bracketed lists; None if they hold nothing like a name, or stop in the middle of one."""
        if re.search(r"\{ ?[\"']\w+[\"'] ?:", lists):  # [{"node": E1, "relation": R3}, ...]
            each = [self._new_names(record) for record in lists.split("}")[:-1]]
            return [names[0] for names in each] if each and all(len(names) == 1 for names in each) else None
        inside = re.sub(r"[\[\]{}]", ",", lists)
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

    def in_brackets(self, clause: str) -> Named | None:
        """The clause's last list.

        >>> read("nodes", "Following the lines gives [E1, E7].")
        ['E1', 'E7']
        """
        lists = map(self.list_items, reversed(re.findall(LISTS, clause)))
        return next(((items, Source.STATED) for items in lists if items is not None), None)

    def after_the_verb(self, clause: str) -> Named | None:
        """The names after the clause's last "are", colon or the like.

        >>> read("nodes", "The neighbors are E1 and E7.")
        ['E1', 'E7']
        """
        names = self._answering_names("".join(_PREDICATE.findall(clause)[-1:]))
        return (names, Source.STATED) if names else None

    def before_the_verb(self, clause: str) -> Named | None:
        """The clause's subjects.

        >>> read("nodes", "Both E1 and E7 qualify.")
        ['E1', 'E7']
        """
        names = self._answering_names(" ".join(_SUBJECT.findall(clause)))
        return (names, Source.SUBJECT) if names else None

    def pointed_at(self, clause: str) -> Named | None:
        """The nodes that edges lead to, or the relation on the last arrow.

        >>> read("nodes", "The arrows point to E1 and E7.")
        ['E1', 'E7']
        """
        if self.vocabulary.of_relations and re.search(r"->|→", clause):
            names = self.vocabulary.names(clause)[-1:]
        else:
            names = self._new_names(" ".join(_POINTED_AT.findall(_arrow_heads(clause))))
        return (names, Source.WORKING) if names else None

    clause_rules = (in_brackets, after_the_verb, before_the_verb, pointed_at)

    def _in_clause(self, clause: str) -> Named | None:
        return next(filter(None, (rule(self, clause) for rule in self.clause_rules)), None)

    def _in_item(self, item: str) -> list[str]:
        """The names in one item of a bulleted list: "E1 (via R3)", "E1, joined by R3" or "E6 -> E1"."""
        leading = re.match(rf"({RUN})(?!{ARROW})", item, re.I)
        if leading and (names := self._new_names(leading[1])):
            return names
        found = self._in_clause(item)
        return found[0] if found else []

    def _in_bullets(self, head: str, items: list[str]) -> ListCandidate | None:
        names = [name for item in items if _is_asserted(item) for name in self._in_item(item)]
        is_plain = all(re.match(rf"{NAME}|\[", item, re.I) and not re.search(ARROW, item) for item in items)
        source = Source.STATED if is_plain else Source.WORKING
        return ListCandidate(names, source, head, bool(CONCLUDING.search(head))) if names or "[]" in items else None

    def _in_sentence(self, sentence: str) -> Iterator[ListCandidate]:
        for clause in filter(_is_asserted, _CLAUSE_END.split(sentence[:_LONGEST_CLAUSE])):
            *working, conclusion = CONCLUDING.split(clause)
            if found := self._in_clause(f"so {conclusion.strip(', ')}" if working else clause):
                yield ListCandidate(*found, clause, bool(CONCLUDING.search(sentence)))

    def mentioned(self, text: str) -> set[str]:
        """Every new name that the text speaks of without denying it, whether or not its grammar is understood."""
        parts = (part for sentence, items in statements(text) for part in (sentence, *items))
        clauses = (clause for part in parts for clause in _CLAUSE_END.split(part))
        return {name for clause in filter(_is_asserted, clauses) for name in self._new_names(_arrow_heads(clause))}

    def candidates(self, text: str) -> Iterator[ListCandidate]:
        for head, items in statements(text):
            if any(map(_STEP_WITH_A_LABEL.match, items)) and _is_asserted(head):
                for item in items:
                    yield from self._in_sentence(item)
            elif items and _is_asserted(head) and (candidate := self._in_bullets(head, items)):
                yield candidate
            else:
                yield from self._in_sentence(head)
