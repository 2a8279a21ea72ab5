"""What a task's scores can be had for without following a line of the picture."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from ..core import Metric, Reading, Row, Score, Task
from ..core.support.seeds import seeded
from .scoring import score

CHANCE_DRAWS = 1500
TRIAL_ROWS = 400  # on which the fixed replies are tried, before the best few are scored on every row
FINALISTS = 2
EVERYTHING = "(every pair of the names in the picture)"


class Baseline(NamedTuple):
    values: list[float | None]  # one for each metric
    reply: str = ""


def _values(metrics: Sequence[Metric], scores: Sequence[Score], rows: Sequence[Row]) -> list[float | None]:
    graphs = [row["graph_id"] for row in rows]
    return [metric.of(map(metric.terms, scores, rows), graphs) if rows else None for metric in metrics]


def _score(task: Task, row: Row, other: Row) -> Score:
    """The score of another row's gold answer as the reply. It needs no reader unless it is of another type."""
    kind = task.answer_to(row)
    if kind is not task.answer_to(other):
        return score(row, other["answer"])
    return kind.score(Reading(kind.gold(other), ""), row)


def chance(task: Task, metrics: Sequence[Metric], rows: Sequence[Row], draws: int = CHANCE_DRAWS) -> Baseline:
    """For a coin, or else for replies that are the gold answers of other graphs' rows."""
    if task.answer.chance is not None:
        return Baseline([metric.chance or task.answer.chance for metric in metrics])
    rng = seeded("chance", task.config)
    pairs = [(rng.randrange(len(rows)), rng.randrange(len(rows))) for _ in range(draws)]
    pairs = [(own, other) for own, other in pairs if rows[own]["graph_id"] != rows[other]["graph_id"]]
    scores = {(own, other): _score(task, rows[own], rows[other]) for own, other in set(pairs)}
    return Baseline(_values(metrics, [scores[pair] for pair in pairs], [rows[own] for own, _ in pairs]))


def _alike(task: Task, rows: Sequence[Row]) -> list[int]:
    """For each row, the place of the first that gives every reply the same score as it does."""
    if not all(kind.graded_by_gold_alone for kind in task.answer_types):
        return list(range(len(rows)))
    first: dict[Hashable, int] = {}
    return [first.setdefault((r["answer"], r.get("variant"), r.get("directed")), i) for i, r in enumerate(rows)]


def _ranked(task: Task, metric: Metric, replies: Sequence[Row], rows: Sequence[Row]) -> list[tuple[Row, list[Score]]]:
    """Each reply, which is the ``answer`` of a row, with its scores on ``rows``; the best first."""
    alike = _alike(task, rows)
    places, spread = np.unique(alike, return_inverse=True)
    distinct, graphs = [rows[place] for place in places], [row["graph_id"] for row in rows]
    found = []
    for reply in replies:
        scores = [_score(task, row, reply) for row in distinct]
        value = metric.of(np.array(list(map(metric.terms, scores, distinct)), float)[spread], graphs)
        shortfall = float("inf") if value is None else -value if metric.higher_is_better else value
        found.append((shortfall, reply, [scores[number] for number in spread.tolist()]))
    return [(reply, scores) for _, reply, scores in sorted(found, key=lambda tried: tried[0])]


def best_fixed(task: Task, metrics: Sequence[Metric], rows: Sequence[Row]) -> Baseline:
    """For the one reply that does best by the first metric, if it is given to every row.

    Listing everything counts as one reply, though the names to list differ from picture to picture.
    """
    of_type = defaultdict(list)
    for row in rows:
        of_type[row.get("answer_type") or task.answer_to(row).name].append(row)
    replies: list[Row] = [
        {**own[0], "answer": reply}
        for own in of_type.values()
        for reply in task.answer_to(own[0]).fixed_replies([row["answer"] for row in own])
    ]
    if len(replies) > FINALISTS and len(rows) > TRIAL_ROWS:
        trial = seeded("fixed", task.config).sample(list(rows), TRIAL_ROWS)
        commonest, *others = replies
        replies = [commonest, *(reply for reply, _ in _ranked(task, metrics[0], others, trial)[: FINALISTS - 1])]
    best, scores = _ranked(task, metrics[0], replies, rows)[0]
    found = [Baseline(_values(metrics, scores, rows), best["answer"])]
    if task.answer.everything(rows[0]) is not None:
        scores = [task.answer.score(Reading(task.answer.everything(row), ""), row) for row in rows]
        found.append(Baseline(_values(metrics, scores, rows), EVERYTHING))
    return max(found, key=lambda baseline: baseline.values[0] or 0)
