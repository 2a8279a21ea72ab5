"""Values with 95% confidence intervals, from a jackknife that leaves out one graph at a time.

Questions about one graph are not independent, so the graph is the unit that was sampled. An estimate keeps each
graph's influence on its value. Means and differences add those influences graph by graph, which pairs them wherever
they share graphs.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import intervals
from .intervals import Interval
from .metric import Metric, Sums

GraphKeys = NDArray[np.int64]

FEWEST_TO_COMPARE = 6  # on fewer graphs, one of two equal models wins every graph over 5% of the time
TOO_FEW_GRAPHS = "a score needs at least 2 graphs in each of its tasks or rungs"
_PSEUDO_ANSWERS = 2  # as in the adjusted Wald intervals of Agresti and Caffo, and of Bonett and Price


class Component(NamedTuple):
    """One task's score, or one stratum's, within an estimate."""

    graphs: int
    share: float = 0.0  # of its scale, if that has a top
    step: float = 0.0  # how far one effective answer moves the whole estimate, if its scale has a top


@dataclass(frozen=True, eq=False)
class Estimate:
    """A value with its uncertainty. Subtract one from another to compare them, and average them with ``mean_of``.

    Attributes:
        value: The figure itself.
        graphs: How many graphs it rests on. For a difference, that is the smaller side's number.
        top: The top of its scale, if it has one. The scale starts at 0, or at ``-top`` for a difference.
        signed: Whether it could be negative, as a difference can.
        keys: Its graphs, as ``graph_keys`` numbers them.
        influences: Each of those graphs' pull on the value, scaled so that their squares add up to its variance.
        components: The scores that it was made from.
        extremes: If requests failed, what it would be had their rows all gone one way, and all the other way.
    """

    value: float
    graphs: int
    top: float | None
    signed: bool
    keys: GraphKeys = field(repr=False)
    influences: NDArray[np.float64] = field(repr=False)
    components: tuple[Component, ...] = field(repr=False)
    extremes: "tuple[Estimate, Estimate] | None" = field(default=None, repr=False)

    @cached_property
    def why_no_interval(self) -> str | None:
        """Why there is no interval, as a clause to follow "because"; None if there is one."""
        if self.signed and self.graphs < FEWEST_TO_COMPARE:
            return f"a comparison needs at least {FEWEST_TO_COMPARE} graphs"
        if self._fewest_graphs < 2 or math.isnan(self._variance):
            return TOO_FEW_GRAPHS
        if not self.top and self._variance <= (1e-9 * self.value) ** 2:  # zero, but for rounding
            return "every graph gave the same value, on a scale that has no top"
        return None

    @cached_property
    def interval(self) -> Interval | None:
        """The 95% confidence interval. If it is None, ``why_no_interval`` says why."""
        if self.why_no_interval:
            return None
        if self.extremes:
            each = (one.interval or (one.value,) for one in (replace(self, extremes=None), *self.extremes))
            ends = [end for interval in each for end in interval]
            return min(ends), max(ends)
        if self.signed:
            low, high = intervals.student(self.value, self._variance, self._freedom)
            return (max(low, -self.top), min(high, self.top)) if self.top else (low, high)
        if not self.top:
            return intervals.gamma(self.value, self._variance, self._freedom)
        share, variance = _share(self.value, self.top), self._variance / self.top**2
        low, high = intervals.korn_graubard(share, variance, self._balanced_graphs, self._freedom)
        return low * self.top, high * self.top

    @cached_property
    def p_value(self) -> float | None:
        """A difference's two-sided p-value, which is under 0.05 when its interval leaves out zero.

        It is None where there is no interval, and for a score, which is not tested against zero.
        """
        if not self.signed or self.why_no_interval:
            return None
        if self.extremes:
            each = (replace(self, extremes=None), *self.extremes)
            is_on_one_side = min(one.value for one in each) > 0 or max(one.value for one in each) < 0
            return max(one.p_value or 1.0 for one in each) if is_on_one_side else 1.0
        # The t distribution's far tail is too thin for a few graphs: no evidence is stronger than winning them all.
        winning_every_graph = 2 * 0.5 ** len(self.keys)
        return max(intervals.student_p_value(self.value, self._variance, self._freedom), winning_every_graph)

    @cached_property
    def _variance(self) -> float:
        """The jackknife's variance, and that of two answers that a sample this small could have missed.

        Two runs may agree on every graph, and a sum of scores at the floor and at the ceiling may not vary, without
        the truth being certain. A score whose components are level with each other needs no such guard, as
        ``korn_graubard`` allows for a floor or a ceiling that the whole score is near.
        """
        shares = [component.share for component in self.components]
        spread = 1 if self.signed else max(shares) - min(shares)
        step = spread * max(component.step for component in self.components)
        return float(self.influences @ self.influences) + _PSEUDO_ANSWERS * step**2

    @property
    def _fewest_graphs(self) -> int:
        return min(component.graphs for component in self.components)

    @property
    def _balanced_graphs(self) -> int:
        """Its graphs if no component had more than the smallest, whose graphs weigh the most."""
        return min(self.graphs, len(self.components) * self._fewest_graphs)

    @property
    def _freedom(self) -> float:
        """Degrees of freedom: the graphs, less one for each task or stratum that has graphs of its own."""
        return self._balanced_graphs * (1 - 1 / self._fewest_graphs)

    def on_other_graphs(self) -> "Estimate":
        """The same estimate, to be compared unpaired. Builds with two seeds give the same ids to different graphs."""
        low, high = self.extremes or (None, None)
        extremes = (low.on_other_graphs(), high.on_other_graphs()) if low and high else None
        return replace(self, keys=~self.keys, extremes=extremes)

    @property
    def lowest(self) -> "Estimate":
        return self.extremes[0] if self.extremes else self

    @property
    def highest(self) -> "Estimate":
        return self.extremes[1] if self.extremes else self

    def __sub__(self, other: "Estimate") -> "Estimate":
        top = self.top if self.top == other.top and not (self.signed or other.signed) else None
        graphs, components = min(self.graphs, other.graphs), self.components + other.components
        keys, influences = _by_graph([self.keys, other.keys], [self.influences, -other.influences])
        extremes = (
            (self.lowest - other.highest, self.highest - other.lowest) if self.extremes or other.extremes else None
        )
        return Estimate(self.value - other.value, graphs, top, True, keys, influences, components, extremes)


def _share(value: float, top: float) -> float:
    return min(max(value / top, 0.0), 1.0)


def _by_graph(keys: Sequence[GraphKeys], influences: Sequence[Sums]) -> tuple[GraphKeys, Sums]:
    """Several estimates' influences, added up for each graph."""
    distinct, places = np.unique(np.concatenate(keys), return_inverse=True)
    return distinct, np.bincount(places, np.concatenate(influences)).astype(float)


