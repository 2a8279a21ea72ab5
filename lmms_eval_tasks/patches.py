"""Every change that we make to lmms-eval and PyYAML, each with its reason. Neither has hooks for these.

``patch_task_index`` is applied while ``lmms_eval.tasks`` is still being imported, so this module imports the rest of
lmms-eval only inside its functions.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial, update_wrapper
from inspect import signature
from pathlib import Path
from typing import Any
from unittest import mock

import yaml

from vgcure_dataset.evaluation.addresses import without_keys
from vgcure_dataset.evaluation.protocol import LOG_KEY, eval_groups, eval_tasks

from .headline import lines_under
from .task_files import CONFIG_KEY, task_folders

Original = Callable[..., Any]


def _wrap(owner: object, name: str, wrapper: Callable[..., Any]) -> None:
    """Replace a function or a method by ``wrapper``, which is given the original before the call's arguments."""
    original = getattr(owner, name)
    call = partial(wrapper, original)
    setattr(owner, name, update_wrapper(lambda *arguments, **options: call(*arguments, **options), original))


def _quickly_loaded(file: Any) -> Any:
    """As ``yaml.full_load``, with libyaml's parser. lmms-eval reads thousands of task files at each start."""
    loader: Any = getattr(yaml, "CFullLoader", yaml.FullLoader)(file)
    loader.yaml_constructors = yaml.FullLoader.yaml_constructors  # where lmms-eval adds its own tag
    loader.name = file.name  # which that tag reads
    return loader.get_single_data()


def _index_ours_too(index: Original, manager: Any, include_path: Any = None, include_defaults: bool = True) -> Any:
    """lmms-eval has no entry point for tasks."""
    paths = [include_path] if isinstance(include_path, str) else list(include_path or ())
    with mock.patch.object(yaml, "full_load", _quickly_loaded):
        return index(
            manager, [*paths, *map(str, task_folders())] if include_defaults else include_path, include_defaults
        )


def _runnable_group(read: Original, manager: Any, name: str) -> Any:
    """A group would stop at the first task that the dataset has no rows for."""
    config = read(manager, name)
    if "group" in config and Path(str(manager._get_yaml_path(name))).parent.parent in task_folders():
        from .settings import runnable

        config["task"] = runnable(config["task"])
    return config


def _on_one_dataset(load: Original, manager: Any, task_list: Any = None, *arguments: Any, **options: Any) -> Any:
    """lmms-eval loads tasks one by one, and tells none of them of the others."""
    known = {**{name: [task] for name, task in eval_tasks().items()}, **eval_groups()}
    names = [task_list] if isinstance(task_list, str) else task_list
    if members := [member for name in names if isinstance(name, str) for member in known.get(name, ())]:
        from .source import start_run

        start_run(members)
    return load(manager, task_list, *arguments, **options)


def _table_with_our_lines(make: Original, result_dict: Any, column: str = "results", sort_results: bool = False) -> str:
    """Its table has no place for an interval or a warning, so ours stand under the last one that it prints."""
    text = make(result_dict, column, sort_results)
    lines = lines_under(result_dict) if column == "groups" or "groups" not in result_dict else []
    return "\n".join([text, *lines, ""]) if lines else text


def patch_task_index(manager: type) -> None:
    from lmms_eval import utils

    _wrap(manager, "initialize_tasks", _index_ours_too)
    _wrap(manager, "_get_config", _runnable_group)
    _wrap(manager, "load_task_or_group", _on_one_dataset)
    _wrap(utils, "make_table", _table_with_our_lines)


def _as_our_task(initialise: Original, task: Any, *arguments: Any, **options: Any) -> None:
    """A task file's ``class:`` key would break the chat backends, so each of our tasks takes on ours as it is made."""
    from .adapter import with_our_task

    config = signature(initialise).bind(task, *arguments, **options).arguments.get("config")
    metadata = (config or {}).get("metadata")
    if isinstance(metadata, dict) and CONFIG_KEY in metadata:
        task.__class__ = with_our_task(task.__class__)
    initialise(task, *arguments, **options)


def _save_every_sample(save: Original, tracker: Any, task_name: str, samples: Sequence[Any]) -> None:
    """lmms-eval stops writing a log at the first error, and exits with 0."""
    save(tracker, task_name, samples)
    if tracker.output_path and samples and LOG_KEY in samples[0]:
        name = f"{getattr(tracker, 'date_id', '')}_samples_{task_name}.jsonl"
        log = Path(tracker.output_path, tracker.general_config_tracker.model_name_sanitized, name)
        if not log.is_file() or log.read_bytes().count(b"\n") < len(samples):
            raise SystemExit(f"Error: {log} could not be written whole; check the path and the free space.")


def _save_no_secret(save: Original, tracker: Any, results: dict[str, Any], **options: Any) -> None:
    """The results file has --model_args as they were typed, with any password in an address."""
    save(tracker, results=results | {"config": without_keys(results["config"])}, **options)


@cache
def patch_runs() -> None:
    """Applied when one of our tasks or backends is first used."""
    from lmms_eval import evaluator
    from lmms_eval.api.task import ConfigurableTask
    from lmms_eval.loggers import EvaluationTracker

    from .harness import evaluate

    _wrap(ConfigurableTask, "__init__", _as_our_task)
    _wrap(evaluator, "evaluate", evaluate)  # it tells a backend nothing of the run, and hides a backend's errors
    _wrap(EvaluationTracker, "save_results_samples", _save_every_sample)
    _wrap(EvaluationTracker, "save_results_aggregated", _save_no_secret)
