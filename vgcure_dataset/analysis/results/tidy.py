"""The tidy table of results, in which each line is one number and all that it is a number of."""

from dataclasses import dataclass
from typing import Literal, Self

from ...core import Metric
from ...core.estimate import Estimate, Interval

PRIMARY = "primary"  # the metric of a mean over tasks, each of which gives its own first metric

Unit = Literal["percent", "change", "number", "count"]  # a change is of a percentage
Slice = tuple[tuple[str, str | bool | float], ...]  # columns, each with the value that picks some rows


def unit_of(metric: Metric) -> Unit:
    return "percent" if metric.fraction else "number"


@dataclass(frozen=True)
class Measurement:
    """One line of the table.

    Attributes:
        run: Whose it is: a run, a baseline, a paper's model, or a comparison of runs.
        task: A config, a group, or the name of some other mean.
        metric: The metric's name.
        value: A percentage is held as a fraction.
        unit: How to show the value.
        slice: Which of the task's rows it is of. It is empty for all of them.
        n: How many replies it rests on, where that is known.
        estimate: The value with its uncertainty, if it has any.
        source: ``run``, ``chance`` for a baseline, or ``published``.
    """

    run: str
    task: str
    metric: str
    value: float
    unit: Unit = "percent"
    slice: Slice = ()
    n: int = 0
    estimate: Estimate | None = None
    source: str = "run"

    @classmethod
    def of(
        cls, run: str, task: str, metric: str, estimate: Estimate, unit: Unit = "percent", part: Slice = (), n: int = 0
    ) -> Self:
        return cls(run, task, metric, estimate.value, unit, part, n, estimate)

    @property
    def interval(self) -> Interval | None:
        return self.estimate.interval if self.estimate else None
