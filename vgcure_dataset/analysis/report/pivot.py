"""A table to show, and the pivot that makes one from lines of the tidy table."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from ...core.estimate import Interval
from ..results.tidy import Measurement


def slug(title: str) -> str:
    """A title's words up to any bracket or comma, as in ``vgcure-questions``."""
    return "-".join(re.findall(r"[a-z0-9]+", re.split(r"[(,\[]", title.lower())[0]))


class Cell(NamedTuple):
    value: float
    interval: Interval | None = None
    kind: str = "percent"  # the measurement's unit
    is_best: bool = False  # among the runs in its column
    text: str = ""  # shown in place of the value
    has_risen: bool = False  # over the run that it is compared with


class Column(NamedTuple):
    group: str  # the upper heading, such as the task
    label: str
    key: str  # its name in CSV
    higher_is_better: bool | None = True  # None where no value is the best
    unit: str = ""  # such as "%" or "of 8", where the columns of a table differ in that
    is_for_a_paper: bool = True


class Line(NamedTuple):
    name: str
    cells: Sequence[Cell | None]
    kind: str = "run"  # the measurements' source, or ``heading`` for a line that only names those below
    rank: int | None = None
    like_the_best: bool = False

    @property
    def heading(self) -> str:
        return f"{self.rank}. {self.name}" if self.rank else self.name


@dataclass
class Table:
    title: str
    columns: list[Column]
    lines: list[Line]
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # shown first, and so as to be noticed
    name: str = ""  # for --tables
    asides: list[str] = field(default_factory=list)  # notes that a paper's caption does without

    def __post_init__(self) -> None:
        self.name = self.name or slug(self.title)

    @property
    def remarks(self) -> list[str]:
        return [*self.warnings, *self.notes, *self.asides]

    @property
    def spans(self) -> list[tuple[str, int]]:
        """Each upper heading, and the number of columns under it."""
        return [(name, len(list(members))) for name, members in groupby(column.group for column in self.columns)]


Columns = Mapping[tuple[str, str], Column]  # by the task and the metric that each shows


def plain_column(name: str) -> Column:
    return Column("", name, name)


def slice_label(one: Measurement) -> str:
    """A measurement's slice in words, such as ``star, directed, 5 to 9 nodes``."""

    def words(column: str, value: object) -> str:
        if column == "directed":
            return "directed" if value else "undirected"
        if column.endswith(("nodes", "edges")):
            return f"{value} {column}"
        if column == "avg_degree":
            return f"degree {value}"
        return str(value) or "no variant"

    return ", ".join(words(*pair) for pair in one.slice)


def _no_interval_notes(measurements: Iterable[Measurement]) -> list[str]:
    reasons = {one.estimate.why_no_interval for one in measurements if one.estimate}
    return [f"Some values have no interval, because {reason}." for reason in sorted(filter(None, reasons))]


def _best(shown: Iterable[Measurement], columns: Columns) -> Iterator[Measurement]:
    """The best of each column and slice where runs compete, with any that tie. Counts and differences do not."""
    rivals = defaultdict(list)
    for one in shown:
        if one.estimate and not one.estimate.signed and columns[one.task, one.metric].higher_is_better is not None:
            rivals[one.task, one.metric, one.slice].append(one)
    for (task, metric, _), each in rivals.items():
        best = (max if columns[task, metric].higher_is_better else min)(one.value for one in each)
        yield from (one for one in each if len(each) > 1 and math.isclose(one.value, best))


def pivot(
    title: str,
    measurements: Iterable[Measurement],
    columns: Columns,
    notes: Iterable[str] = (),
    name: str = "",
    competes: Callable[[Measurement], bool] = lambda one: True,
) -> Table:
    """A line for each run and slice, in the order in which they come. What has no column is left out."""
    cells: dict[tuple[str, str], dict[tuple[str, str], Cell]] = {}
    shown = [one for one in measurements if (one.task, one.metric) in columns]
    best = set(_best(filter(competes, shown), columns))
    for one in shown:
        heading = f"{one.run}: {slice_label(one)}" if one.slice else one.run
        cell = Cell(one.value, one.interval, one.unit, one in best)
        cells.setdefault((heading, one.source), {})[one.task, one.metric] = cell
    lines = [Line(heading, list(map(own.get, columns)), source) for (heading, source), own in cells.items()]
    apart = ", ".join(dict.fromkeys(one.run for one in shown if one.estimate and not competes(one)))
    notes = [*notes, apart and f"Where they are not comparable, the scores of {apart} do not compete for the best."]
    return Table(title, list(columns.values()), lines, [*filter(None, notes), *_no_interval_notes(shown)], name=name)
