"""Runs across and tasks down, with each score shaded by how far it is above guessing."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core import registry
from ...core.views import every_task
from ..results import baseline_scores, measuring
from ..results.findings import beats_guessing, task_name
from ..results.scored_run import ScoredRun, present
from ..results.tidy import Measurement


class Square(NamedTuple):
    score: Measurement
    shade: float  # from 0, at the highest baseline, to 1
    beats_guessing: bool


class HeatLine(NamedTuple):
    task: str
    config: str
    squares: Sequence[Square | None]  # one for each run
    baselines: Sequence[Measurement | None]  # chance, and the highest of the others


def _square(one: Measurement, baselines: Sequence[Measurement]) -> Square:
    highest = max((baseline.value for baseline in baselines), default=0)
    return Square(
        one, max(0, one.value - highest) / (1 - highest) if highest < 1 else 0, beats_guessing(one, baselines)
    )


def heat_map(runs: Sequence[ScoredRun]) -> Iterator[tuple[str, list[HeatLine]]]:
    """Each suite's title, with a line for each of its tasks whose first metric is a percentage."""
    for suite in registry.suites().values():
        lines = []
        for task in present(runs, suite.name, every_task):
            metric = task.metrics_under(runs[0].protocol)[0]
            if not metric.fraction:
                continue
            blind = {
                one.run: one for one in baseline_scores.task_baselines(runs, [task.config]) if one.metric == metric.name
            }
            scores = [measuring.primary(run, measuring.task_scores(run, [task.config])) for run in runs]
            squares = [_square(own[0], list(blind.values())) if own else None for own in scores]
            chance = blind.pop(baseline_scores.CHANCE, None)
            best_guess = max(blind.values(), key=lambda one: one.value, default=None)
            lines.append(HeatLine(task_name(task), task.config, squares, (chance, best_guess)))
        if lines:
            yield suite.title, lines
