"""What an answer type must say: how a reply is read, how it is graded, and what it can be had for blind."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from . import reasons
from .metric import ACCURACY, Metric
from .row import Row
from .score import Answer, Score

T = TypeVar("T", bound=Answer)


class Grade(NamedTuple):
    """``Score.value`` and ``Score.parts``."""

    value: float
    parts: Mapping[str, float] = MappingProxyType({})


class Reading(NamedTuple, Generic[T]):
    """``Score.parsed``, ``Score.rule`` and ``Score.from_prose``."""

    answer: T
    rule: str
    from_prose: bool = False


class AnswerType(ABC, Generic[T]):
    """One form of answer. A subclass is all that a new form needs; a task that uses it makes it known.

    Attributes:
        name: The value of the ``answer_type`` column.
        metrics: What a task of this type reports, the primary metric first.
        chance: The score of a blind guess, if there are just two labels. Otherwise it is measured.
        blind_limit: The most that one fixed reply may score in a sound build.
        label_limit: The most rows that may have one ``label``, if that is only part of an answer.
        graded_by_gold_alone: Whether rows with one gold answer give any reply one score, whatever their graphs.
    """

    name: ClassVar[str]
    metrics: ClassVar[tuple[Metric, ...]] = (ACCURACY,)
    chance: ClassVar[float | None] = None
    blind_limit: ClassVar[float] = 0.5
    label_limit: ClassVar[float | None] = None
    graded_by_gold_alone: ClassVar[bool] = False

    @abstractmethod
    def gold(self, row: Row) -> T:
        """The row's own answer, read exactly."""

    @abstractmethod
    def read(self, reply: str, row: Row, cut_off: bool = False) -> Reading[T] | None:
        """What a reply, without its reasoning, answers. If it was cut off, only a whole answer counts.

        This may look at the row's question and graph, but never at its answer.
        """

    def shield(self, reply: str, row: Row) -> str:
        """The reply with its data disguised, so that none is taken for a speaker or a heading. ``read`` undoes this."""
        return reply

    def is_plain(self, reply: str) -> bool:
        """Whether a reply scores the same for all rows with one gold answer, so that it need be read only once."""
        return False

    def grade(self, parsed: T | None, gold: T, row: Row) -> Grade:
        """How good an answer is. ``parsed`` is None if the reply gave none."""
        return Grade(float(parsed == gold))

    def reward(self, score: Score) -> float:
        """What a reply earns in reinforcement learning."""
        return score.value

    def explain(self, parsed: T, gold: T, row: Row) -> str:
        """Why an answer that scored under 1 is wrong."""
        return reasons.OTHER

    def describe(self, parsed: T) -> object:
        """An answer as a failure card shows it."""
        return parsed

    def differences(self, parsed: T, gold: T, row: Row) -> Mapping[str, Sequence[str]]:
        """How a long answer differs from the gold, under headings. A failure card shows these in place of the two."""
        return {}

    def label(self, answer: str) -> str:
        """The part of a gold answer that a blind reply might repeat."""
        return answer

    def fixed_replies(self, answers: Sequence[str]) -> list[str]:
        """Candidates for the best one reply to rows with these gold answers: in their form, the likeliest first."""
        return [answer for answer, _ in Counter(answers).most_common(5)]

    def everything(self, row: Row) -> T | None:
        """The answer that lists all that could be right, if that earns credit and needs only the picture's names."""
        return None

    def without_task(self) -> Self:
        """This type as it reads a row that does not say which task it is from."""
        return self

    def score(self, reading: Reading[T] | None, row: Row, failed: bool = False, cut_off: bool = False) -> Score:
        parsed, rule, from_prose = reading or (None, None, False)
        gold = self.gold(row)
        value, parts = self.grade(parsed, gold, row)
        return Score(value, parsed, failed, gold, dict(parts), cut_off, rule, from_prose=from_prose)


AnyAnswerType = AnswerType[Any]
