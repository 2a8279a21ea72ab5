"""The ladder's build options."""

from dataclasses import dataclass
from typing import Any, Self

from ...core.recipe import Flag, Options, numbers_in
from .rungs import RUNGS

EVERY_RUNG = tuple(range(1, len(RUNGS) + 1))


@dataclass(frozen=True)
class LadderOptions(Options):
    rungs: tuple[int, ...] = Flag("The ladder's rungs, such as 1-3 or 1,2,5. Default: all.").default(EVERY_RUNG)

    @classmethod
    def parse(cls, **given: Any) -> Self:
        return cls(numbers_in("--rungs", given.get("rungs", EVERY_RUNG), len(RUNGS)))

    def record(self) -> dict[str, object]:
        """Nothing for a whole ladder, which so keeps the recipe that logs of earlier releases know it by."""
        return {} if self.rungs == EVERY_RUNG else {"rungs": list(self.rungs)}

    def includes(self, level: int) -> bool:
        return level in self.rungs
