"""Gathering replies into runs, each with a name of its own."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, cast

from ..core import Condition
from ..errors import VGCureError
from ..store.dataset import DEFAULT_FOLDER, Dataset
from .grouping import FileGroup, grouped
from .matching import OUR_ID, matched_run
from .pool import RowPool
from .run import Run
from .sources import in_memory


class Held(NamedTuple):
    """A run that is in memory: each id's reply."""

    name: str
    replies: Mapping[str, object]


Source = Path | Held


def _tell_apart(runs: Sequence[Run], paths: Sequence[Path]) -> None:
    """Add to each run's name whatever sets it apart from the others."""
    looks_differ = len({run.look for run in runs if run.look}) > 1
    for run in runs:
        details = [run.look] if looks_differ and run.look else []
        details += [
            f"{name}: {value}" for name, value in vars(run.condition).items() if value != vars(Condition())[name]
        ]
        if details:
            run.name += f" ({', '.join(details)})"
    repeated = Counter(run.name for run in runs)
    for number, (run, path) in enumerate(zip(runs, paths, strict=True), 1):
        if repeated[run.name] > 1:
            run.name += f" [{number}: {path.name}]"


def source_of(name: str, run: str | Path | Mapping[str, object]) -> Source:
    if OUR_ID.fullmatch(name) or not (isinstance(run, str | Path) or hasattr(run, "items")):
        raise VGCureError(f"{name} has neither a path nor replies by id; give the runs as {{name: {{id: reply}}}}.")
    return Path(run) if isinstance(run, str | Path) else Held(name, run)


def _groups(sources: Sequence[Source], pool: RowPool) -> list[FileGroup]:
    if all(isinstance(source, Path) for source in sources):
        return grouped(cast(Sequence[Path], sources), pool)
    groups = []
    for source in sources:
        if isinstance(source, Path):
            groups += grouped([source], pool)
        else:
            groups.append(FileGroup(Path(), {}, [in_memory(source.name, source.replies)], source.name))
    return groups


def read_runs(sources: Sequence[Source], datasets: Sequence[str | Path] = (), names: Sequence[str] = ()) -> list[Run]:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise VGCureError(f"Two runs are named {repeated[0]!r}; give each a --name of its own.")
    named = [Dataset.open(location) for location in datasets]
    if not named and (os.environ.get("VGCURE_DATASET") or Path(DEFAULT_FOLDER, "data").is_dir()):
        named = [Dataset.open()]
    pool = RowPool()
    groups = _groups(sources, pool)
    runs = []
    for number, group in enumerate(groups):
        in_order = len(named) == len(groups) and group.kind == "table"
        runs.append(matched_run(group, [named[number]] if in_order else named, pool))
    if names and len(names) != len(runs):
        raise VGCureError(f"There are {len(runs)} runs and {len(names)} names; give one --name for each run.")
    _tell_apart(runs, [group.path for group in groups])
    for run, name in zip(runs, names, strict=False):
        run.name = name
    return runs
