"""Which files belong to one run: logs by folder and settings, prediction files by folder until they overlap."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .. import registry
from ..seeds import digest
from .pool import RowPool
from .sources import ReplyFile, read_paths

Settings = Mapping[str, object]

_HOW_IT_RAN = r"(?:^|,)(?:num_concurrent|max_retries|timeout|journal|api_key)=[^,]*"  # a rerun may change these


@dataclass
class FileGroup:
    path: Path  # as the user gave it
    settings: Settings
    files: list[ReplyFile] = field(default_factory=list)
    name: str = ""  # if it has no files of its own

    @property
    def kind(self) -> str:
        return next(file.kind for file in self.files if file.replies)

    @property
    def model(self) -> str:
        """The model's name if a log gives it, and otherwise that of the file or folder."""
        if self.name:
            return self.name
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


def _settings_of(file: ReplyFile) -> Settings:
    config = file.results.get("config")
    if not config:
        return {}
    arguments = re.sub(_HOW_IT_RAN, "", str(config.get("model_args") or "")).strip(",")
    named = {"model": config.get("model"), "model_args": arguments, "gen_kwargs": config.get("gen_kwargs")}
    return named | {"system": file.results.get("system_instruction")}


def _turn_of(ids: set[str], turns: list[set[str]]) -> int:
    """The first of a folder's runs that has none of these rows yet. The rows are added to it."""
    turn = next((turn for turn, taken in enumerate(turns) if taken.isdisjoint(ids)), len(turns))
    if turn == len(turns):
        turns.append(set())
    turns[turn] |= ids
    return turn


def grouped(paths: Sequence[Path], pool: RowPool) -> list[FileGroup]:
    groups: dict[Hashable, FileGroup] = {}
    turns: dict[Hashable, list[set[str]]] = {}
    for number, (path, files) in enumerate(zip(paths, read_paths(paths, pool), strict=True)):
        argument = number if path.is_dir() else None  # files that are named one by one may join, and folders never do
        for file in files:
            settings: Settings = {}
            key: Hashable = (number, file.path)
            if file.replies and (stamp := file.replies[0].stamp):
                settings = _settings_of(file)
                key = (
                    argument,
                    file.path.parent,
                    digest(settings),
                    stamp.input,
                    stamp.prompt,
                    stamp.dataset,
                    stamp.task_version - stamp.revision,
                )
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
