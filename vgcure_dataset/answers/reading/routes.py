"""Reading No, Yes, and lists of nodes to walk along: paths and cycles."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Literal, NamedTuple

from ...core.answer import Reading
from ...core.lists import read_paths, write_paths
from .fields import Field
from .prose import CONCLUDING, CUT, NEGATED, SUPPOSING, cue, statements
from .reader import LONGEST, Reader, Rule, Undecided
from .vocabulary import TOKEN, Vocabulary
from .walks import Walk, distinct, walks_in

Found = list[Walk] | Literal["yes"]  # ``[]`` is No, and ``"yes"`` a Yes that lists nothing

_NO = re.compile(r"\W{0,9}(?:no|nope|false|none)(?= ?(?:$|[\n.,!:;)\]}\"'(\[–—]|- )| there\b| because\b)", re.I)
_YES = re.compile(r"\W{0,9}(?:yes|true)\b", re.I)
_NO_ROUTE = re.compile(
    r"\bno (?:such |valid |directed |possible |simple |connecting )*+(?:paths?|cycles?|way|route)\b"
    r"|\b(?:unreachable|are disconnected)\b"
    r"|\bthere (?:is none|are none|is(?: not|n't) one)\b|\bdifferent (?:connected )?components\b"
    r"|(?:\bnot|n't) (?:have |exist |find |see |part of |on |in )?(?:a|any) (?:directed |simple )*+(?:path|cycle)"
    r"|(?:\bnot|n't|\bcannot) (?:be )?(?:reach|exist|connected(?! direct))"
    r"|\bneither can be reached|\b(?:not |im)possible to (?:travel|get|go|reach)|^paths?: ?none",
    re.I,
)
_A_ROUTE = cue(
    r"there (?:is|are|exists?) (?:a|an|one|two|several|multiple|\d+) (?:\w+ )?(?:path|cycle)s?,"
    "path (?:exists|does exist), is reachable"
)
_NARROWING = cue("but, other, through, via, of length, shorter")  # "no path through E5" denies only some paths

_ONE = rf"\[[^\[\]{CUT}]*+\]"
_NESTED = rf"\[ ?(?:{_ONE}[ ,]*+)++(?:\]|(?:\[[^\[\]{CUT}]*+)?$)"  # [[E1, E2], [E1, E3, E2]], perhaps unclosed
_FLAT = rf"{_ONE}(?:[ ,\n]{{0,3}}(?:- |and )?{_ONE})*+(?![\s,-]*+(?:and )?(?:\[[^\]{CUT}]*+)?{CUT})"  # [E1, E2], [...]
_LEADING_LIST = re.compile(
    rf"(?:yes\W{{0,3}}?\s*(?:- |the (?:shortest )?paths? (?:are|is):? ?)?)?({_NESTED}|{_FLAT})(?! ?[a-z(])", re.I
)

_REJECTING = cue(
    r"fails?, invalid, dead.end, longer, detour, wrong, blocked, discard\w*, reject\w*, repeats?, revisits?,"
    "(?:opposite|reverse) direction, other way round"
)
_HARMLESS_DENIAL = re.compile(  # "repeats no node", "no direct edge"
    r"\brepeats? no\b|\b(?:no|not|without)\b[^,.:;]{0,20}\b(?:repeat\w*|direct\w*|other|shorter)\b(?: \w+)?", re.I
)
_TRYING = cue(r"possible, potential, candidates?, options?, try\w*, explor\w+, alternatives?, consider\w*, i can see")
_ANNOUNCING = re.compile(  # "The shortest path is", "Paths:", "Yes", or a list of lists alone
    r"\b(?:the|all|only|these)\b[^:]{0,40}?\b(?:(?:path|route|cycle)s?|shortest)\b[^:]{0,80}?(?:\b(?:is|are)\b|:)"
    r"|^\W{0,9}(?:yes\b|shortest:|(?:shortest |correct\w* )?(?:path|cycle)s?(?: \([^()]{0,20}\))?:)|^\[ ?\[",
    re.I,
)
_ADDING = cue(r"another, other, second, also, too, alternative\w*")
_KEY_OF_ROUTES = re.compile(r"path|route|cycle|exist|reach|connected")
_KEY_OF_SOMETHING_ELSE = cue("length, other, longer, num, number, count, no, direct")


class Offer(NamedTuple):
    """The walks that one statement puts forward, and its opening words."""

    walks: list[Walk]
    head: str

    @property
    def is_announced(self) -> bool:
        *working, conclusion = CONCLUDING.split(self.head)
        concludes = working and re.search(rf"{TOKEN}|:$", conclusion)
        return bool(_ANNOUNCING.search(self.head) or concludes) and not _TRYING.search(self.head)


def _is_rejected(part: str) -> bool:
    part = _HARMLESS_DENIAL.sub("", part)
    return any(words.search(part) for words in (NEGATED, _REJECTING, SUPPOSING)) or not set(part).isdisjoint("✗✘❌")


class RouteReader(Reader[Found]):
    """Paths between the two nodes in the question, all or only the ``shortest``; or ``closed`` ones through its one."""

    def __init__(self, vocabulary: Vocabulary, question: str, closed: bool = False, shortest: bool = False) -> None:
        self.vocabulary, self.question, self.closed, self.shortest = vocabulary, question, closed, shortest

    @cached_property
    def asked(self) -> set[str]:
        return self.vocabulary.found_in(self.question)

    def exact(self, reply: str) -> Found | None:
        if reply in ("No", "Yes"):
            return [] if reply == "No" else "yes"
        try:
            paths = read_paths(reply) if reply.startswith("Yes. [[") else []
            is_known = all(map(self.vocabulary.knows, {name for path in paths for name in path}))
            return distinct(paths) if paths and is_known and write_paths(paths) == reply else None
        except (ValueError, TypeError, RecursionError):
            return None

    def prepare(self, text: str) -> str:
        text = self.vocabulary.prepare(text)
        text = re.sub(rf"(?i)\b(?:node|vertex) (?={TOKEN})|[\"'](?={TOKEN})|(?<={TOKEN})[\"']", "", text)
        text = re.sub(rf"(?<={TOKEN}); (?={TOKEN})|(?<=\]); (?=\[)", " and ", text)
        return re.sub(r"(?<=[\[,])\n|\n(?=\])", " ", text)  # a list over several lines is one line

    def openings(self) -> Sequence[Rule[Found]]:
        return self.leading_no, self.leading_list

    def statements(self) -> Sequence[Rule[Found]]:
        return self.concluding_no, self.stated_paths, self.stated_no, self.stated_yes

    def from_fields(self, fields: Sequence[Field]) -> Found | None:
        """Paths under "answer", "paths" or the like, and else a verdict under such a key."""
        fitting = [field for field in fields if field.is_the_answer or _KEY_OF_ROUTES.search(field.key)]
        fitting = [field for field in fitting if self.shortest and "shortest" in field.key] or fitting
        values = [field.value for field in fitting if not _KEY_OF_SOMETHING_ELSE.search(field.key)]
        answers = [[] if value == "null" else self.declared(value) for value in values]
        listed = [answer for answer in answers if isinstance(answer, list) and answer]
        if any(answer != listed[0] for answer in listed):
            raise Undecided
        if listed or "yes" in answers:
            return listed[0] if listed else "yes"
        return [] if [] in answers else None

    def read(self, reply: str, cut_off: bool = False) -> Reading[Found] | None:
        """A declared bare Yes is no whole answer, and "The path is E3 -> E4, so the answer is yes" has its path."""
        reading = super().read(reply, cut_off)
        if reading is None or reading.answer != "yes" or reading.rule not in ("declaration", "JSON field"):
            return reading
        with suppress(Undecided):
            return (
                None if cut_off else Reading(self.stated_paths(self.prepare(reply[-LONGEST:])) or "yes", reading.rule)
            )
        return None

    def leading_no(self, text: str) -> Found | None:
        """As in "No.", unless the reply goes on to give a path."""
        if re.match(r"\W{0,9}(?:yes|no) ?(?:or|/) ?(?:yes|no)\b", text, re.I):
            raise Undecided
        if not _NO.match(text) and not re.fullmatch(r"\[ ?(?:\[ ?\])? ?\]\.?", text):
            return None
        gives_a_path = any(offer.is_announced or " but " in offer.head for offer in self._offers(text))
        if gives_a_path or any(map(self._affirms, self._said(text)[1:])):
            raise Undecided
        return []

    def leading_list(self, text: str) -> Found | None:
        """As in "Yes. [[E1, E2], [E1, E3, E2]]", or the lists alone. Every path in it counts, wherever it leads."""
        match = _LEADING_LIST.match(text)
        return (distinct(walks_in(match[1], self.vocabulary)) or None) if match else None

    def _answers_the_question(self, walk: Walk) -> bool:
        if self.closed:
            return self.asked <= set(walk) and len(walk) > 2
        return len(self.asked) != 2 or {walk[0], walk[-1]} == self.asked

    def _standing(self, sentence: str) -> list[str]:
        """The parts of a sentence that it does not reject. In "..., so that fails", the walk comes before the "so"."""
        parts = []
        for part in re.split(r" but (?!(?:it|that|this|they)\b)", sentence):
            conclusion = part.rpartition(", so " if " but " not in part else " but ")[2]
            parts.append(conclusion if _is_rejected(part) else part)
        return [part for part in parts if not _is_rejected(part)]

    def _offers(self, text: str) -> Iterator[Offer]:
        """In working, only a walk between the question's nodes is an offer. The rest are edges and false starts."""
        for head, *items in statements(text):
            if head.lower().startswith("if ") or (items and _is_rejected(head.rpartition(" but ")[2])):
                continue
            kept = [*self._standing(head), *(item for item in items if not _is_rejected(item))]
            offer = Offer([walk for part in kept for walk in walks_in(part, self.vocabulary)], head)
            fitting = list(filter(self._answers_the_question, offer.walks))
            # What is announced as the answer counts even if it leads somewhere else.
            is_nested = any(re.search(r"\[ ?\[", part) for part in kept)
            is_alone = not items and len(offer.walks) == 1 and (len(offer.walks[0]) > 2 or "[" in head)
            is_alone = is_alone and not (self.asked and self.asked.isdisjoint(offer.walks[0]))
            is_alone = is_alone and set(self.vocabulary.names(head)) <= self.asked.union(*offer.walks)
            if walks := offer.walks if offer.is_announced and (is_nested or is_alone) else fitting:
                yield Offer(distinct(walks), head)

    def stated_paths(self, text: str) -> Found | None:
        """As in "The shortest path is E1 -> E2 -> E4": what is announced last, or else all that the reply finds."""
        offers = list(self._offers(text))
        if not offers:
            return None
        if any(_NO.match(sentence) and self._denies(sentence) for sentence in self._said(text)[-3:]):
            raise Undecided
        walks = distinct([walk for offer in offers for walk in offer.walks])
        announced = [offer for offer in offers if offer.is_announced]
        some_are_too_long = self.shortest and len(set(map(len, walks))) > 1
        adds_more = len(offers) > 1 and _ADDING.search(offers[-1].head) and not some_are_too_long
        if announced and not adds_more:
            return announced[-1].walks
        weighs_them = "short" in text.lower() or _TRYING.search(text) or len(offers) > 1
        if (some_are_too_long and weighs_them) or (len(offers) > 1 and not adds_more and _REJECTING.search(text)):
            raise Undecided  # they are candidates, and none is picked
        return walks

    @staticmethod
    def _said(text: str) -> list[str]:
        return [parts[0] for parts in statements(text)]

    def _denies(self, sentence: str) -> bool:
        ending = CONCLUDING.split(sentence)[-1]
        denies_the_question = _NO_ROUTE.search(ending) and set(self.vocabulary.names(ending)) <= self.asked
        is_firm = not SUPPOSING.search(sentence) and not _NARROWING.search(ending)
        return bool(_NO.match(ending) or denies_the_question) and is_firm

    def _affirms(self, sentence: str) -> bool:
        is_a_heading = sentence.startswith("|")  # of a table
        is_firm = not (SUPPOSING.search(sentence) or NEGATED.search(sentence) or is_a_heading)
        ends = self.vocabulary.names(sentence)[:2]
        return bool(_A_ROUTE.search(sentence)) and is_firm and set(ends) <= self.asked and len(set(ends)) != 1

    def concluding_no(self, text: str) -> Found | None:
        """As in "..., so there is no path.", as the last thing said."""
        if not any(map(self._denies, self._said(text)[-1:])):
            return None
        if _YES.match(text):
            raise Undecided
        return []

    def stated_no(self, text: str) -> Found | None:
        """As in "There is no path from E3 to E4.", as the first thing said, or as the conclusion."""
        said = self._said(text)
        concluding = [sentence for sentence in said if CONCLUDING.search(sentence) or sentence.startswith("No, ")]
        return [] if any(map(self._denies, said[:1] + concluding[-1:])) and not _YES.match(text) else None

    def stated_yes(self, text: str) -> Found | None:
        """As in "Yes." or "There is a path from E3 to E4.", with no path given."""
        said = self._said(text)
        if not any(map(_YES.match, said[:1] + said[-1:])) and not any(map(self._affirms, said)):
            return None
        if set(self.vocabulary.names(text)) - self.asked:
            raise Undecided  # it may give a path in words that were not understood
        return "yes"
