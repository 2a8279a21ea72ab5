"""Reading No, Yes, and lists of nodes to walk along: paths and cycles."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Literal

from ...core import Row
from ...core.answer import Reading
from ...core.lists import read_paths, write_paths
from .json_fields import Field
from .prose import ADDING, CONCLUDING, CUT, HYPOTHETICAL, NEGATED, cue, main_sentences, sentences
from .reader import LONGEST, OWN_LINE, Reader, Rules, Undecided, agreed
from .route_candidates import REJECTING, TRYING, RouteCandidate, RouteFinder, Walk, distinct, is_rejected, walks_in
from .vocabulary import BARE_LIST, QUOTE_BY_A_NAME, TOKEN

RouteAnswer = list[Walk] | Literal["yes"]  # ``[]`` is No, and ``"yes"`` a Yes that lists nothing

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

_BACKWARDS = re.compile(rf"(?<![→>←-])(?<![→>←-] ){TOKEN}(?: ?(?:←|<--?) ?{TOKEN})++(?! ?[→-])")

_KEY_OF_ROUTES = re.compile(r"path|route|cycle|exist|reach|connected")
_KEY_OF_SOMETHING_ELSE = cue("length, other, longer, num, number, count, no, direct")


class RouteReader(Reader[RouteAnswer]):
    """Paths between the two nodes in the question, all or only the ``shortest``; or ``closed`` ones through its one."""

    lists_names = True
    form = rf"no|yes|(?:yes[.,:]?\s*)?{BARE_LIST}"

    def __init__(self, row: Row, closed: bool = False, shortest: bool = False) -> None:
        super().__init__(row)
        self.closed, self.shortest = closed, shortest

    def _candidates(self, text: str) -> list[RouteCandidate]:
        return list(RouteFinder(self.vocabulary, self.asked, self.closed).candidates(text))

    def exact(self, reply: str) -> RouteAnswer | None:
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
        text = re.sub(rf"(?i)\b(?:node|vertex) (?={TOKEN})|{QUOTE_BY_A_NAME}", "", text)
        text = re.sub(rf"(?<={TOKEN}); (?={TOKEN})|(?<=\]); (?=\[)", " and ", text)
        text = re.sub(r"(?<=[\[,])\n|\n(?=\])", " ", text)  # a list over several lines is one line
        return _BACKWARDS.sub(lambda chain: " → ".join(re.findall(TOKEN, chain[0])[::-1]), text)

    def accounts_for(self, answer: RouteAnswer, text: str) -> bool:
        """Read from its end, the text must come to this answer before anything that could change it."""
        findings = (self._bears_out(sentence, answer) for sentence in reversed(sentences(text)))
        return next((finding for finding in findings if finding is not None), True)

    def _bears_out(self, sentence: str, answer: RouteAnswer) -> bool | None:
        """True if a sentence gives this answer, False if it could change it, and None if it does neither."""
        offered = [walk for candidate in self._candidates(sentence) for walk in candidate.walks]
        names, rejects = self.vocabulary.names(sentence), is_rejected(sentence)
        if self._denies(sentence):
            return answer == []
        if answer == "yes" or not answer:
            may_link_the_ends = len(self.asked) == 2 and self.asked < set(names) and not rejects
            says_yes = offered or may_link_the_ends or _YES.match(sentence) or self._affirms(sentence)
            return answer == "yes" if says_yes else None
        if offered:
            return offered[-1] in answer
        if rejects:  # harmless, unless it opens with a step of the answer
            return False if any(set(names[:2]) == set(step) for walk in answer for step in pairwise(walk)) else None
        if any(walk in answer for walk in walks_in(sentence, self.vocabulary)):
            return True
        singles_one_out = len(answer) > 1 and len(names) == 1 and names[0] not in self.asked
        return False if singles_one_out or set(names).difference(self.asked, *answer) else None

    def from_fields(self, fields: Sequence[Field]) -> RouteAnswer | None:
        """Paths under "answer", "paths" or the like, and else a verdict under such a key."""
        fitting = [field for field in fields if field.is_the_answer or _KEY_OF_ROUTES.search(field.key)]
        fitting = [field for field in fitting if self.shortest and "shortest" in field.key] or fitting
        values = [field.value for field in fitting if not _KEY_OF_SOMETHING_ELSE.search(field.key)]
        answers = [[] if value == "null" else self.declared(value) for value in values]
        listed = [answer for answer in answers if isinstance(answer, list) and answer]
        if listed or "yes" in answers:
            return agreed(listed) if listed else "yes"
        return [] if [] in answers else None

    def read(self, reply: str, cut_off: bool = False) -> Reading[RouteAnswer] | None:
        """A declared bare Yes is no whole answer, and "The path is E3 -> E4, so the answer is yes" has its path."""
        reading = super().read(reply, cut_off)
        if reading is None or reading.answer != "yes" or reading.rule not in ("declaration", "JSON field", OWN_LINE):
            return reading
        if not cut_off:
            with suppress(Undecided):
                paths = self.stated_paths(self.prepare(reply[-LONGEST:]))
                return Reading(paths, reading.rule, from_prose=True) if paths else reading
        return None

    def leading_no(self, text: str) -> RouteAnswer | None:
        """An opening No.

        >>> read("paths", "No. The only arrow from E3 ends at E5.", "Is there a path from E3 to E4?")
        []
        """
        if re.match(r"\W{0,9}(?:yes|no) ?(?:or|/) ?(?:yes|no)\b|no, yes\b|yes\b.*, no$", text, re.I):
            raise Undecided
        says_no = _NO.match(text) or re.fullmatch(r"\[ ?(?:\[ ?\])? ?\]\.?", text)
        if says_no and any(map(self._affirms, main_sentences(text)[1:])):
            raise Undecided
        return [] if says_no else None

    def leading_list(self, text: str) -> RouteAnswer | None:
        """An opening list of paths, with or without a Yes. Every path in it counts, wherever it leads.

        >>> read("paths", "Yes: [E1, E2] and [E1, E3, E2]")
        [['E1', 'E2'], ['E1', 'E3', 'E2']]
        """
        match = _LEADING_LIST.match(text)
        walks = walks_in(match[1], self.vocabulary) if match else []
        return distinct(walks_in(match[1], self.vocabulary, invented=True)) if match and walks else None

    def stated_paths(self, text: str) -> RouteAnswer | None:
        """The paths that are announced last, or else all that the reply finds.

        >>> read("paths", "E1 -> E3 stops. The path is E1 -> E2 -> E4.", "Is there a path between E1 and E4?")
        [['E1', 'E2', 'E4']]
        """
        candidates = self._candidates(text)
        if not candidates:
            return None
        walks = distinct([walk for candidate in candidates for walk in candidate.walks])
        announced = [candidate for candidate in candidates if candidate.is_announced]
        are_several = len(candidates) > 1
        some_are_too_long = self.shortest and len(set(map(len, walks))) > 1
        last_adds_to_them = are_several and ADDING.search(candidates[-1].sentence) and not some_are_too_long
        if announced and not last_adds_to_them:
            return announced[-1].walks
        compares_lengths = some_are_too_long and (are_several or "short" in text.lower() or TRYING.search(text))
        rejects_some = are_several and not last_adds_to_them and REJECTING.search(text)
        if compares_lengths or rejects_some:
            raise Undecided  # the reply weighs them, and picks none
        return walks

    def _denies(self, sentence: str) -> bool:
        """Whether a sentence says firmly that there is no route between the question's nodes."""
        ending = CONCLUDING.split(sentence)[-1]
        denies_the_question = _NO_ROUTE.search(ending) and set(self.vocabulary.names(ending)) <= self.asked
        is_firm = not HYPOTHETICAL.search(sentence) and not _NARROWING.search(ending)
        return bool(_NO.match(ending) or denies_the_question) and is_firm

    def _affirms(self, sentence: str) -> bool:
        """Whether a sentence says firmly that there is a route between the question's nodes."""
        is_a_heading = sentence.startswith("|")  # of a table
        is_firm = not (HYPOTHETICAL.search(sentence) or NEGATED.search(sentence) or is_a_heading)
        ends = self.vocabulary.names(sentence)[:2]
        return bool(_A_ROUTE.search(sentence)) and is_firm and set(ends) <= self.asked and len(set(ends)) != 1

    def stated_no(self, text: str) -> RouteAnswer | None:
        """No, if the last thing said of a route is that there is none.

        >>> read("paths", "There is no path from E3 to E4. I checked twice.", "Is there a path from E3 to E4?")
        []
        """
        denies = any(map(self._denies, main_sentences(text))) and self.accounts_for([], text)
        return [] if denies and not _YES.match(text) else None

    def stated_yes(self, text: str) -> RouteAnswer | None:
        """A Yes with no path given.

        >>> read("paths", "There is a path from E3 to E4.", "Is there a path from E3 to E4?")
        'yes'
        """
        said = main_sentences(text)
        if not any(map(_YES.match, said[:1] + said[-1:])) and not any(map(self._affirms, said)):
            return None
        if set(self.vocabulary.names(text)) - self.asked:
            raise Undecided  # it may give a path in words that were not understood
        return "yes"

    opening_rules: Rules[RouteAnswer] = (leading_no, leading_list)
    statement_rules: Rules[RouteAnswer] = (stated_no, stated_paths, stated_yes)
