"""Gathering reply files into runs, and matching each run to its dataset."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from ..errors import VGCureError
from ..seeds import digest
from ..store.dataset import DEFAULT_FOLDER, Dataset, Row
from ..suites import CONFIGS
from .logs import COLUMNS
from .sources import ReplyFile, read_path, run_settings


@dataclass
class Run:
    """One model's replies under one condition."""

    name: str
    model: str
    rows: dict[str, tuple[Row, str | None]] = field(default_factory=dict)  # by id
    dataset: Dataset | None = None
    on_release: bool = False  # whether the rows are the authors' own
    input: str = "image"
    look: str = ""
    duplicates: int = 0
    unknown: list[str] = field(default_factory=list)
    missing: dict[str, int] = field(default_factory=dict)  # by config, for those that the run has
    notes: list[str] = field(default_factory=list)


def _first_row(file: ReplyFile) -> Row:
    return (file.replies[0].row if file.replies else None) or {}


def _grouped(paths: Sequence[Path]) -> list[tuple[Path, dict[str, Any], list[ReplyFile]]]:
    """The files of each run: logs by folder and settings, prediction files by folder until they overlap."""
    settings_of = cache(run_settings)
    groups: dict[object, tuple[Path, dict[str, Any], list[ReplyFile]]] = {}
    taken: dict[object, set[str]] = {}
    for number, path in enumerate(paths):
        argument = number if path.is_dir() else None
        for file in read_path(path):
            settings: dict[str, Any] = {}
            key: object = (number, file.path)
            if file.kind == "log":
                stem = file.path.name.split("_samples_")[0]
                settings = settings_of(file.path.with_name(f"{stem}_samples_"))
                key = (
                    argument,
                    file.path.parent,
                    digest(settings),
                    _first_row(file)["input"],
                    _first_row(file)["dataset"],
                )
            elif file.kind == "release":
                folder = (
                    path if path.is_dir() else re.sub(r"[/\\](understanding|reasoning)$", "", str(file.path.parent))
                )
                ids, turn = {reply.id for reply in file.replies}, 0
                while ids & taken.setdefault(key := (argument, folder, turn), set()):
                    turn += 1
                taken[key] |= ids
            elif not file.replies and groups:  # nothing but a cut-off line
                key = list(groups)[-1]
            groups.setdefault(key, (path, settings, []))[2].append(file)
    return list(groups.values())


def _model_name(path: Path, settings: dict[str, Any], files: Sequence[ReplyFile]) -> str:
    if not settings:
        return path.resolve().name if path.is_dir() else path.resolve().parent.name if len(files) > 1 else path.stem
    arguments = dict(re.findall(r"(\w+)=([^,]*)", str(settings["model_args"] or "")))
    model = next((arguments[key] for key in ("pretrained", "model_version", "model") if key in arguments), None)
    if model is None:
        return " ".join([settings["model"], *(arguments[key] for key in ("mode", "reply") if key in arguments)])
    return Path(model).name + (f" + {Path(arguments['adapter']).name}" if "adapter" in arguments else "")


def _built_by(dataset: Dataset, stamps: dict[str, Row]) -> bool:
    return all(
        suite in dataset.suites and dataset.suites[suite].fingerprint == row["fingerprint"]
        for suite, row in stamps.items()
    )


def _dataset_of_log(run: Run, named: Sequence[Dataset]) -> Dataset | None:
    """The build that a log came from. A named dataset must be that build, or a style variant of it."""
    stamps: dict[str, Row] = {}
    for row, _ in run.rows.values():
        if stamps.setdefault(CONFIGS[row["config"]].suite, row)["fingerprint"] != row["fingerprint"]:
            raise VGCureError(
                f"The logs of {run.name} come from two builds of the dataset; keep each build's logs apart."
            )
    for dataset in named:
        if _built_by(dataset, stamps):
            return dataset
    for suite, row in stamps.items():
        records = [dataset.suites[suite] for dataset in named if suite in dataset.suites]
        related = [
            r
            for r in records
            if r.fingerprint == row["fingerprint"] or (r.basis == row["basis"] and r.look != row["look"])
        ]
        if records and not related:
            raise VGCureError(
                f"{run.name} was run on another build of the dataset (fingerprint {row['fingerprint']}, then at "
                f"{row['dataset']}) than {named[0].location} ({records[0].fingerprint}); give --dataset that build."
            )
    location = next(iter(stamps.values()))["dataset"]
    try:
        if Path(location).is_dir() and _built_by(recorded := Dataset.open(location), stamps):
            return recorded
    except VGCureError:
        pass
    run.notes.append("Its dataset is not at hand, so missing rows are not counted and pictures are not shown.")
    return None


