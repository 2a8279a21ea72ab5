"""How a suite wants its scores shown. The machinery computes and prints them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from .estimate import Estimate
from .metric import Metric
from .row import Row
from .task import Task

TaskFilter = Callable[[Task], bool]  # whether a task is one of those meant


def every_task(task: Task) -> bool:
    return True


class Scores(Protocol):
    """One run's scores, as a suite may ask for them."""

    @property
    def protocol(self) -> str: ...

    def prompts_by(self, suite: str) -> str:
        """``authors`` or ``ours`` if a suite's rows are its authors' own; else empty."""

    @property
    def saw_picture_only(self) -> bool: ...

    def rows(self, suite: str) -> Iterable[Row]:
        """The rows of a suite that were answered."""

    def estimate(
        self, config: str, metric: Metric | None = None, where: Callable[[Row], bool] | None = None
    ) -> Estimate | None:
        """A config's ``metric`` (default: its primary) on the rows that ``where`` picks; None if there are none."""

    def mean(self, suite: str, picks: TaskFilter) -> Estimate | None:
        """The unweighted mean of some tasks' primary metrics; None if the run lacks one that it could be asked."""

    def mean_over_rows(self, suite: str, picks: TaskFilter) -> Estimate | None:
        """As ``mean``, but of the rows' scores, so that each row counts equally."""


class Published(NamedTuple):
    """A paper's figures, as fractions where ours are, by model, config and metric; and how to read them."""

    figures: Mapping[str, Mapping[str, Mapping[str, float]]]
    note: str


@dataclass(frozen=True)
class Headline:
    """A column of the leaderboard: the unweighted mean of one metric of some tasks.

    Attributes:
        label: Its heading, under the suite's title.
        picks: Which of the suite's tasks it is the mean of.
        metric: The default is each task's primary one.
        ranks: False for one part of a profile, by which alone runs should not be ranked.
        preferred: Whether runs are ranked by it, before any other, when they all have it.
    """

    label: str
    picks: TaskFilter = every_task
    metric: Metric | None = None
    ranks: bool = True
    preferred: bool = False


@dataclass(frozen=True)
class TaskTable:
    """Runs down, and the metrics of the tasks that ``picks`` across.

    Attributes:
        title: Its heading.
        picks: Which of the suite's tasks it has.
        by_variant: Whether each run also has a line for each ``variant``.
        published: The paper's figures that can be read beside these runs, if any.
        note: What stands under it.
        name: What ``--tables`` calls it. The default is made from its title.
        best_guess_only: Whether each task's baselines are shown as one line, of the best of them.
    """

    title: str
    picks: TaskFilter = every_task
    by_variant: bool = False
    published: Callable[[Sequence[Scores]], Published | None] | None = None
    note: str = ""
    name: str = ""
    best_guess_only: bool = False


@dataclass(frozen=True)
class MeansTable:
    """Runs down, and across whatever figures ``columns`` works out for each."""

    title: str
    columns: Callable[[Scores], Mapping[str, Estimate]]
    note: str = ""
    name: str = ""


@dataclass(frozen=True)
class BeforeAfter:
    """Each task's primary metric before and after training, with the rises marked. It needs two runs.

    Attributes:
        title: Its heading.
        codes: The tasks' codes, in the order of the columns.
        published: The paper's figures that can be read beside these runs, if any.
        pairs: Those of the paper's models to show, each before and after.
        note: What stands under it.
        name: What ``--tables`` calls it.
    """

    title: str
    codes: Sequence[str]
    published: Callable[[Sequence[Scores]], Published | None]
    pairs: Sequence[tuple[str, str]]
    note: str
    name: str


@dataclass(frozen=True)
class Breakdown:
    """Figures of some tasks' scores by graph structure and by graph size.

    Attributes:
        name: What the figures' file names start with.
        title: What their titles start with.
        picks: Which of the suite's tasks have a panel.
        structures: The order of the structures; any others follow.
    """

    name: str
    title: str
    picks: TaskFilter = every_task
    structures: Sequence[str] = ()


@dataclass(frozen=True)
class ByVariant:
    """A figure with a panel for each of the suite's tasks, of its primary metric by ``variant``.

    Attributes:
        name: Its file name.
        title: Its heading.
        scale: If the variants are steps named ``SCALE_1`` and so on, that word. They are then joined by lines, and
            each is shown with one of its pictures.
    """

    name: str
    title: str
    scale: str = ""
