"""Gathering reply files into runs, and matching each run to its dataset."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, cast

from .. import registry
from ..core import Condition, Row, Task
from ..core.release import AUTHORS, OURS
from ..core.row import config_of
from ..errors import VGCureError
from ..store.dataset import DEFAULT_FOLDER, Dataset
from ..store.schema import MINI
from .grouping import FileGroup, grouped
from .logs import Stamp
from .pool import RowPool
from .sources import Reply, in_memory

MANY_ROWS = 50_000  # for which progress is shown
_OUR_ID = re.compile(r"\w+-.+-[0-9a-f]{10}")


class Held(NamedTuple):
    """A run that is in memory: each id's reply."""

    name: str
    replies: Mapping[str, object]


Source = Path | Held


@dataclass
class Run:
    """One model's replies under one condition."""

    name: str
    model: str
    rows: dict[str, tuple[Row, Reply]] = field(default_factory=dict)  # by id
    dataset: Dataset | None = None
    logged: bool = False  # whether lmms-eval wrote it, so that ``model`` is known
    prompts_by: dict[str, str] = field(default_factory=dict)  # for each suite whose rows are its authors' own
    condition: Condition = field(default_factory=Condition)
    look: str = ""
    versions: dict[str, int] = field(default_factory=dict)  # of each task, by config, if it was logged
    duplicates: int = 0
    unknown: list[str] = field(default_factory=list)
    missing: dict[str, int] = field(default_factory=dict)  # by config, for those that the run has
    notes: list[str] = field(default_factory=list)
    mini: Mapping[str, int] = field(default_factory=dict)  # the rows of each config in mini, if the run is on that

    def could_answer(self, task: Task) -> bool:
        is_in_mini = task.config in self.mini or not (self.mini and registry.suites()[task.suite].mini)
        return self.condition.can_ask(task) and is_in_mini and (not self.dataset or task.config in self.dataset.files)


def _suite_of(config: str) -> str:
    return registry.tasks()[config].suite


def _built_by(dataset: Dataset, stamps: Mapping[str, Stamp]) -> bool:
    builds = dataset.suites
    return all(suite in builds and builds[suite].fingerprint == stamp.fingerprint for suite, stamp in stamps.items())


def _refuse_other_builds(run: Run, stamps: Mapping[str, Stamp], named: Sequence[Dataset]) -> None:
    """A dataset that the user named must be the run's build, or a style variant of it."""
    for suite, stamp in stamps.items():
        builds = [dataset.suites[suite] for dataset in named if suite in dataset.suites]
        same = any(build.fingerprint == stamp.fingerprint for build in builds)
        variant = any(build.basis == stamp.basis and build.look != stamp.look for build in builds)
        if builds and not (same or variant):
            raise VGCureError(
                f"{run.name} was run on another build of the dataset (fingerprint {stamp.fingerprint}, then at "
                f"{stamp.dataset}) than {named[0].location} ({builds[0].fingerprint}); give --dataset that build."
            )


def _from_log(run: Run, named: Sequence[Dataset]) -> None:
    """Find the build that a log came from."""
    found = list(dict.fromkeys(reply.stamp for _, reply in run.rows.values() if reply.stamp))
    stamps = {_suite_of(stamp.config): stamp for stamp in found}
    if any(stamp.fingerprint != stamps[_suite_of(stamp.config)].fingerprint for stamp in found):
        raise VGCureError(f"The logs of {run.name} come from two builds of the dataset; keep each build's logs apart.")
    run.logged, run.condition, run.look = True, Condition(found[0].input, found[0].prompt), max(s.look for s in found)
    run.versions = {stamp.config: stamp.task_version for stamp in found}
    run.dataset = next((dataset for dataset in named if _built_by(dataset, stamps)), None)
    if run.dataset:
        return
    _refuse_other_builds(run, stamps, named)
    with suppress(VGCureError):
        if Path(found[0].dataset).is_dir() and _built_by(recorded := Dataset.open(found[0].dataset), stamps):
            run.dataset = recorded
            return
    run.notes.append("Its dataset is not at hand, so missing rows are not counted and pictures are not shown.")


