"""Which level each picture of a stream is of. Harder levels come in as easier ones are mastered."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

from .stream import Level

MASTERED = 0.6  # the share of rows right, at which a suite's next level comes in
MEMORY = 40  # pictures, over which a level's success is averaged
ALL_IN_BY = 0.4  # of the run, whatever the success, so that the hardest level has time to be learned
EASY_WEIGHT = 0.2  # of a level that is always right, against 1.2 for one that never is


@dataclass
class Curriculum:
    """``success`` has each level's running share of right rows, on pictures that were not yet trained on.

    It is None for a level that has not come in.

    >>> levels = [Level("any", 1), Level("any", 2), Level("any", 3)]
    >>> curriculum = Curriculum(levels, [None] * 3)
    >>> curriculum.update([(0, 1.0)] * 100, progress=0)
    >>> [weight > 0 for weight in curriculum.weights()]
    [True, True, False]
    """

    levels: Sequence[Level]
    success: list[float | None]

    def __post_init__(self) -> None:
        self.update((), progress=0)

    def update(self, outcomes: Iterable[tuple[int, float]], progress: float) -> None:
        """Each outcome is the place of a picture's level, and the share of its rows that were right."""
        for place, share in outcomes:
            before = self.success[place] or 0
            self.success[place] = before + (share - before) / MEMORY
        for suite in dict.fromkeys(level.suite for level in self.levels):
            places = [place for place, level in enumerate(self.levels) if level.suite == suite]
            for rank, place in enumerate(places):
                is_due = progress >= ALL_IN_BY * rank / len(places)
                if self.success[place] is None and (is_due or (self.success[places[rank - 1]] or 0) >= MASTERED):
                    self.success[place] = 0.0

    def weights(self) -> list[float]:
        return [0 if success is None else EASY_WEIGHT + 1 - success for success in self.success]

    def choose(self, rng: Random) -> int:
        """The place of a picture's level."""
        return rng.choices(range(len(self.levels)), self.weights())[0]
