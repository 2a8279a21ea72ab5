"""Finding the candidates for a path or a cycle: the walks, or sequences of nodes, that a reply puts forward."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .prose import CONCLUDING, CUT, HYPOTHETICAL, NEGATED, cue, statements
from .vocabulary import TOKEN, Vocabulary

Walk = list[str]

_ARROW = r"(?:[-–—=]{1,3}>?|→|⟶|➔|➝|➡|⇒|↔|<-{1,2}>|>)"
_RELATION = r"[(\[]?(?:via )?R\d{1,6}[)\]]?"
STEP = rf" ?(?:(?:{_ARROW} ?)?{_RELATION} ?)?{_ARROW} ?(?:{_RELATION} ?)?"  # "->", "-R2->", "(R2) ->"
_STEP_IN_WORDS = r",? (?:and )?(?:then |finally )?(?:on )?to "
_WALK = re.compile(
    rf"{TOKEN}(?:{STEP}{TOKEN})++|{TOKEN}(?:{_STEP_IN_WORDS}{TOKEN}){{2,}}+|{TOKEN}(?:, ?{TOKEN})++"
    rf"|[\[(](?P<listed>[^\[\](){CUT}]*+)(?:[\])]|(?P<unclosed>$))"
)
REJECTING = cue(
    r"fails?, invalid, dead.end, longer, detour, wrong, blocked, discard\w*, reject\w*, repeats?, revisits?,"
    "(?:opposite|reverse) direction, other way round"
)
_HARMLESS_DENIAL = re.compile(  # "repeats no node", "no direct edge"
    r"\brepeats? no\b|\b(?:no|not|without)\b[^,.:;]{0,20}\b(?:repeat\w*|direct\w*|other|shorter)\b(?: \w+)?", re.I
)
TRYING = cue(r"possible, potential, candidates?, options?, try\w*, explor\w+, alternatives?, consider\w*, i can see")
_ANNOUNCING = re.compile(  # "The shortest path is", "Paths:", "Yes", or a list of lists alone
    r"\b(?:the|all|only|these)\b[^:]{0,40}?\b(?:(?:path|route|cycle)s?|shortest)\b[^:]{0,80}?(?:\b(?:is|are)\b|:)"
    r"|^\W{0,9}(?:yes\b|shortest:|(?:shortest |correct\w* )?(?:path|cycle)s?(?: \([^()]{0,20}\))?:)|^\[ ?\[",
    re.I,
)


def distinct(walks: list[Walk]) -> list[Walk]:
    return [list(walk) for walk in dict.fromkeys(map(tuple, walks))]


def _joined(ends: list[str]) -> list[Walk]:
    """The walk along edges such as {"from": E1, "to": E2}, if each starts where the last one ended."""
    sources, targets = ends[::2], ends[1::2]
    return [[ends[0], *targets]] if targets and sources[1:] == targets[:-1] else []


def walks_in(text: str, vocabulary: Vocabulary, invented: bool = False) -> list[Walk]:
    """Every list or chain of two or more names. In square brackets, an invented name is part of the walk.

    A list with no known name in it counts only if ``invented`` is set.

    >>> vocabulary = Vocabulary()
    >>> walks_in(vocabulary.prepare("E1 -R2-> E4, or [E1, Foo, E4]"), vocabulary)
    [['E1', 'E4'], ['E1', 'Foo', 'E4']]
    """
    found = []
    for match in _WALK.finditer(text):
        listed = match["listed"]
        if listed is not None and re.search(TOKEN + STEP, listed):
            found += walks_in(listed, vocabulary)  # chains in brackets
        elif listed is not None and "{" in listed:
            found += _joined(vocabulary.names(listed))
        elif match["unclosed"] is None or not found:  # a last path that stops short is no path
            items = vocabulary.items(listed or "") if match[0].startswith("[") else vocabulary.names(match[0])
            names = [name for name in items if vocabulary.knows(name) or not re.fullmatch(r"R\d+", name)]
            if len(names) > 1 and (invented or any(map(vocabulary.knows, names))):
                found.append(names)
    return found


class RouteCandidate(NamedTuple):
    """The walks that one statement puts forward, and the sentence that has or introduces them."""

    walks: list[Walk]
    sentence: str

    @property
    def is_announced(self) -> bool:
        """Whether the walks are given as the answer: "The shortest path is ...", or "So ..."."""
        *working, conclusion = CONCLUDING.split(self.sentence)
        concludes = working and re.search(rf"{TOKEN}|:$", conclusion)
        return bool(_ANNOUNCING.search(self.sentence) or concludes) and not TRYING.search(self.sentence)


def is_rejected(part: str) -> bool:
    part = _HARMLESS_DENIAL.sub("", part)
    return any(words.search(part) for words in (NEGATED, REJECTING, HYPOTHETICAL)) or not set(part).isdisjoint("✗✘❌")


def _unrejected_parts(sentence: str) -> list[str]:
    """The parts of a sentence that it does not reject. In "..., so that fails", the walk comes before the "so"."""
    parts = []
    for part in re.split(r" but (?!(?:it|that|this|they)\b)", sentence):
        conclusion = part.rpartition(", so " if " but " not in part else " but ")[2]
        parts.append(conclusion if is_rejected(part) else part)
    return [part for part in parts if not is_rejected(part)]


class RouteFinder(NamedTuple):
    """Finds the walks between the two nodes that are ``asked`` about, or the ``closed`` ones through the one."""

    vocabulary: Vocabulary
    asked: set[str]
    closed: bool

    def _answers_the_question(self, walk: Walk) -> bool:
        if self.closed:
            return self.asked <= set(walk) and len(walk) > 2
        return len(self.asked) != 2 or {walk[0], walk[-1]} == self.asked

    def candidates(self, text: str) -> Iterator[RouteCandidate]:
        """In working, only a walk between the question's nodes counts. The rest are edges and false starts.

        What is announced as the answer counts even if it leads somewhere else.
        """
        for sentence, items in statements(text):
            if sentence.lower().startswith("if ") or (items and is_rejected(sentence.rpartition(" but ")[2])):
                continue
            parts = [*_unrejected_parts(sentence), *(item for item in items if not is_rejected(item))]
            walks = [walk for part in parts for walk in walks_in(part, self.vocabulary)]
            is_nested = any(re.search(r"\[ ?\[", part) for part in parts)
            if not (is_nested and RouteCandidate(walks, sentence).is_announced):
                walks = list(filter(self._answers_the_question, walks))
            if walks:
                yield RouteCandidate(distinct(walks), sentence)
