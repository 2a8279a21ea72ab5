"""The steps by which every reply is read, once its reasoning is dropped.

1. A reply that has exactly a gold answer's form is taken at its word.
2. Else the last declaration: ``Answer:``, a tag, a box or a JSON field.
3. Else an answer that the reply starts with: the reader's ``opening_rules``.
4. Else an answer on a line of its own, or what the reply states about the thing that was asked: the reader's
   ``statement_rules``. A reply that was cut off never gets this far.

Whatever is read must then account for the whole reply: see ``Reader.accounts_for``. If a later name, number or verdict
could change it, a last answer on a line of its own is taken instead, or else the reply is left unread.

A rule is a method that takes prepared text. It returns an answer, returns None to leave the text to the next rule, or
raises ``Undecided``. Its name is what ``Score.rule`` reports.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, Generic, TypeVar

from ...core import AnswerType, Row
from ...core.answer import Reading
from ...core.score import Answer
from . import prose
from .declarations import Boxes, Declaration, boxes_ending_with, declarations, is_an_alternative, is_beside_an_or
from .json_fields import Field, JsonObject, last_object
from .lone_lines import lone_lines
from .prose import CUT, REFUSAL, SECOND_THOUGHTS, plain, sentences
from .vocabulary import BARE_LIST, TOKEN, Vocabulary, node_names

T = TypeVar("T", bound=Answer)
A = TypeVar("A")
Rules = Sequence[Callable[[Any, str], T | None]]
Parts = dict[str, Any]  # an answer of several parts, any of which may be None

LONGEST = 30_000  # characters read from each end of a reply
OWN_LINE = "own line"
_FIRST_BREAK = re.compile(r"\n|(?<=[.!\]]) (?=\w)")


class Undecided(Exception):
    """Raised by a rule that finds a hedge or a conflict: the reply gives no answer, and no later rule may find one."""


def unless_undecided(read: Callable[[], T | None]) -> T | None:
    """What ``read`` returns, or None for a hedge. A hedge about one part of a record leaves the others standing."""
    with suppress(Undecided):
        return read()
    return None


def record(**parts: object) -> Parts | None:
    """An answer of these parts, unless all of them are missing."""
    return parts if any(value is not None for value in parts.values()) else None


def _is_part_of(part: object, whole: object) -> bool:
    if isinstance(part, dict) and isinstance(whole, dict):
        return all(value is None or _is_part_of(value, whole[name]) for name, value in part.items())
    if isinstance(part, list) and isinstance(whole, list):
        return all(item in whole for item in part)
    return part == whole


class Reader(Generic[T]):
    """The rules of one answer type, for one row. A subclass defines its rules, and ends by listing them in order."""

    opening_rules: Rules[T] = ()  # these must not accept an answer that runs into CUT
    statement_rules: Rules[T] = ()
    lists_names = False  # whether an answer has names in square brackets
    form = BARE_LIST  # a pattern for an answer in the asked form, with names as tokens

    def __init__(self, row: Row, vocabulary: Vocabulary | None = None) -> None:
        self.row, self.question = row, row.get("question") or ""
        if vocabulary:
            self.vocabulary = vocabulary

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The names that the reply may use: by default, those of the row's nodes."""
        return node_names(self.row)

    @cached_property
    def asked(self) -> set[str]:
        """The names in the question."""
        return self.vocabulary.found_in(self.question)

    def exact(self, reply: str) -> T | None:
        """The answer, if the reply as it was written has exactly a gold answer's form."""
        return None

    def is_bare(self, text: str) -> bool:
        """Whether the text is an answer in the asked form and nothing else, but for markup and a full stop."""
        encoded = self.vocabulary.prepare(text) if self.lists_names else plain(text)
        return self.exact(text) is not None or bool(re.fullmatch(self.form, encoded.removesuffix("."), re.I))

    def prepare(self, text: str) -> str:
        """The text as the rules see it."""
        return plain(text)

    def accounts_for(self, answer: T, text: str) -> bool:
        """Whether nothing in the prepared text, after it last gives this answer, could change the answer.

        By default, what follows an opening answer must only repeat some of it. An answer that was gathered from the
        whole text must be given again after any "wait" or the like.
        """
        stated = self._first(self.statement_rules, text)
        if stated and stated.answer == answer and not self._first(self.opening_rules, text):
            revised = self._first(self.statement_rules, "".join(SECOND_THOUGHTS.split(text)[1:][-1:]))
            return revised is None or revised.answer == answer
        later = self._first(self.statement_rules, "".join(_FIRST_BREAK.split(text, maxsplit=1)[1:]))
        return later is None or _is_part_of(later.answer, answer)

    def may_hold_the_answer(self, field: Field) -> bool:
        """Whether a JSON field could hold the answer, though its key is not "answer" or the like."""
        return False

    def from_fields(self, fields: Sequence[Field]) -> T | None:
        """The answer in a JSON object: under a key such as "answer", or else under other fitting keys that agree."""
        named = [field for field in fields if field.is_the_answer]
        for chosen in (named, filter(self.may_hold_the_answer, fields)):
            answers = [answer for field in chosen if (answer := self.declared(field.value)) is not None]
            if answers:
                return agreed(answers)
        return None

    def read(self, reply: str, cut_off: bool = False) -> Reading[T] | None:
        if self.lists_names:
            self.vocabulary = self.vocabulary.or_listed_in(reply[-LONGEST:], self.question)
        if not cut_off and (answer := self.exact(reply)) is not None:
            return Reading(answer, "bare answer")
        if len(reply) > 2 * LONGEST:
            reply = f"{reply[:LONGEST]}\n\n{reply[-LONGEST:]}"
        reply = reply.replace(CUT, "") + (CUT if cut_off else "")
        with suppress(Undecided):
            if json := last_object(reply):
                if is_beside_an_or(reply, json.start, json.end):
                    return None
                if found := self._by_json(json, reply[json.end :]):
                    return found
                reply = reply[: json.start] + reply[json.end :]
            if found := self._by_declaration(reply):
                return found
            if found := self._by_rules(reply):
                return found._replace(from_prose=bool(json) or not self.is_bare(reply.removesuffix(CUT)))
        return None

    def _by_json(self, json: JsonObject, rest: str) -> Reading[T] | None:
        """The answer in a JSON object, unless the rest of the reply declares one.

        >>> read("count", '{"reasoning": "I see 3 rows", "node_count": 12}')
        12
        """
        if found := self._by_declaration(rest):
            return found
        answer = self.from_fields(json.fields)
        if answer is None:
            return None
        bare_fields = [field for field in json.fields if self.is_bare(field.value) or self._is_data(field.value)]
        reading = Reading(answer, "JSON field", from_prose=self.from_fields(bare_fields) != answer)
        said = "".join(field.value for field in json.fields if field.is_the_answer and field not in bare_fields)
        return self._accounted_for(reading, f"{self.prepare(said)}\n{self.prepare(rest)}")

    def _is_data(self, value: str) -> bool:
        """Whether a JSON value, which may be only one part of an answer, is no sentence."""
        return bool(re.fullmatch(rf"\d+|true|false|null|{BARE_LIST}", self.vocabulary.prepare(value)))

    def _by_declaration(self, reply: str) -> Reading[T] | None:
        """The last declaration that holds an answer.

        >>> read("count", "I see 3 rows of 4. Answer: 12")
        12
        >>> read("count", "There are 11 nodes. Answer: 11 or 12") is None
        True
        """
        for declaration in declarations(reply):
            if not declaration.is_firm and CUT in reply and declaration.start > len("The final "):
                continue  # it may be a step of unfinished working
            boxes = boxes_ending_with(reply, declaration)
            if (answer := self._in_boxes(boxes)) is not None:
                if self._is_hedged(answer, declaration, reply):
                    raise Undecided
                reading = Reading(answer, "declaration", from_prose=not self._holds_it_bare(declaration, answer))
                its_line, _, lines_below = reply[declaration.stop :].partition("\n")
                said = boxes.unboxed if len(set(boxes.texts)) > 1 else declaration.text + its_line
                return self._accounted_for(reading, self.prepare(f"{said}\n{lines_below}"))
            if (declaration.is_firm and declaration.text) or REFUSAL.search(declaration.text):
                raise Undecided  # the working must not stand in for an answer that could not be read
        return None

    def _holds_it_bare(self, declaration: Declaration, answer: T) -> bool:
        """Whether a label, a tag or a box has the whole answer in the asked form, as its text or its first line."""
        texts = (declaration.text, declaration.text.partition("\n")[0])
        return declaration.is_firm and any(self.is_bare(text) and self.declared(text) == answer for text in texts)

    def _in_boxes(self, boxes: Boxes) -> T | None:
        r"""The answer in a declaration. Boxes that differ are the items of one answer, or mere stress in a sentence.

        >>> read("nodes", r"\boxed{E1}, \boxed{E7}"), read("count", r"\boxed{11}, \boxed{12}")
        (['E1', 'E7'], None)
        >>> read("count", r"It has \boxed{9} nodes and \boxed{14} edges.", "How many nodes does this graph have?")
        9
        """
        if len(set(boxes.texts)) == 1:
            return self.declared(boxes.texts[0])
        with suppress(Undecided):
            is_prose = not boxes.are_wordless and CUT not in boxes.unboxed
            if is_prose and (found := self._by_statement(self.prepare(boxes.unboxed))):
                return found.answer
        answers = [self.declared(text) for text in set(boxes.texts)]
        items = [str(item) for answer in answers if isinstance(answer, list) for item in answer]
        if len(set(items)) < len(items):  # lists that overlap are rivals
            return agreed(answers)
        joined = ", ".join(boxes.texts)
        if boxes.are_items and (answer := self.declared(joined)) is not None:
            return answer if self.accounts_for(answer, self.prepare(joined)) else None
        is_in_a_later_sentence = re.search(r"[.!]\s+[A-Z]", boxes.gaps[-1])
        return self.declared(boxes.texts[-1]) if is_in_a_later_sentence else None

    def _is_hedged(self, answer: T, declaration: Declaration, reply: str) -> bool:
        r"""Whether a declaration is only one of several options, or is cut off where another was to follow.

        >>> read("count", r"I get \boxed{11}, but it could be \boxed{12}.") is None
        True
        """
        others = (unless_undecided(partial(self.declared, other.text)) for other in declarations(reply))
        has_a_rival = is_an_alternative(reply, declaration) and any(other not in (None, answer) for other in others)
        more_were_coming = re.fullmatch(rf"\$?(?:,|,? and)[\s$]*(?:\\\w*)?{CUT}", reply[declaration.stop :])
        return has_a_rival or bool(more_were_coming) or is_beside_an_or(reply, declaration.start, declaration.stop)

    def declared(self, text: str) -> T | None:
        """The answer in what follows a marker such as "Answer:", or in a JSON field's value."""
        if (answer := self.exact(text)) is not None:
            return answer
        text = self.prepare(text)
        found = self._first(self.opening_rules, text)
        if not found and CUT not in text:
            found = self._by_statement(text)
        elif not found and "\n" in text:  # of a reply that was cut off, only a whole line is safe
            found = self._by_statement(text.partition("\n")[0])
        return found.answer if found else None

    def _by_rules(self, reply: str) -> Reading[T] | None:
        text = self.prepare(reply)
        found = self._first(self.opening_rules, text) or (None if CUT in reply else self._by_statement(text))
        return found and self._accounted_for(found, text)

    def _by_statement(self, text: str) -> Reading[T] | None:
        """What the text states, unless it opens or ends with a refusal."""
        text = prose.finished_opening(text) if prose.is_unfinished(text) else text
        said = sentences(text)
        if not said or REFUSAL.search(said[0]) or REFUSAL.search(said[-1]):
            return None
        return self._by_own_line(text) or self._first(self.statement_rules, text)

    def _by_own_line(self, text: str) -> Reading[T] | None:
        r"""The last answer that stands alone, if it accounts for what follows it.

        >>> read("count", "I see 3 rows of 4.\n\nTherefore: 12\n\nHave a nice day.")
        12
        """
        for line, rest in lone_lines(text):
            if found := self._first(self.opening_rules, line):
                return Reading(found.answer, OWN_LINE) if self.accounts_for(found.answer, f"{line}\n{rest}") else None
        return None

    def _is_reopened(self, answer: T, text: str) -> bool:
        """Whether a second thought brings up names, which a number or a verdict cannot account for, and stops there.

        >>> read("count", "10. I missed E11 and E12."), read("count", "10. Wait, E9 is a node. So there are 10 nodes.")
        (None, 10)
        """
        before, *thoughts = SECOND_THOUGHTS.split(text)
        if self.lists_names or not thoughts or not self._first(self.opening_rules, before):
            return False
        again = self._by_statement(thoughts[-1])
        has_names = re.search(TOKEN, thoughts[-1]) or self.vocabulary.found_in(thoughts[-1])
        return bool(has_names) and not (again and again.answer == answer)

    def _accounted_for(self, reading: Reading[T], text: str) -> Reading[T]:
        r"""The reading, if it accounts for the text that it came from; else a last answer on a line of its own.

        >>> read("count", "Answer: 11. On reflection, 12.") is None, read("count", "11\n\nLet me check.\n\n12")
        (True, 12)
        """
        if self.accounts_for(reading.answer, text) and not self._is_reopened(reading.answer, text):
            return reading
        may_go_on = CUT in text or (self.lists_names and "[" not in text.rstrip().rpartition("\n")[2])
        last = None if may_go_on else self._by_own_line(text)
        if last is None:
            raise Undecided
        return last._replace(from_prose=True)

    def _first(self, rules: Rules[T], text: str) -> Reading[T] | None:
        for rule in rules:
            if (answer := rule(self, text)) is not None:
                return Reading(answer, rule.__name__.replace("_", " "))
        return None


def agreed(answers: Sequence[A]) -> A:
    """The answer that all of these are."""
    if any(answer != answers[0] for answer in answers):
        raise Undecided
    return answers[0]


class ReadByRules(AnswerType[T]):
    """An answer type whose replies are read in these steps. ``reader`` is a ``Reader`` class, or makes a reader."""

    reader: Callable[[Row], Reader[T]]

    def read(self, reply: str, row: Row, cut_off: bool = False) -> Reading[T] | None:
        return self.reader(row).read(reply, cut_off)
