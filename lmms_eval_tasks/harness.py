"""What a whole run does differently with our backends or tasks."""

import os
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from types import MappingProxyType
from typing import Any

from accelerate.utils import gather_object
from lmms_eval.evaluator_utils import get_task_list
from loguru import logger

from vgcure_dataset.analysis.results.caveats import loss_warnings
from vgcure_dataset.analysis.runs.lmms_logs import HARNESS
from vgcure_dataset.core.reply import Usage
from vgcure_dataset.core.support.errors import VGCureError, first_line
from vgcure_dataset.evaluation.addresses import without_keys
from vgcure_dataset.evaluation.protocol import LOG_KEY
from vgcure_dataset.evaluation.saved_replies import now

from .adapter import OurTask


class OurBackend:
    """What a run needs to know of our backends.

    Attributes:
        system_instruction: The run's. Left to lmms-eval, it would be run into the start of each question.
        output_path: The run's folder, if it has one.
        identity: What tells its model from another that was given the same arguments.
        weights_may_change: Whether even that may stand for another model tomorrow.
        notes: What to say under the table.
    """

    system_instruction: str | None = None
    output_path: str | None = None
    identity: Mapping[str, object] = MappingProxyType({})
    weights_may_change = False
    notes: Sequence[str] = ()

    def usual_settings(self, ours: Mapping[str, Any]) -> Mapping[str, Any]:
        """What it takes in place of those of our tasks' generation settings that the user left as they are."""
        return ours

    def end_command(self, has_succeeded: bool) -> None:
        """Called when every reply has been scored, or the run has failed."""

    def as_sent(self, settings: Mapping[str, Any], usages: Sequence[Usage]) -> dict[str, Any]:
        """A task's generation settings as the model got them, given the usages of its replies."""
        return dict(settings)


@contextmanager
def failing_loudly() -> Iterator[None]:
    """lmms-eval exits with 0 after an exception, and leaves any other ranks waiting for this one."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, VGCureError):
            traceback.print_exc()
        line = f"Error: {error if isinstance(error, VGCureError) else first_line(error)}"
        if int(os.environ.get("WORLD_SIZE", 1)) == 1:
            raise SystemExit(line) from error
        print(line, file=sys.stderr, flush=True)
        os._exit(1)  # an orderly exit would wait for the other ranks


def _without_partial_means(results: Any, tasks: Sequence[OurTask]) -> None:
    """lmms-eval would take a group's mean over those of its tasks in which any request did not fail."""
    unscored = {task.config.task for task in tasks if "primary,none" not in results["results"][task.config.task]}
    for group, members in results.get("group_subtasks", {}).items():
        for table in ("results", "groups") if unscored.intersection(members) else ():
            results.get(table, {}).get(group, {}).pop("primary,none", None)


def _with_our_record(results: Any, lm: Any, tasks: Sequence[OurTask]) -> Any:
    """Add the warnings, and make the results file say what was really sent. Only the first rank has results."""
    if not tasks:
        return results
    losses = [(task.config.task, loss, usage) for task in tasks for loss, usage in task.losses]
    losses = gather_object(losses) if lm.world_size > 1 else losses
    if results:
        warnings = [f"Warning: {line}" for line in loss_warnings([entry[1:] for entry in losses], HARNESS)]
        results[LOG_KEY] = {
            "baselines": {
                task.config.task: task.level_baselines(results["n-samples"][task.config.task]["effective"])
                for task in tasks
            },
            "warnings": [*warnings, *(lm.notes if isinstance(lm, OurBackend) else ())],
            "asks_afresh": isinstance(lm, OurBackend) and lm.weights_may_change,
            "model": dict(lm.identity) if isinstance(lm, OurBackend) else {},
            "harness_version": version("lmms-eval"),  # its own entry names the commit of whatever folder it is run in
            "date": now(),  # its own is Singapore's time, and does not say so
        }
        _without_partial_means(results, tasks)
        for name in (task.config.task for task in tasks if isinstance(lm, OurBackend)):
            config, usages = results["configs"][name], [usage for task, _, usage in losses if task == name]
            config["generation_kwargs"] = without_keys(lm.as_sent(config["generation_kwargs"], usages))
    return results


def evaluate(usual: Callable[..., Any], lm: Any, task_dict: Any, **options: Any) -> Any:
    """lmms-eval's ``evaluate``, which is ``usual``, under our rules."""
    tasks = [output.task for output in get_task_list(task_dict) if isinstance(output.task, OurTask)]
    if not isinstance(lm, OurBackend):
        if tasks and options.get("system_instruction") and not lm.is_simple:
            logger.warning("This backend drops --system_instruction on our tasks; vgcure_hf and vgcure_api send it.")
        return _with_our_record(usual(lm=lm, task_dict=task_dict, **options), lm, tasks)
    lm.system_instruction = options.pop("system_instruction", None)
    lm.output_path = getattr(options.get("cli_args"), "output_path", None)
    for task in tasks:
        task.leave_settings_to(lm.usual_settings)
    if (arguments := options.get("cli_args")) and isinstance(arguments.model_args, str):  # it prints them
        arguments.model_args = without_keys(arguments.model_args)
    # The journal stands in for --use_cache, which keeps no finish reasons and keeps failures for ever. That also never
    # calls a rank that has nothing left to ask, for which the others would wait for ever.
    with failing_loudly():
        try:
            results = _with_our_record(
                usual(lm=lm, task_dict=task_dict, **options | {"response_cache": None}), lm, tasks
            )
        except BaseException:
            lm.end_command(has_succeeded=False)
            raise
        lm.end_command(has_succeeded=True)
    return results