def _sum_of(estimates: Sequence[Estimate], divisor: int = 1) -> Estimate:
    keys, influences = _by_graph([one.keys for one in estimates], [one.influences for one in estimates])
    tops = [one.top for one in estimates if one.top]
    extremes = None
    if any(one.extremes for one in estimates):
        extremes = (
            _sum_of([one.lowest for one in estimates], divisor),
            _sum_of([one.highest for one in estimates], divisor),
        )
    return Estimate(
        extremes=extremes,
        value=sum(one.value for one in estimates) / divisor,
        graphs=min(len(keys), sum(one.graphs for one in estimates)),  # an unpaired difference has keys of both sides
        top=sum(tops) / divisor if len(tops) == len(estimates) else None,
        signed=any(one.signed for one in estimates),
        keys=keys,
        influences=influences / divisor,
        components=tuple(
            Component(graphs, share, step / divisor) for one in estimates for graphs, share, step in one.components
        ),
    )


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    """The unweighted mean. The mean of one estimate has that estimate's interval."""
    return _sum_of(estimates, len(estimates))


@lru_cache(maxsize=2**16)
def _key(graph_id: str) -> int:
    return int.from_bytes(blake2b(graph_id.encode(), digest_size=8).digest(), signed=True)


def graph_keys(graph_ids: Iterable[str]) -> GraphKeys:
    """A number for each id. It depends on the id alone, so estimates that were made apart can still be paired."""
    return np.fromiter(map(_key, graph_ids), np.int64)


