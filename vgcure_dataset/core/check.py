"""The result of one check."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

SHOWN = 20


class Floor(NamedTuple):
    """The score that needs only part of the picture: that of a simulated model which ignores the rest."""

    reader: str  # what the simulated model does, such as "ignores the labels"
    accuracy: float | None
    pair_accuracy: float | None = None
    problems: Sequence[str] = ()  # if it ought not to do so well


@dataclass
class Check:
    name: str
    summary: str
    problems: list[str] = field(default_factory=list)  # each starts with the row, picture or file at fault
    notes: list[str] = field(default_factory=list)
    figures: dict[str, Any] = field(default_factory=dict)

    @property
    def passed(self) -> bool:
        return not self.problems

    def lines(self) -> Iterator[str]:
        yield f"{'ok  ' if self.passed else 'FAIL'} {self.name}: {self.summary}"
        yield from (f"       {note}" for note in self.notes)
        yield from (f"     ! {problem}" for problem in self.problems[:SHOWN])
        if len(self.problems) > SHOWN:
            yield f"     ! and {len(self.problems) - SHOWN:,} more; --json lists them all"
