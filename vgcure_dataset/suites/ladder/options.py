"""The ladder's build options."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from ...core.recipe import Flag, Options
from ...core.support.errors import VGCureError
from .rungs import RUNGS, Rung

EVERY_RUNG = tuple(range(1, len(RUNGS) + 1))


def _rung_numbers(given: str | int | Iterable[int]) -> tuple[int, ...]:
    """The rungs that a user named, in order.

    >>> _rung_numbers("5, 1-3"), _rung_numbers(2), _rung_numbers(range(1, 3))
    ((1, 2, 3, 5), (2,), (1, 2))
    """
    text = str(given) if isinstance(given, str) or not isinstance(given, Iterable) else ",".join(map(str, given))
    numbers: set[int] = set()
    for part in text.split(","):
        found = re.fullmatch(r"\s*(\d)\s*(?:-\s*(\d)\s*)?", part)
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else ()
        if not span or not set(span) <= set(EVERY_RUNG):
            raise VGCureError(f"--rungs is {text!r}; give rungs from 1 to {len(RUNGS)}, such as 1-3 or 1,2,5.")
        numbers.update(span)
    return tuple(sorted(numbers))


@dataclass(frozen=True)
class LadderOptions(Options):
    rungs: tuple[int, ...] = Flag("The ladder's rungs, such as 1-3 or 1,2,5. Default: all.").default(EVERY_RUNG)

    @classmethod
    def parse(cls, **given: Any) -> Self:
        return cls(_rung_numbers(given.get("rungs", EVERY_RUNG)))

    def record(self) -> dict[str, object]:
        """Nothing for a whole ladder, which so keeps the recipe that logs of earlier releases know it by."""
        return {} if self.rungs == EVERY_RUNG else {"rungs": list(self.rungs)}

    def includes(self, rung: Rung) -> bool:
        return RUNGS.index(rung) + 1 in self.rungs