def _influences(metric: Metric, by_graph: Sums) -> Sums:
    graphs = len(by_graph)
    if graphs < 2:
        return np.zeros(graphs)
    without_each = metric.combine(by_graph.sum(0) - by_graph)
    return (without_each.sum() / graphs - without_each) * math.sqrt((graphs - 1) / graphs)


def _of_stratum(metric: Metric, by_graph: Sums, keys: GraphKeys, top: float | None, signed: bool) -> Estimate | None:
    counts = by_graph.any(1)
    by_graph, keys = by_graph[counts], keys[counts]
    value = metric.of_sums(by_graph.sum(0))
    if value is None:
        return None
    influences, component = _influences(metric, by_graph), Component(len(keys))
    if top and len(keys):
        share, variance = _share(value, top), float(influences @ influences) / top**2
        size = intervals.effective_size(share, variance, len(keys), end=share < 0.5)  # the farther end
        component = Component(len(keys), share, top / size)
    return Estimate(value, len(keys), top, signed, keys, influences, (component,))


def jackknife(metric: Metric, terms: Sums, keys: GraphKeys) -> Estimate | None:
    """A metric of some rows, from each row's terms and its graph's key; None if the metric has no value on them.

    >>> from vgcure_dataset import ACCURACY
    >>> terms = np.array([(1, 1)] * 15 + [(0, 1)] * 5)  # 15 right and 5 wrong, each on its own graph
    >>> accuracy = jackknife(ACCURACY, terms, graph_keys(f"graph {i}" for i in range(20)))
    >>> accuracy.value, [round(bound, 3) for bound in accuracy.interval]
    (0.75, [0.509, 0.913])
    """
    if not len(terms):
        return None
    distinct, places = np.unique(keys, return_inverse=True)
    by_graph = metric.by_graph(terms, places)
    top = 1.0 if metric.fraction else metric.top
    signed = not top and not (metric.is_mean and terms.min() >= 0)
    if metric.strata == 1:
        return _of_stratum(metric, by_graph, distinct, top, signed)
    blocks = np.hsplit(by_graph, metric.strata)
    strata = [_of_stratum(metric, block, distinct, top and top / metric.strata, signed) for block in blocks]
    found = [stratum for stratum in strata if stratum]
    return _sum_of(found) if len(found) == len(strata) else None


def without_failures(
    metric: Metric, terms: Sums, keys: GraphKeys, failed: NDArray[np.bool_], if_right: Sums
) -> Estimate | None:
    """As ``jackknife``, on the rows whose requests did not fail. Its interval allows for any answers to the others.

    A failed row's ``terms`` are those of a wrong answer, and ``if_right`` has every row's, with a right one there.

    >>> from vgcure_dataset import ACCURACY
    >>> terms, failed = np.array([(1, 1)] * 50 + [(0, 1)] * 50), np.arange(100) >= 50
    >>> accuracy = without_failures(ACCURACY, terms, graph_keys(map(str, range(100))), failed, np.ones((100, 2)))
    >>> accuracy.value, [round(bound, 2) for bound in accuracy.interval]
    (1.0, [0.4, 1.0])
    """
    estimate = jackknife(metric, terms[~failed], keys[~failed])
    if not estimate or not failed.any():
        return estimate
    each = sorted((jackknife(metric, own, keys) or estimate for own in (terms, if_right)), key=lambda one: one.value)
    return replace(estimate, extremes=(each[0], each[1]))