def _from_dataset(run: Run, replies: Mapping[str, Reply], named: Sequence[Dataset], pool: RowPool) -> None:
    """Look up the rows of bare ids, in whichever dataset has the most of them."""
    asked = set(map(config_of, replies))
    configs = [config for config in registry.tasks() if config in asked]

    def known(dataset: Dataset) -> dict[str, Row]:
        rows = (row for config in configs if config in dataset.files for row in pool.of_config(dataset, config))
        return {row["id"]: row for row in rows if row["id"] in replies}

    matches = [(known(dataset), dataset) for dataset in named or [Dataset.open()]]
    rows, dataset = max(matches, key=lambda pair: len(pair[0]))
    # Variants share their ids, and may call the nodes by other names.
    others = [found for found, _ in matches if found is not rows]
    if any(found[name] != rows[name] for found in others for name in found.keys() & rows.keys()):
        raise VGCureError(f"The ids in {run.name} fit several datasets; give one --dataset for each run, in order.")
    run.unknown = [name for name in replies if name not in rows]
    foreign = [name for name in run.unknown if _OUR_ID.fullmatch(name) and config_of(name) in configs]
    if not rows or len(foreign) > max(2, len(replies) // 10):
        raise VGCureError(
            f"{len(run.unknown):,} of the {len(replies):,} ids in {run.name}, such as {run.unknown[0]!r}, are not in "
            f"{dataset.location}: it was run on another build of the dataset; give --dataset that build."
        )
    run.dataset, run.rows = dataset, {name: (row, replies[name]) for name, row in rows.items()}
    run.look = max((record.look for record in dataset.suites.values()), default="")


def _from_predictions(run: Run, named: Sequence[Dataset]) -> None:
    """Complete the rows of the authors' prediction files, where one record has a graph's sizes and another does not."""
    sized = {row["graph_id"]: row for row, _ in run.rows.values() if "num_nodes" in row}
    for row, _ in run.rows.values():
        if known := sized.get(row["graph_id"]):
            nodes, edges = known["num_nodes"], known["num_edges"]
            row.update({"num_nodes": nodes, "num_edges": edges, "avg_degree": 2 * edges / nodes})
    suite = _suite_of(config_of(next(iter(run.rows))))
    run.missing = dict(Counter(config_of(name) for name, (_, reply) in run.rows.items() if not reply.answered))
    run.rows = {name: (row, reply) for name, (row, reply) in run.rows.items() if reply.answered}
    if not run.rows:
        raise VGCureError(
            f"{run.name} has the release's questions but no predictions; give the files that their script wrote."
        )
    run.dataset = next((d for d in named if suite in d.suites and d.suites[suite].imported), None)


def _prompts_by(run: Run, kind: str) -> dict[str, str]:
    imported = {config_of(name): reply for name, (row, reply) in run.rows.items() if row.get("graph") is None}
    found = {}
    for config, reply in imported.items():
        if reply.stamp:
            found[_suite_of(config)] = reply.stamp.prompts_by or OURS  # an older log, from when there was no choice
        elif kind == "table" and run.dataset:
            found[_suite_of(config)] = run.dataset.record(config).prompts_by
        else:  # their own script wrote it
            found[_suite_of(config)] = AUTHORS
    return dict(sorted(found.items()))


def _mini_counts(run: Run, dataset: Dataset, answered: Counter[str]) -> Counter[str]:
    """The rows of each config in mini, if the run has most of those of its tasks, and no others of their suite."""
    if MINI not in dataset.files:
        return Counter()
    ids = {row["id"] for row in dataset.rows(MINI, ["id"])}
    counts = Counter(map(config_of, ids))
    own = sum(answered[config] for config in counts)
    is_most = 2 * own > sum(counts[config] for config in answered)
    is_all_there_is = all(count == dataset.count(config) for config, count in counts.items())
    return counts if is_most and len(ids & run.rows.keys()) == own and not is_all_there_is else Counter()


def _run(group: FileGroup, named: Sequence[Dataset], pool: RowPool) -> Run:
    run = Run(group.model, group.model, notes=[note for file in group.files for note in file.notes])
    replies = {reply.id: reply for file in group.files for reply in file.replies}
    run.duplicates = sum(len(file.replies) for file in group.files) - len(replies)
    run.rows = {name: (reply.row, reply) for name, reply in replies.items() if reply.row}
    if group.kind == "predictions":
        _from_predictions(run, named)
    elif group.kind == "log":
        _from_log(run, named)
    else:
        _from_dataset(run, replies, named, pool)
    run.prompts_by = _prompts_by(run, group.kind)
    if run.dataset and group.kind != "predictions":
        answered = Counter(map(config_of, run.rows))
        run.mini = _mini_counts(run, run.dataset, answered)
        for config, count in answered.items():
            run.missing[config] = (run.mini.get(config) or run.dataset.count(config)) - count
    return run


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
    if _OUR_ID.fullmatch(name) or not (isinstance(run, str | Path) or hasattr(run, "items")):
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
        runs.append(_run(group, [named[number]] if in_order else named, pool))
    if names and len(names) != len(runs):
        raise VGCureError(f"There are {len(runs)} runs and {len(names)} names; give one --name for each run.")
    _tell_apart(runs, [group.path for group in groups])
    for run, name in zip(runs, names, strict=False):
        run.name = name
    return runs
