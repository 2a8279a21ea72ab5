"""Classifiers that guess a claim's label from less than its picture."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..core.support.seeds import digest

BLIND_LIMIT = 0.53
STANDARD_ERRORS = 3.3  # a sound config fails about once in 2,000 builds
FEWEST_GRAPHS = 20

Right = dict[int, bool]  # whether a reader got each row that it was tried on, by the row's place


def share_right(right: Right) -> float:
    return sum(right.values()) / len(right)


def allowance(share: float, graphs: int) -> float:
    """How far over ``share`` a score on so many graphs may be by luck."""
    return STANDARD_ERRORS * (share * (1 - share) / graphs) ** 0.5


def chance_limit(graphs: int) -> float:
    """The most that a guess between two labels may score on so many graphs."""
    return max(BLIND_LIMIT, 0.5 + allowance(0.5, graphs))


def held_out(features: NDArray[np.float64], labels: Sequence[str], graph_ids: Sequence[str]) -> Right:
    """Train gradient-boosted trees on half of the graphs, and try them on the rest; on none, if there are too few."""
    from sklearn.ensemble import HistGradientBoostingClassifier  # slow to import, and scoring does not need it

    graphs = sorted(set(graph_ids), key=digest)
    if len(graphs) < FEWEST_GRAPHS:
        return {}
    tested, answers = set(graphs[::2]), np.array(labels)
    test = np.array([graph in tested for graph in graph_ids])
    trees = HistGradientBoostingClassifier(
        max_iter=60, min_samples_leaf=min(20, len(labels) // 20), early_stopping=False, random_state=0
    )
    guesses = trees.fit(features[~test], answers[~test]).predict(features[test])
    return dict(zip(test.nonzero()[0].tolist(), (guesses == answers[test]).tolist(), strict=True))
