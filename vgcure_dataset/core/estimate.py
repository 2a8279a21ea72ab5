"""Values with intervals, from a bootstrap over graphs."""

import math
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .metric import Metric, Sums

RESAMPLES = 1000

Interval = tuple[float, float]


@dataclass(frozen=True)
class Estimate:
    """A value, and what it came to in each resample. Sums and differences keep their resamples paired."""

    value: float
    resamples: NDArray[np.float64]
    graphs: int
    top: float | None = None  # of its scale, which starts at 0

    @cached_property
    def interval(self) -> Interval | None:
        """The 95% interval; None for a single graph."""
        if self.graphs < 2 or np.isnan(self.resamples).all():
            return None
        low, high = map(float, np.nanpercentile(self.resamples, [2.5, 97.5]))
        is_all_or_nothing = self.value in (0, self.top) or (self.top != 1 and math.isclose(low, high))
        if self.top and is_all_or_nothing:  # every resample agrees, so use the exact bound on graphs
            reach = self.top * (1 - 0.025 ** (1 / self.graphs))
            return max(0.0, self.value - reach), min(float(self.top), self.value + reach)
        return low, high

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.resamples - other.resamples, min(self.graphs, other.graphs))


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    """The unweighted mean."""
    with warnings.catch_warnings(action="ignore"):  # a resample of a tiny run may be empty in every config
        resamples = np.nanmean([estimate.resamples for estimate in estimates], axis=0)
    value = float(np.mean([estimate.value for estimate in estimates]))
    return Estimate(
        value, resamples, max(e.graphs for e in estimates), 1 if all(e.top == 1 for e in estimates) else None
    )


class Bootstrap:
    """One Poisson weight for each graph and resample, shared by every config and run that has the graph."""

    def __init__(self, graph_ids: Iterable[str]) -> None:
        self._place = {name: i for i, name in enumerate(sorted(set(graph_ids)))}
        self._weights = np.empty((len(self._place), RESAMPLES), np.float32)
        for name, i in self._place.items():  # seeded by name, so an interval does not depend on the other runs
            self._weights[i] = np.random.default_rng(list(name.encode())).poisson(1, RESAMPLES)

    def places(self, graph_ids: Iterable[str]) -> NDArray[np.intp]:
        """The number by which ``estimate`` knows each graph."""
        return np.fromiter(map(self._place.__getitem__, graph_ids), np.intp)

    def estimate(self, metric: Metric, terms: Sums, places: NDArray[np.intp]) -> Estimate | None:
        """A metric of some rows, from the terms of each and the place of its graph."""
        if not len(terms):
            return None
        by_graph = metric.by_graph(terms, places, len(self._place))
        value = metric.of_sums(by_graph.sum(0) if metric.per_graph else terms.sum(0))
        if value is None:
            return None
        totals = (self._weights.T @ by_graph.astype(np.float32)).astype(float)
        return Estimate(value, metric.combine(totals), int(by_graph.any(1).sum()), 1 if metric.fraction else metric.top)
