"""The ladder's three tasks, and the level."""

from collections.abc import Sequence
from functools import partial

from ...answers import Edges, Names, ShortestPath
from ...answers.layout_baselines import NEAREST_NODES
from ...core import Metric, Row, Score, Task
from ...core.metric import ACCURACY, Sums, ratio
from ...core.reasons import wrong_neighbor
from . import asking, checks
from .rungs import RUNGS


def _by_rung(score: Score, row: Row) -> Sequence[float]:
    """A score and a count for each rung."""
    return [term * (row["variant"] == rung.name) for rung in RUNGS for term in (score.value, 1)]


def _sum_of_accuracies(sums: Sums) -> Sums:
    return ratio(sums[..., ::2], sums[..., 1::2]).sum(-1)


LEVEL = Metric("level", "Level", _by_rung, _sum_of_accuracies, fraction=False, top=len(RUNGS), strata=len(RUNGS))

_task = partial(Task, category="tracing")
TASKS = (
    _task(
        "neighbors",
        Names(),
        checks.neighbors,
        asking.neighbors,
        metrics=(ACCURACY, LEVEL),
        baselines=NEAREST_NODES,
        explain=wrong_neighbor,
    ),
    _task("path", ShortestPath(), checks.path, asking.path, title="Shortest path"),
    _task("edges", Edges(), checks.edges, asking.edges, title="Every edge"),
)
