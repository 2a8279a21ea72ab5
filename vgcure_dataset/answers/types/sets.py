"""Comparing sets."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence, Set

LARGEST_FIXED_SET = 100


def set_f1(given: Collection[Hashable], wanted: Collection[Hashable]) -> float:
    """The harmonic mean of precision and recall; 1 for two empty sets."""
    return 2 * len({*given} & {*wanted}) / (len({*given}) + len({*wanted})) if given or wanted else 1.0


def precision_and_recall(given: Set[Hashable], wanted: Set[Hashable]) -> dict[str, float]:
    shared = len(given & wanted)
    return {"precision": shared / max(1, len(given)), "recall": shared / max(1, len(wanted))}


def distinct_walks(walks: Sequence[Sequence[str]], directed: bool) -> set[tuple[str, ...]]:
    """An undirected path or edge counts in either direction."""
    return {tuple(walk) if directed else min(tuple(walk), tuple(walk[::-1])) for walk in walks}


def best_fixed_set(golds: Sequence[Collection[str]]) -> list[str]:
    """The names with the highest mean F1 against all of these sets.

    Once its size is chosen, each name adds its own amount to that mean, so the best of each size is easy to find.
    """
    counts = Counter((name, len(gold)) for gold in golds for name in gold)
    best: tuple[float, list[str]] = (0, [])
    for size in range(1, min(LARGEST_FIXED_SET, len({name for name, _ in counts})) + 1):
        worth: dict[str, float] = {}
        for (name, gold_size), count in counts.items():
            worth[name] = worth.get(name, 0) + count / (size + gold_size)
        chosen = sorted(worth, key=lambda name: (-worth[name], name))[:size]
        best = max(best, (sum(worth[name] for name in chosen), chosen))
    return best[1]
