"""The steps by which every reply is read, once its reasoning is dropped.

1. A reply that is exactly a gold answer's form is taken at its word.
2. Else the last declaration: ``Answer:``, a tag, a box or a JSON field.
3. Else an answer that the reply starts with.
4. Else what it states about the thing that was asked. A reply that was cut off never gets this far.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Generic, TypeVar

from ...core import AnswerType, Row
from ...core.answer import Reading
from ...core.score import Answer
from .declarations import Declaration, declarations
from .fields import Field, last_object
from .prose import CUT, REFUSAL, SECOND_THOUGHTS, finished_opening, is_unfinished, plain, sentences

T = TypeVar("T", bound=Answer)
Rule = Callable[[str], T | None]  # its function's name is what ``Score.rule`` gives

LONGEST = 30_000  # characters read from each end of a reply


class Undecided(Exception):
    """Raised by a rule that finds a hedge or a conflict: the reply gives no answer, and no later rule may find one."""


def _first(rules: Sequence[Rule[T]], text: str) -> Reading[T] | None:
    for rule in rules:
        if (answer := rule(text)) is not None:
            return Reading(answer, rule.__name__.replace("_", " "))
    return None


class Reader(Generic[T]):
    """The rules of one answer type, for one row. Each is given prepared text, and gives an answer or None."""

    def exact(self, reply: str) -> T | None:
        """Step 1, on the text as it was written."""
        return None

    def prepare(self, text: str) -> str:
        return plain(text)

    def openings(self) -> Sequence[Rule[T]]:
        """Step 3. These must not accept an answer that runs into ``CUT``."""
        return ()

    def statements(self) -> Sequence[Rule[T]]:
        """Step 4."""
        return ()

    def fits(self, field: Field) -> bool:
        """Whether a JSON field could hold the answer, though it is not called that."""
        return False

    def from_fields(self, fields: Sequence[Field]) -> T | None:
        """The answer in a JSON object: under a key such as "answer", or else under those that fit, if they agree."""
        named = [field for field in fields if field.is_the_answer]
        for chosen in (named, list(filter(self.fits, fields))):
            answers = [answer for field in chosen if (answer := self.declared(field.value)) is not None]
            if any(answer != answers[0] for answer in answers):
                raise Undecided
            if answers:
                return answers[0]
        return None

    def declared(self, text: str) -> T | None:
        """The answer in what follows a marker."""
        if (answer := self.exact(text)) is not None:
            return answer
        text = self.prepare(text)
        found = _first(self.openings(), text)
        if not found and CUT in text:  # only whole lines are safe
            first_line, is_whole, _ = text.partition("\n")
            return self._stated(first_line) if is_whole else None
        return found.answer if found else self._stated(text)

    def _stated(self, text: str) -> T | None:
        found = self._statement(text)
        return found.answer if found else None

    def _statement(self, text: str) -> Reading[T] | None:
        """What the text states. After "wait" or the like, only what follows counts, if that states anything."""
        text = finished_opening(text) if is_unfinished(text) else text
        said = sentences(text)
        if not said or REFUSAL.search(said[0]) or REFUSAL.search(said[-1]):
            return None
        corrections = list(SECOND_THOUGHTS.finditer(text))
        revised = _first(self.statements(), text[corrections[-1].start() :]) if corrections else None
        return revised or _first(self.statements(), text)

    def _unless_taken_back(self, reading: Reading[T], rest: str) -> Reading[T]:
        """An answer stands unless what follows it has second thoughts, and states another."""
        if correction := SECOND_THOUGHTS.search(rest):
            revised = self._stated(self.prepare(rest[correction.start() :]))
            if revised is not None and revised != reading.answer:
                raise Undecided
        return reading

    def _by_declaration(self, reply: str, candidates: Sequence[Declaration]) -> Reading[T] | None:
        for declaration in candidates:
            if not declaration.firm and CUT in reply and declaration.start > len("The final "):
                continue  # it may be a step of unfinished working
            if (answer := self.declared(declaration.text)) is not None:
                return self._unless_taken_back(Reading(answer, "declaration"), reply[declaration.end :])
            if (declaration.firm and declaration.text) or REFUSAL.search(declaration.text):
                raise Undecided  # "Answer: 11 or 12" must not fall back to the working
        return None

    def _read(self, reply: str) -> Reading[T] | None:
        if json := last_object(reply):
            after = reply[json.end :]
            if found := self._by_declaration(after, list(declarations(after))):
                return found
            if (answer := self.from_fields(json.fields)) is not None:
                return self._unless_taken_back(Reading(answer, "JSON field"), after)
            reply = reply[: json.start] + after
        if found := self._by_declaration(reply, list(declarations(reply))):
            return found
        text = self.prepare(reply)
        if found := _first(self.openings(), text):
            return self._unless_taken_back(found, reply)
        return None if CUT in reply else self._statement(text)

    def read(self, reply: str, cut_off: bool = False) -> Reading[T] | None:
        if not cut_off and (answer := self.exact(reply)) is not None:
            return Reading(answer, "bare answer")
        if len(reply) > 2 * LONGEST:
            reply = f"{reply[:LONGEST]}\n\n{reply[-LONGEST:]}"
        with suppress(Undecided):
            return self._read(reply.replace(CUT, "") + (CUT if cut_off else ""))
        return None


class ReadByRules(AnswerType[T]):
    """An answer type whose replies are read in these steps."""

    @abstractmethod
    def reader(self, row: Row) -> Reader[T]: ...

    def read(self, reply: str, row: Row, cut_off: bool = False) -> Reading[T] | None:
        return self.reader(row).read(reply, cut_off)
