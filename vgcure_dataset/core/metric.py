"""Metrics, each a function of the sums of a few terms that every row contributes.

So lmms-eval, ``vgcure score`` and the jackknife, which takes each graph out of those sums, share one definition.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .row import Row
from .score import Score

Sums = NDArray[np.float64]  # terms along the last axis


def ratio(top: Sums, bottom: Sums, empty: float = np.nan) -> Sums:
    """``top / bottom``, and ``empty`` where nothing was counted."""
    return np.where(bottom > 0, top / np.where(bottom > 0, bottom, 1), empty)


def _mean(sums: Sums) -> Sums:
    return ratio(sums[..., 0], sums[..., 1])


@dataclass(frozen=True)
class Metric:
    """A measure of a set of scored rows.

    Attributes:
        name: Its key in lmms-eval's results and in JSON.
        label: Its heading in tables.
        terms: What one scored row adds to the sums.
        combine: The value from the sums. By default the terms are an amount and a weight, and the value their ratio.
        higher_is_better: False for errors.
        fraction: Whether it runs from 0 to 1, and so is shown in percent.
        when_empty: Its value if no row counts towards it.
        top: If it is a scale from 0, and no fraction, its top. lmms-eval then prints its interval too.
        chance: Its value for a coin, where there are two labels, if that is not a half.
        per_graph: Turns each graph's summed terms into those that ``combine`` is given the sums of.
        strata: Into how many groups, each of a size fixed by design, the graphs fall, if the metric is a sum over such
            groups. The terms are then one block for each group, and ``combine`` must also take a single block.
    """

    name: str
    label: str
    terms: Callable[[Score, Row], Sequence[float]]
    combine: Callable[[Sums], Sums] = _mean
    higher_is_better: bool = True
    fraction: bool = True
    when_empty: float | None = None
    top: float | None = None
    chance: float | None = None
    per_graph: Callable[[Sums], Sums] | None = None
    strata: int = 1

    @property
    def is_mean(self) -> bool:
        return self.combine is _mean and not self.per_graph

    def of_sums(self, sums: Sums) -> float | None:
        value = float(self.combine(sums))
        return self.when_empty if np.isnan(value) else value

    def by_graph(self, terms: Sums, graphs: NDArray[np.intp]) -> Sums:
        """What each graph adds to the sums, from the terms of each row and the number of its graph."""
        sums = np.column_stack([np.bincount(graphs, column) for column in terms.T]).astype(float)
        return self.per_graph(sums) if self.per_graph else sums

    def of(self, terms: Iterable[Sequence[float]], graph_ids: Iterable[object] = ()) -> float | None:
        """The value for some rows. Only a metric with ``per_graph`` needs their ``graph_ids``."""
        each = np.array(terms if isinstance(terms, np.ndarray) else list(terms), float)
        if self.per_graph:
            each = self.by_graph(each, np.unique(np.array(list(graph_ids)), return_inverse=True)[1])
        return self.of_sums(each.sum(0))


def mean_score(name: str, label: str) -> Metric:
    """The mean of ``Score.value``."""
    return Metric(name, label, lambda score, row: (score.value, 1))


def mean_part(name: str, label: str, part: str) -> Metric:
    """The mean of one of ``Score.parts``."""
    return Metric(name, label, lambda score, row: (score.parts[part], 1))


def mean_error(name: str, label: str, part: str, power: int) -> Metric:
    """The mean absolute (``power`` 1) or squared (2) value of one of ``Score.parts``."""
    return Metric(
        name, label, lambda score, row: (abs(score.parts[part]) ** power, 1), higher_is_better=False, fraction=False
    )


def accuracy_where(name: str, label: str, counts: Callable[[Score, Row], object]) -> Metric:
    """The mean of ``Score.value`` over the rows that ``counts`` picks."""
    return Metric(name, label, lambda score, row: (score.value, 1) if counts(score, row) else (0, 0))


def _share(status: str) -> Metric:
    label = status.replace("_", " ").capitalize()
    return Metric(status, label, lambda score, row: (float(score.status == status), 1), higher_is_better=False)


ACCURACY = mean_score("accuracy", "Acc")
# The replies that were lost, by how. Every task reports these beside its own metrics.
LOSSES = tuple(_share(status) for status in ("unreadable", "failed", "cut_off", "refused"))
