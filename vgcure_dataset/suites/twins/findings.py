"""What a run's pairs show that it sees, in words."""

from collections.abc import Iterator

from ...core.estimate import Estimate
from ...core.views import Scores
from .tasks import PAIR_ACCURACY

SEEN = {"twins_lines": "where lines lead", "twins_arrows": "arrowheads", "twins_labels": "edge labels"}
RELIABLE = 0.9  # of pairs


def _verb(pairs: Estimate) -> str:
    """A model that ignores the edit gives both twins one answer, and so scores below a coin."""
    low, high = pairs.interval or (0, 1)
    chance = PAIR_ACCURACY.chance or 0
    if high < chance:
        return "ignores"
    if low <= chance:
        return "is not shown to see"
    return "sees" if pairs.value >= RELIABLE else "partly sees"


def findings(run: Scores) -> Iterator[str]:
    clauses = [
        f"{_verb(pairs)} {thing} ({round(pairs.value * pairs.graphs):,} of {pairs.graphs:,} pairs)"
        for config, thing in SEEN.items()
        if (pairs := run.estimate(config))
    ]
    if clauses:
        yield f"It {' and '.join(filter(None, [', '.join(clauses[:-1]), clauses[-1]]))}."
