"""Scores of runs, for any subset of their rows, with intervals from a bootstrap over graphs."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import VGCureError
from ..scoring.metrics import PROTOCOLS, Metric, metrics
from ..scoring.score import Score, score
from ..seeds import seeded
from ..store.dataset import Row
from ..suites import CONFIGS
from .runs import Run

RESAMPLES = 1000
CHANCE_DRAWS = 1500


class Scored(NamedTuple):
    row: Row
    reply: str | None
    score: Score


@dataclass(frozen=True)
class Estimate:
    """A value, and what it came to in each resample. Sums and differences keep their resamples paired."""

    value: float
    resamples: NDArray[np.float64]
    graphs: int
    proportion: bool = False

    @cached_property
    def interval(self) -> tuple[float, float] | None:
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
    with warnings.catch_warnings(action="ignore"):  # a resample of a tiny run may be empty in every config
        resamples = np.nanmean([estimate.resamples for estimate in estimates], axis=0)
    value = float(np.mean([estimate.value for estimate in estimates]))
    return Estimate(value, resamples, max(e.graphs for e in estimates), all(e.proportion for e in estimates))


class Bootstrap:
    """One Poisson weight for each graph and resample, shared by every config and run that has the graph."""

    def __init__(self, graph_ids: Iterable[str]) -> None:
        self._place = {name: i for i, name in enumerate(sorted(set(graph_ids)))}
        self._weights = np.empty((len(self._place), RESAMPLES), np.uint8)
        for name, i in self._place.items():  # seeded by name, so an interval does not depend on the other runs
            self._weights[i] = np.random.default_rng(list(name.encode())).poisson(1, RESAMPLES)

    def estimate(self, metric: Metric, items: Sequence[Scored]) -> Estimate | None:
        if not items:
            return None
        terms = np.array([metric.terms(item.score, item.row) for item in items], float)
        value = metric.of_sums(terms.sum(0))
        if value is None:
            return None
        graphs, places = np.unique([self._place[item.row["graph_id"]] for item in items], return_inverse=True)
        sums = np.zeros((len(graphs), terms.shape[1]))
        np.add.at(sums, places, terms)
        totals = (self._weights[graphs].T.astype(np.float32) @ sums.astype(np.float32)).astype(float)
        return Estimate(value, metric.combine(totals), int(sums.any(1).sum()), metric.fraction)


@dataclass
class ScoredRun:
    run: Run
    protocol: str
    configs: dict[str, list[Scored]]  # in the standard order
    bootstrap: Bootstrap
    skipped: int  # contradicted rows that were left out

    def __post_init__(self) -> None:
        self._whole: dict[tuple[str, str], Estimate | None] = {}

    def metrics(self, config: str) -> tuple[Metric, ...]:
        return metrics(CONFIGS[config].answer_type, self.protocol)

    def estimate(
        self, config: str, metric: Metric | None = None, items: Sequence[Scored] | None = None
    ) -> Estimate | None:
        """A config's ``metric`` (default: its primary) on ``items`` (default: all its rows)."""
        metric = metric or self.metrics(config)[0]
        if items is not None:
            return self.bootstrap.estimate(metric, items)
        if (config, metric.name) not in self._whole:
            self._whole[config, metric.name] = self.bootstrap.estimate(metric, self.configs.get(config, ()))
        return self._whole[config, metric.name]

    def chance(self, config: str) -> list[float | None]:
        """Each metric for replies that are the gold answers of rows drawn at random."""
        own, rows = self.metrics(config), [item.row for item in self.configs[config]]
        if CONFIGS[config].answer_type in ("truth", "yesno", "balance"):
            return [0.5] * len(own)
        rng = seeded("chance", config)
        pairs = ((rng.choice(rows), rng.choice(rows)) for _ in range(CHANCE_DRAWS))
        drawn = [(score(row, other["answer"]), row) for row, other in pairs if row["graph_id"] != other["graph_id"]]
        return [metric.of(metric.terms(*pair) for pair in drawn) if drawn else None for metric in own]


def shared_rows(runs: Sequence[ScoredRun], config: str) -> list[list[Scored]]:
    """Each run's rows of a config that all the runs have, in one order."""
    by_id = [{item.row["id"]: item for item in run.configs.get(config, ())} for run in runs]
    ids = [name for name in by_id[0] if all(name in other for other in by_id[1:])]
    return [[items[name] for name in ids] for items in by_id]


def score_runs(runs: Sequence[Run], protocol: str = "standard", skip_contradicted: bool = False) -> list[ScoredRun]:
    if protocol not in PROTOCOLS:
        raise VGCureError(f"Unknown --protocol {protocol!r}; choose from {', '.join(PROTOCOLS)}.")
    bootstrap = Bootstrap(row["graph_id"] for run in runs for row, _ in run.rows.values())
    scored = []
    for run in runs:
        found = defaultdict(list)
        for row, reply in run.rows.values():
            if not (skip_contradicted and row["contradicted"]):
                found[row["config"]].append(Scored(row, reply, score(row, reply)))
        configs = {name: found[name] for name in CONFIGS if name in found}
        scored.append(ScoredRun(run, protocol, configs, bootstrap, len(run.rows) - sum(map(len, configs.values()))))
    return scored
