"""A table of results, as cells that any format can print."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from ..core import Metric, Task
from ..core.estimate import Estimate, Interval

LIKE_THE_BEST = "*"


class Cell(NamedTuple):
    value: float
    interval: Interval | None = None
    kind: str = "percent"  # or "change" (of a percentage), "number", "count"


class Column(NamedTuple):
    group: str  # the upper heading, such as the task
    label: str
    key: str  # its name in CSV


class Line(NamedTuple):
    name: str
    cells: Sequence[Cell | None]
    kind: str = "run"  # or "chance", or "published"
    rank: int | None = None
    like_the_best: bool = False

    @property
    def heading(self) -> str:
        place = f"{self.rank}. " if self.rank else ""
        return f"{place}{self.name} {LIKE_THE_BEST}" if self.like_the_best else f"{place}{self.name}"


@dataclass
class Table:
    title: str
    columns: list[Column]
    lines: list[Line]
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # shown first, and so as to be noticed

    @property
    def remarks(self) -> list[str]:
        return [*self.warnings, *self.notes]

    @property
    def spans(self) -> list[tuple[str, int]]:
        """Each upper heading, and the number of columns under it."""
        return [(name, len(list(members))) for name, members in groupby(column.group for column in self.columns)]


def task_column(task: Task, metric: Metric) -> Column:
    return Column(task.code.replace("_", " "), metric.label, f"{task.config} {metric.name}")


def cell_of(estimate: Estimate | None, kind: str = "percent") -> Cell | None:
    return Cell(estimate.value, estimate.interval, kind) if estimate else None


def baseline_line(name: str, values: Iterable[float | None], kinds: Iterable[str]) -> Line:
    cells = [None if value is None else Cell(value, None, kind) for value, kind in zip(values, kinds, strict=True)]
    return Line(name, cells, "chance")


def kind_of(metric: Metric) -> str:
    return "percent" if metric.fraction else "number"
