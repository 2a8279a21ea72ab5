"""The parts of a task that depend on the dataset and on ``VGCURE_INPUT`` and ``VGCURE_PROMPT``.

Task files refer to attributes such as ``dataset_path__NR_fc``. They are worked out when a task is
loaded, so listing tasks needs no dataset, and a run keeps the identity of the data that it started with.
"""

from collections.abc import Callable
from functools import cache, partial

from loguru import logger

from vgcure_dataset import Condition, Task, VGCureError, registry
from vgcure_dataset.analysis.logs import Stamp
from vgcure_dataset.core.row import config_of
from vgcure_dataset.store.schema import MINI

from . import harness, hooks  # noqa: F401 (the harness must be wrapped before any of our tasks is made)
from .source import dataset, one_line_errors
from .task_files import CONFIG_KEY, TASK_VERSION, mini_name

BUDGET = 1024  # new tokens, as in the VGCure paper
LARGEST_BUDGET = 2048  # that a long gold answer may bring
ROOM_TO_REASON = 3072  # more, under VGCURE_PROMPT=reason


def _check(task: Task) -> None:
    record, condition = dataset().record(task.config), Condition.from_environment()
    if not condition.can_ask(task):
        raise VGCureError(f"{task.eval_task} asks about the picture itself; leave it out, or unset VGCURE_INPUT.")
    if condition.shows_text and record.imported:
        raise VGCureError("The authors' release has no edge lists to write out; use VGCURE_INPUT=image or none.")


def runnable(names: list[str]) -> list[str]:
    """A group's tasks, less those that this dataset has no rows for or this input cannot ask."""
    tasks = {task.eval_task: task for task in registry.tasks().values()}
    small = {mini_name(s, task): task for s in registry.suites().values() if s.mini for task in s.tasks}
    in_mini = cache(lambda: {config_of(row["id"]) for row in dataset().rows(MINI, ["id"])})
    refused = {}
    with one_line_errors():
        for name in names:
            try:
                _check(tasks.get(name) or small[name])
                if name in small and small[name].config not in in_mini():
                    raise VGCureError(f"mini has no rows of {small[name].config}.")
            except VGCureError as error:
                refused[name] = error
        if len(refused) == len(names):
            raise refused[names[0]]
    for name, reason in refused.items():
        logger.warning(f"Leaving {name} out of its group: {reason}")
    return [name for name in names if name not in refused]


def _stamp(task: Task) -> Stamp:
    record, condition = dataset().record(task.config), Condition.from_environment()
    build = record.fingerprint, record.basis, record.look
    revision = record.revision(task.config)  # that of the rows, which may be older than this code
    return Stamp(
        *build,
        condition.input,
        task.config,
        dataset().address,
        TASK_VERSION + revision,
        condition.prompt,
        revision,
        record.prompts_by,
    )


def _metadata(task: Task) -> dict[str, object]:
    """--use_cache keys on a task's config but not on its pictures, so the config has to name them."""
    stamp = _stamp(task)._asdict()
    return {"version": stamp["task_version"], CONFIG_KEY: task.config} | {
        name: stamp[name] for name in ("fingerprint", "basis", "look", "input", "prompt")
    }


def _budget(source: str, task: Task) -> int:
    """The usual budget, raised if a gold answer of ours might not fit. A character is at most about a token."""
    answers = (batch["answer"].to_pylist() for batch in dataset().batches(source or task.config, ["answer"]))
    longest = max(len(answer.encode()) for batch in answers for answer in batch)
    budget = BUDGET if dataset().record(task.config).imported else min(LARGEST_BUDGET, max(BUDGET, longest + 16))
    return budget + (ROOM_TO_REASON if Condition.from_environment().asks_for_reasoning else 0)


_SETTINGS: dict[str, Callable[[Task], object]] = {
    "dataset_path": lambda task: dataset().location,
    "doc_to_visual": lambda task: partial(hooks.doc_to_visual, Condition.from_environment()),
    "doc_to_text": lambda task: partial(
        hooks.doc_to_text, Condition.from_environment(), dataset().wording(task.config), task.config
    ),
    "process_results": lambda task: partial(hooks.process_results, _stamp(task)),
    "max_new_tokens": partial(_budget, ""),
    "mini_max_new_tokens": partial(_budget, MINI),  # so that a run of mini downloads nothing else
    "metadata": _metadata,
    "metric_list": hooks.metric_list,
}


def __getattr__(name: str) -> object:
    setting, _, config = name.partition("__")
    if setting not in _SETTINGS or config not in registry.tasks():
        raise AttributeError(name)
    with one_line_errors():
        _check(registry.tasks()[config])
        return _SETTINGS[setting](registry.tasks()[config])
