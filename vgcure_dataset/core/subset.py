"""A subset: a fixed sample of some suites' rows, for a run that costs less than the whole."""

import json
import lzma
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from .row import Row
from .task import Task
from .views import TaskFilter, every_task


@dataclass(frozen=True)
class Subset:
    """One suite's share of a subset. Its rows keep their ids, and are stored again in a config of their own.

    Attributes:
        name: The name of that config. Suites of one package that give the same name share one subset.
        jobs: How many of the suite's first jobs it takes its pictures from.
        picks: Which of the suite's tasks it has.
        questions: How many of a task's first questions about each picture it has. The default is all of them.
        shipped: A file with these rows of the default build, less their pictures, so that a run needs no build.
    """

    name: str
    jobs: int
    picks: TaskFilter = every_task
    questions: int | None = None
    shipped: Path | None = None


class Share(NamedTuple):
    """One suite's rows of a subset, and the build that they are from. Its file is this as JSON, compressed."""

    subset: str
    rows: list[Row]
    recipe: dict[str, Any]
    fingerprint: str  # of the whole build
    full_counts: dict[str, int]  # the rows of each config in the whole build
    own_fingerprint: str = ""  # of these rows alone, with the pictures that the whole build has
    sources: Sequence[str] = ()  # that the build's graphs are sampled from, for the card's credits
    replaced: Mapping[str, int] = {}  # the graphs of each structure that the whole build passed over

    @classmethod
    def read(cls, path: Path) -> "Share":
        return cls(**json.loads(lzma.decompress(path.read_bytes())))


def subset_group(subset: str) -> str:
    """The group that runs a subset, such as ``vgcure_mini``."""
    return f"vgcure_{subset}"


def subset_task(subset: str, task: Task) -> str:
    """A harness's name for one task's rows in a subset, such as ``vgcure_mini_nr_fc``."""
    return f"{subset_group(subset)}_{task.config.lower()}"
