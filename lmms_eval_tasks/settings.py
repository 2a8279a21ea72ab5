"""The parts of a task that depend on the dataset and on ``VGCURE_INPUT`` and ``VGCURE_PROMPT``.

Task files refer to attributes such as ``dataset_path__NR_fc``, which end in a config or a task's name. They are worked
out when a task is loaded, so listing tasks needs no dataset, and a run keeps the data that it started with.
"""

from collections.abc import Callable
from functools import partial

from loguru import logger

from vgcure_dataset import Condition
from vgcure_dataset.core import registry
from vgcure_dataset.evaluation import protocol
from vgcure_dataset.evaluation.protocol import EvalTask, Origin

from . import hooks
from .patches import patch_runs
from .source import dataset, one_line_errors
from .task_files import CONFIG_KEY

patch_runs()  # before any of our tasks is made


def runnable(names: list[str]) -> list[str]:
    """A group's tasks, less those that this dataset has no rows for or this input cannot ask."""
    with one_line_errors():
        members = [protocol.eval_tasks()[name] for name in names]
        left_out = protocol.left_out(dataset(*members), members, Condition.from_environment())
    for line in protocol.left_out_notes(left_out):
        logger.warning(line)
    return [name for name in names if name not in left_out]


def _metadata(asked: EvalTask, condition: Condition) -> dict[str, object]:
    """--use_cache keys on a task's config but not on its pictures, so the config has to name them."""
    logged = Origin.of(dataset(), asked, condition).as_logged()
    build = {name: logged[name] for name in ("fingerprint", "basis", "look", "input", "prompt")}
    return {"version": logged["task_version"], CONFIG_KEY: asked.task.config} | build


_SETTINGS: dict[str, Callable[[EvalTask, Condition], object]] = {
    "dataset_path": lambda asked, condition: dataset().location,
    "doc_to_visual": lambda asked, condition: partial(hooks.doc_to_visual, condition),
    "doc_to_text": lambda asked, condition: partial(protocol.prompt, condition, dataset().wording(asked.task.config)),
    "process_results": lambda asked, condition: partial(hooks.process_results, Origin.of(dataset(), asked, condition)),
    "max_new_tokens": lambda asked, condition: protocol.budget(dataset(), asked, condition),
    "metadata": _metadata,
    "metric_list": lambda asked, condition: hooks.metric_list(asked.task),
}


def __getattr__(name: str) -> object:
    setting, _, of = name.partition("__")
    asked = EvalTask(registry.tasks()[of]) if of in registry.tasks() else protocol.eval_tasks().get(of)
    if setting not in _SETTINGS or not asked:
        raise AttributeError(name)
    with one_line_errors():
        condition = Condition.from_environment()
        protocol.check_askable(dataset(asked), asked, condition)
        return _SETTINGS[setting](asked, condition)
