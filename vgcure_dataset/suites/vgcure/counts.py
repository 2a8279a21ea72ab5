"""False counts that are near the truth and, over a build, distributed exactly like it."""

from collections import Counter
from functools import lru_cache
from random import Random

import numpy as np

NEARBY = 3


@lru_cache(maxsize=16)
def _transitions(histogram: tuple[tuple[int, int], ...]) -> dict[int, list[float]] | None:
    """For each true count, the weights of the false ones; None if no weights can hide the truth.

    A symmetric kernel with an empty diagonal is scaled (Sinkhorn) until both its margins are the
    histogram. That is impossible once one value makes up more than half.
    """
    values, counts = np.array(histogram, float).T
    share = counts / counts.sum()
    if share.max() > 0.5:
        return None
    gap = abs(values[:, None] - values)
    kernel = np.where(gap > 0, np.exp(-gap / 1.2) + 1e-9, 0)
    scale = np.ones(len(values))
    for _ in range(2000):
        scale = np.sqrt(scale * share / (kernel * scale).sum(1))
    weights = kernel * scale
    weights /= weights.sum(1, keepdims=True)
    return dict(zip(values.astype(int).tolist(), weights.round(9).tolist(), strict=True))


def false_count(truth: int, histogram: Counter[int], rng: Random) -> int:
    """A wrong count for a claim, given how often each count is true in the build."""
    ordered = tuple(sorted(histogram.items()))
    if transitions := _transitions(ordered):
        return rng.choices([value for value, _ in ordered], transitions[truth])[0]
    nearby = [count for count in range(max(0, truth - NEARBY), truth + NEARBY + 1) if count != truth]
    return rng.choice([count for count in nearby if count in histogram] or nearby)
