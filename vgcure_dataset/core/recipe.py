"""Everything that decides the content of one suite's build."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, Generic, NamedTuple, Self, TypeVar

from .support.errors import VGCureError
from .wording import Wording

MOST_GRAPHS = 100_000

Recorded = Mapping[str, Any]  # a recipe as a dataset's card holds it


def numbers_in(flag: str, given: str | int | Iterable[int], highest: int) -> tuple[int, ...]:
    """The levels that a user named, in order.

    >>> numbers_in("--rungs", "5, 1-3", 8), numbers_in("--rungs", 2, 8), numbers_in("--rungs", range(1, 3), 8)
    ((1, 2, 3, 5), (2,), (1, 2))
    """
    text = str(given) if isinstance(given, str) or not isinstance(given, Iterable) else ",".join(map(str, given))
    numbers: set[int] = set()
    for part in text.split(","):
        found = re.fullmatch(r"\s*(\d\d?)\s*(?:-\s*(\d\d?)\s*)?", part)
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not span or span[0] < 1 or span[-1] > highest:
            raise VGCureError(f"{flag} is {text!r}; give {flag[2:]} from 1 to {highest}, such as 1-3 or 1,2,5.")
        numbers.update(span)
    return tuple(sorted(numbers))


class Flag(NamedTuple):
    """How ``vgcure build`` takes an option of one of our suites."""

    help: str
    kind: Any = str  # the type of its value
    spelling: str = ""  # if that is not the option's name
    metavar: str | None = None

    def default(self, value: object) -> Any:
        """The field of an ``Options`` class that has this flag."""
        return field(default=value, metadata={"flag": self})


@dataclass(frozen=True)
class Options:
    """A suite's own build options. A subclass adds a field, with a default, for each."""

    @classmethod
    def keywords(cls) -> list[str]:
        """The keywords of ``build`` that the suite obeys."""
        return [option.name for option in fields(cls)]

    @classmethod
    def flags(cls) -> dict[str, Flag]:
        return {option.name: option.metadata["flag"] for option in fields(cls) if "flag" in option.metadata}

    @classmethod
    def parse(cls, **given: Any) -> Self:
        """The options from those keywords that the user gave. Raises ``VGCureError`` on a bad one."""
        return cls(**given)

    def record(self) -> dict[str, object]:
        """The options as the card records them: JSON values, with no path from this machine."""
        return asdict(self)

    @property
    def if_undrawable(self) -> str:
        """The cause and the remedy, for a build in which no graph could be drawn."""
        return "they are too large or too dense; ask for smaller ones"

    @property
    def growth(self) -> float:
        """How many times the usual space a graph will need."""
        return 1

    def includes(self, level: int) -> bool:
        """Whether they leave in one of the suite's levels, which count from 1."""
        return True


O = TypeVar("O", bound=Options, covariant=True)  # noqa: E741


@dataclass(frozen=True)
class Recipe(Generic[O]):
    """What a suite is asked to build.

    Attributes:
        options: The suite's own options.
        wording: The words of the prompts.
        seed: To be part of every seed that the suite draws from.
        graphs: The size that the user asked for; None for the suite's default.
        sources: Where the files that ``Suite.sources`` names lie. It has no effect on content.
        for_training: Whether the graphs must be ones that no test build holds. That is so under ``--split train`` and
            ``--split validation``, in a suite that ``can_train``.
        for_validation: Whether it is the second of those.
        verbose: Whether to tell the user what is being done. It has no effect on content.
    """

    options: O
    wording: Wording
    seed: int = 0
    graphs: int | None = None
    sources: Path = Path()
    verbose: bool = False
    for_training: bool = False
    for_validation: bool = False

    def __post_init__(self) -> None:
        if self.graphs is not None and not 1 <= self.graphs <= MOST_GRAPHS:
            raise VGCureError(f"--graphs is {self.graphs}; give a number from 1 to {MOST_GRAPHS:,}.")

    @property
    def added_split(self) -> str:
        """The split that is built beside the suite's own; empty if it is the suite's own that is built."""
        if not self.for_training:
            return ""
        return "validation" if self.for_validation else "train"

    @property
    def stream(self) -> int | str:
        """The seed, or under ``for_training`` one that no other split has."""
        return f"{self.added_split} {self.seed}" if self.added_split else self.seed

    def record(self) -> dict[str, object]:
        return {
            "seed": self.seed,
            "graphs": self.graphs,
            **self.options.record(),
            "wording": dict(self.wording.replaced),
        }
