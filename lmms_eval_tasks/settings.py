"""The parts of a task that depend on the dataset and on ``VGCURE_INPUT``.

Task files refer to attributes such as ``dataset_path__NR_fc``. They are worked out when a task is
loaded, so listing tasks needs no dataset, and a run keeps the identity of the data that it started with.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from loguru import logger

from vgcure_dataset.errors import VGCureError
from vgcure_dataset.store.dataset import Dataset, default_location
from vgcure_dataset.suites import CONFIGS
from vgcure_dataset.suites.base import Config
from vgcure_dataset.suites.conditions import parse_condition
from vgcure_dataset.wording import Wording

from . import hooks

TASK_VERSION = 1  # raised when scores stop being comparable

# New tokens for each answer type: room for the answer in a short sentence.
BUDGETS = {
    "count": 32,
    "truth": 32,
    "yesno": 32,
    "colours": 48,
    "relations": 48,
    "nodes": 64,
    "balance": 64,
    "components": 64,
    "max_degree": 96,
    "names": 128,
    "cycle": 128,
    "paths": 256,
    "triples": 256,
}
LARGEST_BUDGET = 2048


@contextmanager
def one_line_errors() -> Iterator[None]:
    """lmms-eval hides ordinary exceptions, and exits with 0 after them."""
    try:
        yield
    except VGCureError as error:
        raise SystemExit(f"Error: {error}") from None


@lru_cache(maxsize=1)
def _opened(location: str, *state: object) -> Dataset:
    return Dataset.open(location)


def _dataset() -> Dataset:
    card = Path(default_location(), "README.md").resolve()
    return _opened(default_location(), card, card.stat().st_mtime_ns if card.exists() else None)


def _condition() -> str:
    return parse_condition(os.environ.get("VGCURE_INPUT"))


def _check(config: Config) -> None:
    record = _dataset().record(config.name)
    if _condition() == "text" and not config.in_text:
        raise VGCureError(f"{config.eval_task} asks about the picture itself; leave it out, or unset VGCURE_INPUT.")
    if _condition() in ("text", "both") and record.imported:
        raise VGCureError("The authors' release has no edge lists to write out; use VGCURE_INPUT=image or none.")


def runnable(tasks: list[str]) -> list[str]:
    """A group's tasks, less those that this dataset has no rows for or this input cannot ask."""
    configs = {config.eval_task: config for config in CONFIGS.values()}
    refused = {}
    with one_line_errors():
        for task in tasks:
            try:
                _check(configs[task])
            except VGCureError as error:
                refused[task] = error
        if len(refused) == len(tasks):
            raise refused[tasks[0]]
    for task, reason in refused.items():
        logger.warning(f"Leaving {task} out of its group: {reason}")
    return [task for task in tasks if task not in refused]


def _stamp(config: Config) -> dict[str, Any]:
    record = _dataset().record(config.name)
    return {"fingerprint": record.fingerprint, "basis": record.basis, "look": record.look, "input": _condition()}


def _budget(config: Config) -> int:
    """The answer type's budget, raised to fit the longest gold answer. A character is at most about a token."""
    answers = (batch["answer"].to_pylist() for batch in _dataset().batches(config.name, ["answer"]))
    longest = max(len(answer.encode()) for batch in answers for answer in batch)
    return min(LARGEST_BUDGET, max(BUDGETS[config.answer_type], longest + 16))


def _wording(config: Config) -> Wording:
    return Wording(_dataset().record(config.name).recipe["wording"])


_SETTINGS: dict[str, Callable[[Config], Any]] = {
    "dataset_path": lambda config: _dataset().location,
    "doc_to_visual": lambda config: partial(hooks.doc_to_visual, _condition()),
    "doc_to_text": lambda config: partial(hooks.doc_to_text, _condition(), _wording(config), config.suite),
    "process_results": lambda config: partial(
        hooks.process_results, _stamp(config) | {"config": config.name, "dataset": _dataset().location}
    ),
    "max_new_tokens": _budget,
    # --use_cache keys on a task's config but not on its pictures, so the config has to name them.
    "metadata": lambda config: {"version": TASK_VERSION} | _stamp(config),
}


def __getattr__(name: str) -> Any:
    setting, _, config = name.partition("__")
    if setting not in _SETTINGS or config not in CONFIGS:
        raise AttributeError(name)
    with one_line_errors():
        _check(CONFIGS[config])
        return _SETTINGS[setting](CONFIGS[config])
