"""A task: one kind of question, stored as one config and run as one lmms-eval task."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple, Protocol

from .answer import AnyAnswerType
from .graph import Graph
from .metric import Metric
from .row import Row
from .score import Score
from .stored import Stored

Tallies = Mapping[str, Counter[int]]  # histograms, by name

STANDARD = "standard"  # the protocol that uses each task's own metrics


class Ask(NamedTuple):
    """A question before it is worded: its gold answer, and what fills the slots of its form."""

    answer: str
    slots: Mapping[str, object] = {}
    variant: str = ""
    training_only: bool = False  # whether only the split ``train`` has it


class Question(NamedTuple):
    """The columns of a row that are not about its picture."""

    config: str
    question: str
    prompt: str
    answer: str
    variant: str = ""
    identity: str = ""  # what the row's id is made from, if not the prompt
    contradicted: bool = False
    id: str = ""  # the row's id, if it is a copy of one that was built before


class Deferred(Protocol):
    """Questions that can be written only when every graph of the build has been drawn.

    For example, the false claim "This graph has 9 edges" must take its number from the build's true edge counts, or
    an unusual number would give it away.
    """

    @property
    def config(self) -> str: ...

    def tally(self) -> tuple[str, int]:
        """The name of a histogram, and the value to count in it, such as ``("edges", 12)``."""

    def settle(self, tallies: Tallies) -> list[Question]:
        """The finished questions, given the whole build's histograms."""


@dataclass(frozen=True)
class Task:
    """One kind of question.

    Attributes:
        code: Its name within the suite, and the ``task`` column.
        answer: How its replies are read and graded.
        check: The second solver. It gives what is wrong with a stored row, or None, and must share no code with
            whatever computed the answer.
        ask: Chooses its questions about a picture's graph. Each is worded by the entry ``SUITE.CODE.question``.
            Leave it out if the suite's ``make`` writes the questions, as when they are chosen with the picture.
        title: Its name for people. The default is made from ``code``.
        category: The ``category`` column.
        format: ``qa`` for a question, ``fc`` for a claim to check.
        config: The name of its config. The default is ``SUITE_CODE``.
        answer_by_variant: The answer type of any ``variant`` whose type is not ``answer``.
        metrics: What it reports, the primary metric first. The default is the answer type's.
        tallies: Counts to report with the run's counts of rows.
        paired: Whether the rows of one ``graph_id`` have pictures that differ by an edit, to be shown side by side.
        protocols: Other metrics to report under a ``--protocol`` that the suite declares.
        explain: Why a wrong answer is wrong, where the task knows more than its answer type does.
        about: The names that a row asks about, to mark on its picture. The default is any name in its question.
        in_text: Whether the triples alone can answer it, without the picture.
        masks: The texts that each picture shows in place of true names.
        revision: Raised when its rows change, so that its scores no longer compare. It is added to its version.
        baselines: Simulated models whose scores stand beside chance, by name. Each replies to a row, with its geometry.
        invites_reasoning: Whether its own prompt lets the model reason, so that a reply needs more tokens.
        solve: Its answer for any graph, given the nodes in the question. It raises ``ValueError`` if it cannot use the
            graph. With ``Suite.transcription``, it tells a model that sees wrongly from one that reasons wrongly.
        suite: Filled in by the suite.
    """

    code: str
    answer: AnyAnswerType
    check: Callable[[Stored], str | None]
    ask: Callable[[Graph, Random], Iterable[Ask]] | None = None
    title: str = ""
    category: str = ""
    format: str = "qa"
    config: str = ""
    answer_by_variant: Mapping[str, AnyAnswerType] = field(default_factory=dict)
    metrics: tuple[Metric, ...] = ()
    protocols: Mapping[str, tuple[Metric, ...]] = field(default_factory=dict)
    explain: Callable[[Stored, Score], str | None] | None = None
    in_text: bool = True
    masks: tuple[str, ...] = ()
    suite: str = ""
    tallies: tuple[Metric, ...] = ()
    paired: bool = False
    revision: int = 0
    about: Callable[[Stored], Iterable[str]] | None = None
    baselines: Mapping[str, Callable[[Stored], str]] = field(default_factory=dict)
    invites_reasoning: bool = False
    solve: Callable[[Graph, tuple[str, ...]], str] | None = None

    @property
    def eval_task(self) -> str:
        """Its name in lmms-eval."""
        return f"{self.suite}_{self.config.removeprefix(f'{self.suite}_').lower()}"

    @property
    def answer_types(self) -> list[AnyAnswerType]:
        return [self.answer, *self.answer_by_variant.values()]

    @property
    def answer_names(self) -> str:
        """The values of its ``answer_type`` column, as a phrase."""
        return " or ".join(dict.fromkeys(kind.name for kind in self.answer_types))

    def answer_to(self, row: Row) -> AnyAnswerType:
        """The answer type of one of its rows."""
        return self.answer_by_variant.get(row.get("variant") or "", self.answer)

    def metrics_under(self, protocol: str = STANDARD) -> tuple[Metric, ...]:
        return self.protocols.get(protocol) or self.metrics or self.answer.metrics
