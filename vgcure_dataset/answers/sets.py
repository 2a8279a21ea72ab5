"""Comparing sets."""

from collections.abc import Collection, Hashable


def set_f1(given: Collection[Hashable], wanted: Collection[Hashable]) -> float:
    """The harmonic mean of precision and recall; 1 for two empty sets."""
    return 2 * len({*given} & {*wanted}) / (len({*given}) + len({*wanted})) if given or wanted else 1.0
