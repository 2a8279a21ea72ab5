"""Runs against each other, on the rows that they share."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core import Metric
from ..core.estimate import Estimate
from .scored import Mask, Scored, ScoredRun, TaskScores


class WorstCase(NamedTuple):
    variant: Estimate  # the lowest variant's score
    reply: Estimate  # the score if each row counts its worst reply


def _shared(each: Sequence[TaskScores]) -> list[Mask]:
    """Each run's rows of a task that all the runs have."""
    ids = set(each[0].ids).intersection(*(scores.ids for scores in each[1:]))
    return [np.fromiter(map(ids.__contains__, scores.ids), bool) for scores in each]


def difference(first: ScoredRun, other: ScoredRun, config: str, metric: Metric | None = None) -> Estimate | None:
    """``other`` minus ``first`` in a config's metric (default: the primary one), on the rows that both have."""
    if config not in first.tasks or config not in other.tasks:
        return None
    pair = first.tasks[config], other.tasks[config]
    before, after = (scores.estimate(metric, mask) for scores, mask in zip(pair, _shared(pair), strict=True))
    return after - before if before and after else None


def differences(first: ScoredRun, other: ScoredRun) -> dict[str, Estimate]:
    return {config: found for config in first.tasks if (found := difference(first, other, config))}


def variant_sets(runs: Sequence[ScoredRun]) -> list[list[ScoredRun]]:
    """Runs of one model, under one condition, on the same questions drawn in different ways."""
    by_model = defaultdict(list)
    for run in runs:
        if run.run.look:
            # A file of bare replies does not say which model wrote it.
            by_model[run.run.model if run.run.logged else "", run.run.condition].append(run)
    return [group for group in by_model.values() if len({run.run.look for run in group}) > 1]


def worst_case(runs: Sequence[ScoredRun]) -> dict[str, WorstCase]:
    found = {}
    for config in (config for config in runs[0].tasks if all(config in run.tasks for run in runs)):
        each = [run.tasks[config] for run in runs]
        worst: dict[str, Scored] = {}
        estimates: list[Estimate] = []
        for scores, mask in zip(each, _shared(each), strict=True):
            if estimate := scores.estimate(mask=mask):
                estimates.append(estimate)
            for item in (item for item, is_shared in zip(scores.items, mask, strict=True) if is_shared):
                worst[item.row["id"]] = min(worst.get(item.row["id"], item), item, key=lambda one: one.score.value)
        if estimates and (strict := replace(each[0], items=list(worst.values())).estimate()):
            found[config] = WorstCase(min(estimates, key=lambda estimate: estimate.value), strict)
    return found
