"""The lmms-eval task and group files that follow from the suites' declarations."""

import atexit
import shutil
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from vgcure_dataset.core.metric import LOSSES
from vgcure_dataset.evaluation.protocol import TASK_VERSION, EvalTask, eval_groups, eval_tasks

TASK_FOLDER = Path(__file__).parent / "tasks"
CONFIG_KEY = "vgcure_config"  # in the metadata of each of our tasks, and of no other
INTERVAL_ENDS = ("interval_low", "interval_high")  # reported beside a metric that has a top

_NOTICE = "# Written by build_scripts/write_tasks.py; do not edit.\n"
_TASK = """\
task: {name}
dataset_path: !function lmms_eval_tasks.settings.dataset_path__{key}
dataset_name: {source}
test_split: test
output_type: generate_until
doc_to_visual: !function lmms_eval_tasks.settings.doc_to_visual__{key}
doc_to_text: !function lmms_eval_tasks.settings.doc_to_text__{key}
doc_to_target: answer
process_results: !function lmms_eval_tasks.settings.process_results__{key}
reasoning_tags: none  # our readers drop reasoning, and the log keeps it
cluster_key: graph_id
generation_kwargs:
  max_new_tokens: !function lmms_eval_tasks.settings.max_new_tokens__{key}
  temperature: 0
  do_sample: false
  repetition_penalty: 1.0  # some checkpoints set one, which would count against names in the question
  until: ["<|endoftext|>"]  # the default, a blank line, would cut a reply before its answer
metadata: !function lmms_eval_tasks.settings.metadata__{key}
metric_list: !function lmms_eval_tasks.settings.metric_list__{key}
"""
_GROUP = """\
group: {name}
task:
{tasks}
aggregate_metric_list:
  - metric: primary
    aggregation: mean
    weight_by_size: false
{losses}
metadata:
  version: {version}
"""


def _task(asked: EvalTask) -> str:
    return _TASK.format(name=asked.name, source=asked.source, key=asked.name if asked.subset else asked.task.config)


def _group(name: str, members: Sequence[EvalTask]) -> str:
    losses = "\n".join(f"  - {{metric: {loss.name}, aggregation: mean, weight_by_size: true}}" for loss in LOSSES)
    tasks = "\n".join(f"  - {member.name}" for member in members)
    version = TASK_VERSION + max(member.task.revision for member in members)
    return _GROUP.format(name=name, tasks=tasks, losses=losses, version=version)


def task_files() -> dict[str, str]:
    """The content of each file, by its path in a task folder, where each suite has a folder of its own."""
    files = {f"{asked.task.suite}/{name}.yaml": _task(asked) for name, asked in eval_tasks().items()}
    files |= {f"{own[0].task.suite}/{name}.yaml": _group(name, own) for name, own in eval_groups().items() if own}
    return {path: _NOTICE + text for path, text in files.items()}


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
