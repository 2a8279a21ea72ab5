"""What readers share whose answer has several parts, any of which may be missing."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from .reader import Undecided

T = TypeVar("T")
Record = dict[str, Any]


def part(read: Callable[[], T | None]) -> T | None:
    """One part of a record. A hedge about it leaves the others standing."""
    with suppress(Undecided):
        return read()
    return None


def record(**parts: object) -> Record | None:
    return parts if any(value is not None for value in parts.values()) else None
