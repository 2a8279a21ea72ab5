"""What a task's scores can be had for without looking at the picture."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from .core import Metric, Row, Score, Task
from .scoring import score
from .seeds import seeded

CHANCE_DRAWS = 1500
TRIAL_ROWS = 400  # on which the fixed replies are tried, before the best few are scored on every row
FINALISTS = 2


class Baseline(NamedTuple):
    values: list[float | None]  # one for each metric
    reply: str = ""


def _value(metric: Metric, scores: Sequence[Score], rows: Sequence[Row]) -> float | None:
    return metric.of(map(metric.terms, scores, rows), (row["graph_id"] for row in rows)) if rows else None


def chance(task: Task, metrics: Sequence[Metric], rows: Sequence[Row]) -> Baseline:
    """For a coin, or else for replies that are the gold answers of other graphs' rows."""
    if task.answer.chance is not None:
        return Baseline([metric.chance or task.answer.chance for metric in metrics])
    rng = seeded("chance", task.config)
    pairs = [(rng.choice(rows), rng.choice(rows)) for _ in range(CHANCE_DRAWS)]
    pairs = [(row, other) for row, other in pairs if row["graph_id"] != other["graph_id"]]
    scores = [score(row, other["answer"]) for row, other in pairs]
    return Baseline([_value(metric, scores, [row for row, _ in pairs]) for metric in metrics])


def _scores_of(reply: str, task: Task, rows: Sequence[Row]) -> list[Score]:
    known: dict[Hashable, Score] = {}
    scores = []
    for place, row in enumerate(rows):
        kind = task.answer_to(row)
        key = (kind.name, row["answer"], row.get("directed")) if kind.graded_by_gold_alone else place
        if key not in known:
            known[key] = score(row, reply)
        scores.append(known[key])
    return scores


def best_fixed(task: Task, metrics: Sequence[Metric], rows: Sequence[Row]) -> Baseline:
    """For the one reply that does best by the first metric, if it is given to every row."""

    def merit(reply: str, tried_on: Sequence[Row]) -> float:
        value = _value(metrics[0], _scores_of(reply, task, tried_on), tried_on)
        return -float("inf") if value is None else value if metrics[0].higher_is_better else -value

    def of_type(name: str) -> list[str]:
        return [row["answer"] for row in rows if task.answer_to(row).name == name]

    replies = [reply for kind in task.answer_types for reply in kind.fixed_replies(of_type(kind.name))]
    if len(replies) > FINALISTS and len(rows) > TRIAL_ROWS:
        trial = seeded("fixed", task.config).sample(list(rows), TRIAL_ROWS)
        commonest, *others = replies
        replies = [commonest, *sorted(others, key=lambda reply: -merit(reply, trial))[: FINALISTS - 1]]
    best = max(replies, key=lambda reply: merit(reply, rows)) if len(replies) > 1 else replies[0]
    scores = _scores_of(best, task, rows)
    return Baseline([_value(metric, scores, rows) for metric in metrics], best)
