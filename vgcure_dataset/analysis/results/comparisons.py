"""Runs against each other: paired on the rows that they share, or unpaired if they share few."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from string import ascii_letters
from typing import NamedTuple

import networkx as nx
import numpy as np

from ...core import Metric
from ...core.estimate import Estimate
from ...core.support.seeds import digest
from .scored_run import Mask, Scored, ScoredRun, TaskScores
from .tidy import PRIMARY, Measurement

SIGNIFICANCE = 0.05


class Difference(NamedTuple):
    estimate: Estimate
    paired: bool


def _shared(each: Sequence[TaskScores]) -> list[Mask]:
    """Each run's rows of a task that all the runs have."""
    ids = set(each[0].ids).intersection(*(scores.ids for scores in each[1:]))
    return [np.fromiter(map(ids.__contains__, scores.ids), bool) for scores in each]


def difference(first: ScoredRun, other: ScoredRun, config: str, metric: Metric | None = None) -> Difference | None:
    """``other`` minus ``first`` in a config's metric (default: the primary one).

    It is paired if most of the smaller run's rows are in both. Builds with two seeds may share a row by chance.
    """
    if config not in first.tasks or config not in other.tasks:
        return None
    pair = first.tasks[config], other.tasks[config]
    masks = _shared(pair)
    paired = bool(max(mask.mean() for mask in masks) >= 0.5)
    before, after = (
        scores.estimate(metric, mask if paired else None) for scores, mask in zip(pair, masks, strict=True)
    )
    return Difference(after - (before if paired else before.on_other_graphs()), paired) if before and after else None


def differences(first: ScoredRun, other: ScoredRun, paired: bool) -> Iterator[Measurement]:
    """Those of each config that are paired, or those that are not."""
    for config in first.tasks:
        if (found := difference(first, other, config)) and found.paired == paired:
            yield Measurement.of(f"{other.name} minus {first.name}", config, PRIMARY, found.estimate, "change")


def holm(p_values: Sequence[float]) -> list[float]:
    """P-values adjusted by Holm's method, so that the chance of any false finding among them is at most 5%.

    >>> holm([0.01, 0.04, 0.03])
    [0.03, 0.06, 0.06]
    """
    adjusted, highest = list(p_values), 0.0
    for tested, place in enumerate(np.argsort(p_values)):
        adjusted[place] = highest = min(1.0, max(highest, (len(p_values) - tested) * p_values[place]))
    return adjusted


def letters(count: int, alike: Iterable[tuple[int, int]]) -> list[str]:
    """Letters for some ranked runs, such that two share one exactly if they are among the pairs that are ``alike``.

    >>> letters(4, [(0, 1), (1, 2)])
    ['a', 'ab', 'b', 'c']
    """
    graph = nx.empty_graph(count)
    graph.add_edges_from(alike)
    groups = sorted(map(sorted, nx.find_cliques(graph)))
    names = [*ascii_letters, *(f"({number})" for number in range(len(ascii_letters), len(groups)))]
    return ["".join(name for name, group in zip(names, groups, strict=False) if run in group) for run in range(count)]


def restyled_sets(runs: Sequence[ScoredRun]) -> list[list[ScoredRun]]:
    """Runs of one model, under one setting and condition, on the same questions drawn in different ways."""
    by_model = defaultdict(list)
    for run in (run for run in runs if run.appearance):
        # A file of bare replies has no setting, so all such files are taken for one model.
        by_model[digest(asdict(run.setting)), run.condition].append(run)
    return [group for group in by_model.values() if len({run.appearance for run in group}) > 1]


def worst_cases(runs: Sequence[ScoredRun]) -> Iterator[tuple[Measurement, Measurement]]:
    """For each config of a restyled set: the lowest run's score, and the score if each row counts its worst reply."""
    for config in (config for config in runs[0].tasks if all(config in run.tasks for run in runs)):
        each = [run.tasks[config] for run in runs]
        worst: dict[str, Scored] = {}
        estimates: list[Estimate] = []
        for scores, mask in zip(each, _shared(each), strict=True):
            if estimate := scores.estimate(mask=mask):
                estimates.append(estimate)
            for item in (item for item, is_shared in zip(scores.items, mask, strict=True) if is_shared):
                worst[item.row["id"]] = min(worst.get(item.row["id"], item), item, key=lambda one: one.score.value)
        if estimates and (strictest := replace(each[0], items=list(worst.values())).estimate()):
            lowest = min(estimates, key=lambda estimate: estimate.value)
            yield (
                Measurement.of(f"{runs[0].model}: worst variant", config, PRIMARY, lowest),
                Measurement.of(f"{runs[0].model}: worst reply to each row", config, PRIMARY, strictest),
            )
