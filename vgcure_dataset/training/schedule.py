"""The order of a whole training run: which rows come in which step, and which go through the model together.

An optimiser *step* has the global batch of rows. It is cut into *batches*, one for each process and each round of
gradient accumulation. A *visit* is one showing of a graph's rows, which stay together if they are to be packed.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from random import Random
from typing import NamedTuple

import numpy as np

from ..core import Row, registry
from ..core.row import config_of
from ..core.support.errors import VGCureError
from ..core.support.seeds import seeded
from .examples import difficulty
from .presets import Settings

# In a curriculum, how much of the run a visit may be put off by. Models learn better from mixed levels than from one.
MIXING = 0.5

Places = list[int]  # of some training rows


class Schedule(NamedTuple):
    batches: list[Places]  # dealt to the processes in turn
    accumulation: int


def _weights(rows: Sequence[Row], given: dict[str, float]) -> list[float]:
    """Each row's weight: its config's, or else its suite's, or else 1."""
    configs = [config_of(row["id"]) for row in rows]
    tasks = registry.tasks()
    return [given.get(config, given.get(tasks[config].suite, 1)) for config in configs]


def _epoch(units: Sequence[Places], weights: Sequence[float], rng: Random) -> list[Places]:
    """Visits in random order. A row of weight 2 is in two of them, and one of weight 0.5 in one half of the time."""
    visits = []
    for places in units:
        needed = rng.random()
        while visit := [place for place in places if weights[place] > needed]:
            visits.append(visit)
            needed += 1
    rng.shuffle(visits)
    return visits


def _visits(rows: Sequence[Row], settings: Settings, rng: Random) -> list[Places]:
    units = defaultdict(list)
    for place, row in enumerate(rows):
        units[row["graph_id"] if settings.pack else place].append(place)
    weights, visits = _weights(rows, settings.weights), []
    for number in range(math.ceil(settings.epochs)):
        epoch = _epoch(list(units.values()), weights, rng)
        visits += epoch[: math.ceil(len(epoch) * min(1, settings.epochs - number))]
    return visits


def _easy_to_hard(visits: Sequence[Places], rows: Sequence[Row], rng: Random) -> list[Places]:
    """Each suite goes from its easiest graphs to its hardest over the whole run, so the suites stay evenly mixed."""
    by_suite = defaultdict(list)
    for visit in visits:
        by_suite[registry.tasks()[config_of(rows[visit[0]]["id"])].suite].append(visit)
    timed = []
    for own in by_suite.values():
        own.sort(key=lambda visit: difficulty(rows[visit[0]]))
        timed += [(rank / len(own) + MIXING * rng.random(), visit) for rank, visit in enumerate(own)]
    return [visit for _, visit in sorted(timed)]


def _steps(visits: Sequence[Places], size: int) -> Iterator[list[Places]]:
    """Each step's rows, by visit. A visit that does not fit goes on in the next step."""
    in_line = [(number, place) for number, visit in enumerate(visits) for place in visit]
    for start in range(0, len(in_line), size):
        parts = groupby(in_line[start : start + size], key=lambda pair: pair[0])
        yield [[place for _, place in part] for _, part in parts]


def _batches(step: list[Places], count: int) -> list[Places]:
    """A step's visits as so many batches. A visit is cut only if there are too few.

    >>> _batches([[1, 2], [3], [4]], 2), _batches([[1, 2, 3, 4], [5]], 3)
    ([[1, 2, 3], [4]], [[1, 2], [3, 4], [5]])
    """
    visits = list(step)
    while len(visits) < count and len(longest := max(visits, key=len)) > 1:
        at, half = visits.index(longest), len(longest) // 2
        visits[at : at + 1] = [longest[:half], longest[half:]]
    shares = np.array_split(range(len(visits)), min(count, len(visits)))
    return [[place for number in share for place in visits[number]] for share in shares]


def schedule(rows: Sequence[Row], settings: Settings, processes: int) -> Schedule:
    """The same rows and settings give the same steps, whatever the number of processes."""
    rng = seeded(settings.seed, "schedule")
    visits = _visits(rows, settings, rng)
    if not visits:
        raise VGCureError("--weight leaves no rows to train on; give some config a weight above 0.")
    if settings.curriculum:
        visits = _easy_to_hard(visits, rows, rng)
    accumulation = settings.accumulation(processes, rows_a_visit=sum(map(len, visits)) / len(visits))
    if settings.batch_size:  # then every batch has that many rows, wherever the visits end
        visits = [[place] for place in chain(*visits)]
    steps = _steps(visits, settings.global_batch_size)
    return Schedule([batch for step in steps for batch in _batches(step, accumulation * processes)], accumulation)
