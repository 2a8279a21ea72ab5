"""Adding our task files to lmms-eval's index."""

from pathlib import Path
from typing import Any

TASK_FOLDER = Path(__file__).parent / "tasks"


def register(manager: Any) -> None:
    """Extend the ``TaskManager`` class, which has no hook for either of these."""
    index, read = manager.initialize_tasks, manager._get_config

    def initialize_tasks(self: Any, include_path: Any = None, include_defaults: bool = True) -> Any:
        paths = [include_path] if isinstance(include_path, str) else list(include_path or ())
        return index(self, [*paths, str(TASK_FOLDER)] if include_defaults else include_path, include_defaults)

    def get_config(self: Any, name: str) -> Any:
        config = read(self, name)
        if "group" in config and Path(str(self._get_yaml_path(name))).is_relative_to(TASK_FOLDER):
            from .settings import runnable

            config["task"] = runnable(config["task"])
        return config

    manager.initialize_tasks, manager._get_config = initialize_tasks, get_config
