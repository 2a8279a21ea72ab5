"""The names that each clause of a reply puts forward."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .prose import CONCLUDING, CUT, NEGATED, SUPPOSING, cue, statements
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


class Offer(NamedTuple):
    names: list[str]
    kind: str  # list, predicate, subject, items (of a bulleted list), or working (arrows, and items with more to them)
    clause: str
    concludes: bool


def _is_asserted(clause: str) -> bool:
    return not (NEGATED.search(CONCLUDING.split(clause)[-1]) or SUPPOSING.search(clause) or _ASIDE.search(clause))


def without_asides(text: str) -> str:
    return re.sub(r"\([^()]{0,80}\)", "", text)


def _ends(clause: str) -> str:
    """Of "E1 -> E4 -> E9", only E9 is left."""
    return re.sub(rf"{TOKEN}(?={ARROW})", "", without_asides(clause))


@dataclass(frozen=True)
class Offers:
    vocabulary: Vocabulary
    asked: set[str]  # names that only restate the question, unless they are in a list

    def listed(self, lists: str) -> list[str] | None:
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

    def _in_clause(self, clause: str) -> tuple[str, list[str]] | None:
        for lists in reversed(re.findall(LISTS, clause)):
            if (items := self.listed(lists)) is not None:
                return "list", items
        # A relation of the question may be the answer too: "R5 leads to E2 from a node that is R5 of E3."
        are_relations = self.vocabulary.prefix == "R"
        for kind, runs in (("predicate", _PREDICATE.findall(clause)[-1:]), ("subject", _SUBJECT.findall(clause))):
            run = " ".join(runs)
            if names := self.vocabulary.names(without_asides(run)) if are_relations else self._new_names(run):
                return kind, names
        if are_relations and re.search(r"->|→", clause):
            names = self.vocabulary.names(clause)[-1:]
        else:
            names = self._new_names(" ".join(_POINTED_AT.findall(_ends(clause))))
        return ("working", names) if names else None

    def _in_item(self, item: str) -> list[str]:
        """The names in one item of a bulleted list: "E1 (via R3)", "E1, joined by R3" or "E6 -> E1"."""
        leading = re.match(rf"({RUN})(?!{ARROW})", item, re.I)
        if leading and (names := self._new_names(leading[1])):
            return names
        found = self._in_clause(item)
        return found[1] if found else []

    def _in_bullets(self, head: str, items: list[str]) -> Offer | None:
        names = [name for item in items if _is_asserted(item) for name in self._in_item(item)]
        is_plain = all(re.match(rf"{NAME}|\[", item, re.I) and not re.search(ARROW, item) for item in items)
        offer = Offer(names, "items" if is_plain else "working", head, bool(CONCLUDING.search(head)))
        return offer if names or "[]" in items else None

    def _in_sentence(self, sentence: str) -> Iterator[Offer]:
        for clause in filter(_is_asserted, _CLAUSE_END.split(sentence[:_LONGEST_CLAUSE])):
            *working, conclusion = CONCLUDING.split(clause)
            if found := self._in_clause(f"so {conclusion.strip(', ')}" if working else clause):
                yield Offer(found[1], found[0], clause, bool(CONCLUDING.search(sentence)))

    def mentioned(self, text: str) -> set[str]:
        """Every new name that the text speaks of without denying it, whether or not its grammar is understood."""
        clauses = (clause for parts in statements(text) for part in parts for clause in _CLAUSE_END.split(part))
        return {name for clause in filter(_is_asserted, clauses) for name in self._new_names(_ends(clause))}

    def of(self, text: str) -> Iterator[Offer]:
        for head, *items in statements(text):
            if any(map(_STEP_WITH_A_LABEL.match, items)) and _is_asserted(head):
                for item in items:
                    yield from self._in_sentence(item)
            elif items and _is_asserted(head) and (offer := self._in_bullets(head, items)):
                yield offer
            else:
                yield from self._in_sentence(head)
