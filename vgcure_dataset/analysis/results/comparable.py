"""Which runs' scores on some tasks can be ranked together."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from ...core import registry
from .caveats import MOST_LOST
from .scored_run import FEWEST_GRAPHS, ScoredRun

LEAST_SHARE = 0.25  # of the rows of a task, or of an average rung, that a run must have answered

Configs = Mapping[ScoredRun, Sequence[str]]  # those that each run's score is the mean of


class _Size(NamedTuple):
    share: float  # of the rows that the run set out to answer
    rows: int


def _size(run: ScoredRun, configs: Sequence[str]) -> _Size:
    arrived = run.arrived(configs)
    return _Size(arrived / run.wanted(configs), arrived)


def _is_a_trial(run: ScoredRun, configs: Sequence[str]) -> bool:
    graphs = np.concatenate([run.tasks[config].graphs[~run.tasks[config].failed] for config in configs])
    return len(np.unique(graphs)) < FEWEST_GRAPHS


def _covered(run: ScoredRun, configs: Sequence[str]) -> frozenset[tuple[str, str]]:
    """Its tasks or, where a suite has levels such as the ladder's rungs, those; but none that is hardly answered."""
    covered: set[tuple[str, str]] = set()
    for scores in (run.tasks[config] for config in configs):
        has_steps = registry.suites()[scores.task.suite].levels
        steps = [item.row["variant"] if has_steps else "" for item in scores.items]
        fewest = LEAST_SHARE * len(steps) / len(set(steps))
        arrived = Counter(compress(steps, ~scores.failed))
        covered.update((scores.task.config, step) for step, count in arrived.items() if count >= fewest)
    return frozenset(covered)


def _too_small(each: Configs, has_a_real_run: bool) -> list[ScoredRun]:
    """Trials beside real runs, and runs that have at most half of what the most complete one has."""
    trials = [run for run, configs in each.items() if _is_a_trial(run, configs)]
    if len(trials) == len(each):
        trials = [run for run in trials if run.is_trial and has_a_real_run]
    sizes = {run: _size(run, configs) for run, configs in each.items() if run not in trials}
    best = max(sizes.values(), default=_Size(0, 0))
    return trials + [run for run, size in sizes.items() if size.share <= best.share / 2 and size.rows <= best.rows / 2]


def unranked(each: Configs, every_run: Sequence[ScoredRun]) -> dict[ScoredRun, str]:
    """The runs that cannot be ranked with the rest, each with the reason. The largest set of like runs is ranked."""
    has_a_real_run = not all(run.is_trial for run in every_run)
    reasons = dict.fromkeys(_too_small(each, has_a_real_run), "answered too few rows")
    covered = {run: _covered(run, configs) for run, configs in each.items() if run not in reasons}
    # Runs that lack a rung only because they lost its rows must not outvote one that has it.
    narrower = [run for run in covered if any(covered[run] < steps for steps in covered.values())]
    broken = [run for run in narrower if _size(run, each[run]).share < 1 - MOST_LOST]
    counts = Counter(steps for run, steps in covered.items() if run not in broken)
    usual = max(counts, key=lambda steps: (counts[steps], len(steps)), default=None)
    reasons |= {run: "covers other tasks or rungs" for run in covered if covered[run] != usual}
    # A file of bare replies has no versions, and is taken to be like any.
    versions = {
        run: tuple(run.task_versions[c] for c in each[run]) for run in each if run.task_versions and run not in reasons
    }
    times = Counter(versions.values())
    newest = max(times, key=lambda version: (times[version], version), default=None)
    return reasons | {run: "is of another task version" for run in versions if versions[run] != newest}
