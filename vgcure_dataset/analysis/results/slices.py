"""The ways to split a task's rows: by structure, direction, variant or size."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from ...core import Row
from ...core.support.errors import VGCureError
from .tidy import Slice

# Fixed, so that the bins of any two runs are the same. Spreadsheets would take "5-9" for a date.
_STARTS = (0, 5, 10, 15, 20, 30, 50, 100)
_BINS = (*(f"{start} to {end - 1}" for start, end in pairwise(_STARTS)), f"{_STARTS[-1]} or more")
_DEGREES = (0, 1, 2, 3, 4, 5, 6)
_DEGREE_BINS = (*(f"{start} to under {end}" for start, end in pairwise(_DEGREES)), f"{_DEGREES[-1]} or more")


def _bin(size: int | None) -> str:
    return "unknown" if size is None else _BINS[bisect_right(_STARTS, size) - 1]


def _degree_bin(degree: float | None) -> str:
    return "unknown" if degree is None else _DEGREE_BINS[bisect_right(_DEGREES, degree) - 1]


_VALUE_OF: dict[str, Callable[[Row], str | bool]] = {
    "structure": lambda row: row["structure"],
    "directed": lambda row: row["directed"],
    "variant": lambda row: row["variant"],
    "nodes": lambda row: _bin(row.get("num_nodes")),
    "edges": lambda row: _bin(row.get("num_edges")),
    "avg_degree": lambda row: _degree_bin(row.get("avg_degree")),
}


def split_columns(by: str | Iterable[str]) -> list[str]:
    """The columns that a user named, less ``task``, by which scores are always given."""
    names = [name.strip().lower() for part in ([by] if isinstance(by, str) else by) for name in part.split(",")]
    if unknown := [name for name in names if name not in (*_VALUE_OF, "task")]:
        raise VGCureError(f"Scores cannot be split by {unknown[0]!r}; choose from {', '.join(_VALUE_OF)}, task.")
    return [name for name in dict.fromkeys(names) if name != "task"]


def slice_of(by: Sequence[str], row: Row) -> Slice:
    return tuple([(column, _VALUE_OF[column](row)) for column in by])


def in_order(slices: Iterable[Slice]) -> list[Slice]:
    """Each slice once: bins by size, and anything else by name."""

    def place(value: object) -> tuple[int, str]:
        return (_BINS.index(value), "") if value in _BINS else (len(_BINS), str(value))

    return sorted(set(slices), key=lambda part: [place(value) for _, value in part])
