"""Which files belong to one run: logs by folder and settings, prediction files by folder until they overlap."""

import json
import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from .. import registry
from ..seeds import digest
from .sources import ReplyFile, read_path

Settings = Mapping[str, object]


@dataclass
class FileGroup:
    path: Path  # as the user gave it
    settings: Settings
    files: list[ReplyFile] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return next(file.kind for file in self.files if file.replies)

    @property
    def model(self) -> str:
        """The model's name if a log gives it, and otherwise that of the file or folder."""
        if not self.settings:
            if self.path.is_dir():
                return self.path.resolve().name
            return self.path.resolve().parent.name if len(self.files) > 1 else self.path.stem
        arguments = dict(re.findall(r"(\w+)=([^,]*)", str(self.settings["model_args"] or "")))
        model = next((arguments[key] for key in ("pretrained", "model_version", "model") if key in arguments), None)
        if model is None:
            details = [arguments[key] for key in ("mode", "reply") if key in arguments]
            return " ".join([str(self.settings["model"]), *details])
        return Path(model).name + (f" + {Path(arguments['adapter']).name}" if "adapter" in arguments else "")


def _settings_in(results: Path) -> Settings:
    """The model settings in the results file that lmms-eval wrote beside its samples logs."""
    try:
        config = json.loads(results.read_bytes())["config"]
        return {key: config.get(key) for key in ("model", "model_args", "gen_kwargs")}
    except (OSError, ValueError, KeyError):
        return {}


def _turn_of(ids: set[str], turns: list[set[str]]) -> int:
    """The first of a folder's runs that has none of these rows yet. The rows are added to it."""
    turn = next((turn for turn, taken in enumerate(turns) if taken.isdisjoint(ids)), len(turns))
    if turn == len(turns):
        turns.append(set())
    turns[turn] |= ids
    return turn


def grouped(paths: Sequence[Path]) -> list[FileGroup]:
    settings_in = cache(_settings_in)
    groups: dict[Hashable, FileGroup] = {}
    turns: dict[Hashable, list[set[str]]] = {}
    for number, path in enumerate(paths):
        argument = number if path.is_dir() else None  # files that are named one by one may join, and folders never do
        for file in read_path(path):
            settings: Settings = {}
            key: Hashable = (number, file.path)
            if file.replies and (stamp := file.replies[0].stamp):
                settings = settings_in(file.path.with_name(f"{file.path.name.split('_samples_')[0]}_results.json"))
                key = (argument, file.path.parent, digest(settings), stamp.input, stamp.dataset)
            elif file.kind == "predictions":
                # A release's files lie in one folder for each category of task.
                in_category = file.path.parent.name in {task.category for task in registry.tasks().values()}
                folder = path if path.is_dir() else file.path.parents[1 if in_category else 0]
                ids = {reply.id for reply in file.replies}
                key = (argument, folder, _turn_of(ids, turns.setdefault((argument, folder), [])))
            elif not file.replies and groups:  # nothing but a cut-off line
                key = list(groups)[-1]
            groups.setdefault(key, FileGroup(path, settings)).files.append(file)
    return list(groups.values())
