"""The three configs, and their metrics."""

from collections.abc import Sequence

import numpy as np

from ...answers import Truth
from ...core import Metric, Row, Score, Task
from ...core.metric import ACCURACY, Sums, ratio
from . import checks


def _by_label(score: Score, row: Row) -> Sequence[float]:
    """A score and a count for the picture of which the claim is true, and then for the other."""
    return (score.value, 1, 0, 0) if score.gold else (0, 0, score.value, 1)


def _both_right(sums: Sums) -> Sums:
    """A whole pair's score, and 1 to count it. Under --repeats the score is the chance that two replies are right."""
    each = ratio(sums[:, ::2], sums[:, 1::2], 0)
    return np.column_stack([each.prod(1), (sums[:, 1::2] > 0).all(1)])


def _lacks_a_row(sums: Sums) -> Sums:
    return ((sums[:, 1:2] > 0) != (sums[:, 3:4] > 0)).astype(float)


PAIR_ACCURACY = Metric("pair_accuracy", "Pairs", _by_label, per_graph=_both_right, chance=0.25)
UNPAIRED = Metric(
    "unpaired", "Unpaired", _by_label, lambda sums: sums[..., 0], False, fraction=False, per_graph=_lacks_a_row
)

TASKS = [
    Task(
        code,
        Truth(),
        checks.claim,
        title=title,
        category="minimal pairs",
        format="fc",
        metrics=(PAIR_ACCURACY, ACCURACY),
        tallies=(UNPAIRED,),
        paired=True,
    )
    for code, title in (
        ("lines", "Two lines swap ends"),
        ("arrows", "One arrow is reversed"),
        ("labels", "Two labels change places"),
    )
]
