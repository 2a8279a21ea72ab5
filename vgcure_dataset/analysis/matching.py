"""Matching a run's replies to the rows and the dataset that they answer."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from .. import registry
from ..core import Condition, Row
from ..core.release import AUTHORS, OURS
from ..core.row import config_of
from ..errors import VGCureError
from ..store.dataset import Dataset
from ..store.schema import MINI
from .grouping import FileGroup
from .logs import Stamp
from .pool import RowPool
from .run import Run
from .sources import Reply

OUR_ID = re.compile(r"\w+-.+-[0-9a-f]{10}")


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
    run.fingerprints = {suite: stamps[suite].fingerprint for suite in sorted(stamps)}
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
    foreign = [name for name in run.unknown if OUR_ID.fullmatch(name) and config_of(name) in configs]
    if not rows or len(foreign) > max(2, len(replies) // 10):
        raise VGCureError(
            f"{len(run.unknown):,} of the {len(replies):,} ids in {run.name}, such as {run.unknown[0]!r}, are not in "
            f"{dataset.location}: it was run on another build of the dataset; give --dataset that build."
        )
    run.dataset, run.rows = dataset, {name: (row, replies[name]) for name, row in rows.items()}
    suites = sorted({_suite_of(config) for config in configs if config in dataset.files})
    run.fingerprints = {suite: dataset.suites[suite].fingerprint for suite in suites}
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


def matched_run(group: FileGroup, named: Sequence[Dataset], pool: RowPool) -> Run:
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
    elif any(file.is_of_mini for file in group.files):  # its dataset is not at hand
        run.mini = Counter(config_of(reply.id) for file in group.files if file.is_of_mini for reply in file.replies)
    return run