def _from_dataset(run: Run, texts: dict[str, str | None], named: Sequence[Dataset]) -> None:
    """Look up the rows of bare ids, in whichever dataset has the most of them."""
    configs = {name.split("-")[0] for name in texts} & CONFIGS.keys()

    def known(dataset: Dataset) -> dict[str, Row]:
        rows = ((config, row) for config in configs & dataset.files.keys() for row in dataset.rows(config, COLUMNS))
        return {row["id"]: row | {"config": config} for config, row in rows if row["id"] in texts}

    matches = [(known(dataset), dataset) for dataset in named or [Dataset.open()]]
    rows, dataset = max(matches, key=lambda pair: len(pair[0]))
    # Variants share their ids, and may call the nodes by other names.
    if any(found[name] != rows[name] for found, _ in matches for name in found.keys() & rows.keys()):
        raise VGCureError(f"The ids in {run.name} fit several datasets; give one --dataset for each run, in order.")
    run.unknown = [name for name in texts if name not in rows]
    foreign = [
        name for name in run.unknown if re.fullmatch(r"\w+-.+-\d+-[0-9a-f]{10}", name) and name.split("-")[0] in configs
    ]
    if not rows or len(foreign) > max(2, len(texts) // 10):
        raise VGCureError(
            f"{len(run.unknown):,} of the {len(texts):,} ids in {run.name}, such as {run.unknown[0]!r}, are not in "
            f"{dataset.location}: it was run on another build of the dataset; give --dataset that build."
        )
    run.dataset, run.rows = dataset, {name: (row, texts[name]) for name, row in rows.items()}
    run.look = dataset.suites["vgcure"].look if "vgcure" in dataset.suites else ""


def _from_release(run: Run, named: Sequence[Dataset]) -> None:
    sizes = {row["graph_id"]: row for row, _ in run.rows.values() if "num_nodes" in row}
    for row, _ in run.rows.values():
        nodes, edges = (sizes.get(row["graph_id"], {}).get(name) for name in ("num_nodes", "num_edges"))
        row.update(num_nodes=nodes, num_edges=edges, avg_degree=nodes and 2 * (edges or 0) / nodes)
    run.missing = dict(Counter(row["config"] for row, _ in run.rows.values() if not row["answered"]))
    run.rows = {name: pair for name, pair in run.rows.items() if pair[0]["answered"]}
    if not run.rows:
        raise VGCureError(
            f"{run.name} has the release's questions but no predictions; give the files that their script wrote."
        )
    run.on_release = True
    run.dataset = next((d for d in named if "vgcure" in d.suites and d.suites["vgcure"].imported), None)


def _run(path: Path, settings: dict[str, Any], files: Sequence[ReplyFile], named: Sequence[Dataset]) -> Run:
    model = _model_name(path, settings, files)
    run = Run(model, model, notes=[note for file in files for note in file.notes])
    replies = {reply.id: reply for file in files for reply in file.replies}
    run.duplicates = sum(len(file.replies) for file in files) - len(replies)
    run.rows = {name: (reply.row, reply.text) for name, reply in replies.items() if reply.row}
    kind = next(file.kind for file in files if file.replies)
    if kind == "release":
        _from_release(run, named)
        return run
    if kind == "log":
        run.dataset = _dataset_of_log(run, named)
        run.input, run.look = (max(row[key] for row, _ in run.rows.values()) for key in ("input", "look"))
    else:
        _from_dataset(run, {name: reply.text for name, reply in replies.items()}, named)
    run.on_release = all(row["graph"] is None for row, _ in run.rows.values())
    if run.dataset:
        answered = Counter(row["config"] for row, _ in run.rows.values())
        run.missing = {config: run.dataset.count(config) - count for config, count in answered.items()}
    return run


def read_runs(paths: Sequence[Path], datasets: Sequence[str] = (), names: Sequence[str] = ()) -> list[Run]:
    named = [Dataset.open(location) for location in datasets]
    if not named and (os.environ.get("VGCURE_DATASET") or Path(DEFAULT_FOLDER, "data").is_dir()):
        named = [Dataset.open()]
    groups = _grouped(paths)
    runs = []
    for number, (path, settings, files) in enumerate(groups):
        in_order = len(named) == len(groups) and all(file.kind == "table" for file in files)
        runs.append(_run(path, settings, files, [named[number]] if in_order else named))
    if names and len(names) != len(runs):
        raise VGCureError(f"There are {len(runs)} runs and {len(names)} names; give one --name for each run.")
    looks = {run.look for run in runs if run.look}
    for run in runs:
        details = [run.look] * (len(looks) > 1) + [f"input: {run.input}"] * (run.input != "image")
        run.name += f" ({', '.join(filter(None, details))})" if any(details) else ""
    repeated = Counter(run.name for run in runs)
    for number, (run, (path, _, _)) in enumerate(zip(runs, groups, strict=True)):
        if names:
            run.name = names[number]
        elif repeated[run.name] > 1:
            run.name = f"{run.name} [{number + 1}: {path.name}]"
    return runs
