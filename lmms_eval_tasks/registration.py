"""Adding every suite's tasks to lmms-eval's index."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

import yaml

from .headline import with_headline
from .task_files import task_files

TASK_FOLDER = Path(__file__).parent / "tasks"


@cache
def task_folders() -> list[Path]:
    """The folders of task files. lmms-eval reads only files, so those that we do not ship are written for this run."""
    shipped = {
        path.relative_to(TASK_FOLDER).as_posix(): path.read_text("utf-8") for path in TASK_FOLDER.glob("*/*.yaml")
    }
    unshipped = {name: text for name, text in task_files().items() if shipped.get(name) != text}
    if not unshipped:
        return [TASK_FOLDER]
    scratch = Path(tempfile.mkdtemp(prefix="vgcure-tasks-"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    for name, text in unshipped.items():
        (scratch / name).parent.mkdir(exist_ok=True)
        (scratch / name).write_text(text, "utf-8")
    return [scratch, TASK_FOLDER]  # of two files with one name, lmms-eval takes the first


def _quickly_loaded(file: Any) -> Any:
    """As ``yaml.full_load``, with libyaml's parser. lmms-eval reads thousands of task files at each start."""
    loader: Any = getattr(yaml, "CFullLoader", yaml.FullLoader)(file)
    loader.yaml_constructors = yaml.FullLoader.yaml_constructors  # where lmms-eval adds its own tag
    loader.name = file.name  # which that tag reads
    return loader.get_single_data()


def register(manager: Any) -> None:
    """Extend the ``TaskManager`` class, and lmms-eval's tables, which have no hooks for these."""
    from lmms_eval import utils

    utils.make_table = with_headline(utils.make_table)
    index, read, folders = manager.initialize_tasks, manager._get_config, task_folders()

    def initialize_tasks(self: Any, include_path: Any = None, include_defaults: bool = True) -> Any:
        paths = [include_path] if isinstance(include_path, str) else list(include_path or ())
        with patch.object(yaml, "full_load", _quickly_loaded):
            return index(self, [*paths, *map(str, folders)] if include_defaults else include_path, include_defaults)

    def get_config(self: Any, name: str) -> Any:
        config = read(self, name)
        if "group" in config and Path(str(self._get_yaml_path(name))).parent.parent in folders:
            from .settings import runnable

            config["task"] = runnable(config["task"])
        return config

    manager.initialize_tasks, manager._get_config = initialize_tasks, get_config
