"""What a score can be had for without looking at the picture."""

from ..scoring import score
from ..seeds import seeded
from .scored import TaskScores

CHANCE_DRAWS = 1500


def chance(scores: TaskScores) -> list[float | None]:
    """Each metric for replies that are the gold answers of rows drawn at random."""
    if scores.task.answer.chance is not None:
        return [scores.task.answer.chance] * len(scores.metrics)
    rng, rows = seeded("chance", scores.task.config), [item.row for item in scores.items]
    pairs = ((rng.choice(rows), rng.choice(rows)) for _ in range(CHANCE_DRAWS))
    drawn = [(score(row, other["answer"]), row) for row, other in pairs if row["graph_id"] != other["graph_id"]]
    return [metric.of(metric.terms(*pair) for pair in drawn) if drawn else None for metric in scores.metrics]
