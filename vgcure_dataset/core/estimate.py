"""Values with intervals, from a bootstrap over graphs."""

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
    proportion: bool = False

    @cached_property
    def interval(self) -> Interval | None:
        """The 95% interval; None for a single graph."""
        if self.graphs < 2 or np.isnan(self.resamples).all():
            return None
        if self.proportion and self.value in (0, 1):  # every resample agrees, so use the exact bound on graphs
            reach = 1 - 0.025 ** (1 / self.graphs)
            return (0.0, reach) if self.value == 0 else (1 - reach, 1.0)
        low, high = np.nanpercentile(self.resamples, [2.5, 97.5])
        return float(low), float(high)

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.resamples - other.resamples, min(self.graphs, other.graphs))


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    """The unweighted mean."""
    with warnings.catch_warnings(action="ignore"):  # a resample of a tiny run may be empty in every config
        resamples = np.nanmean([estimate.resamples for estimate in estimates], axis=0)
    value = float(np.mean([estimate.value for estimate in estimates]))
    return Estimate(value, resamples, max(e.graphs for e in estimates), all(e.proportion for e in estimates))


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
        value = metric.of_sums(terms.sum(0))
        if value is None:
            return None
        by_graph = np.column_stack([np.bincount(places, column, len(self._place)) for column in terms.T])
        totals = (self._weights.T @ by_graph.astype(np.float32)).astype(float)
        return Estimate(value, metric.combine(totals), int(by_graph.any(1).sum()), metric.fraction)
