"""The lmms-eval task and group files that follow from a suite's declaration."""

from collections.abc import Mapping

from vgcure_dataset import Suite, Task
from vgcure_dataset.core.metric import LOSSES

TASK_VERSION = 2  # raised when scores stop being comparable
CONFIG_KEY = "vgcure_config"  # in the metadata of each of our tasks, and of no other
INTERVAL_ENDS = ("interval_low", "interval_high")  # reported beside a metric that has a top

_NOTICE = "# Written by build_scripts/write_tasks.py; do not edit.\n"
_TASK = """\
task: {name}
dataset_path: !function lmms_eval_tasks.settings.dataset_path__{task.config}
dataset_name: {config}
test_split: test
output_type: generate_until
doc_to_visual: !function lmms_eval_tasks.settings.doc_to_visual__{task.config}
doc_to_text: !function lmms_eval_tasks.settings.doc_to_text__{task.config}
doc_to_target: answer
process_results: !function lmms_eval_tasks.settings.process_results__{task.config}
reasoning_tags: none  # our readers drop reasoning, and the log keeps it
cluster_key: graph_id
generation_kwargs:
  max_new_tokens: !function lmms_eval_tasks.settings.{prefix}max_new_tokens__{task.config}
  temperature: 0
  do_sample: false
  repetition_penalty: 1.0  # some checkpoints set one, which would count against names in the question
  until: ["<|endoftext|>"]  # the default, a blank line, would cut a reply before its answer
metadata: !function lmms_eval_tasks.settings.metadata__{task.config}
metric_list: !function lmms_eval_tasks.settings.metric_list__{task.config}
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


def mini_name(suite: Suite, task: Task) -> str:
    """The lmms-eval task that has this one's rows in ``mini``."""
    return task.eval_task.replace(suite.name, suite.mini_group, 1)


def _group(name: str, tasks: Mapping[str, Task]) -> str:
    losses = "\n".join(f"  - {{metric: {loss.name}, aggregation: mean, weight_by_size: true}}" for loss in LOSSES)
    version = TASK_VERSION + max((task.revision for task in tasks.values()), default=0)
    return _GROUP.format(name=name, tasks="\n".join(f"  - {task}" for task in tasks), losses=losses, version=version)


def task_files(suite: Suite) -> dict[str, str]:
    """The content of each of a suite's files, by its path in a task folder."""
    if suite.split != "test":
        return {}
    written = {
        task.eval_task: _TASK.format(name=task.eval_task, config=task.config, task=task, prefix="")
        for task in suite.tasks
    }
    for name, picks in suite.groups.items():
        written[name] = _group(name, {task.eval_task: task for task in suite.picked(picks)})
    if suite.mini:
        small = {mini_name(suite, task): task for task in suite.tasks}
        written |= {
            name: _TASK.format(name=name, config="mini", task=task, prefix="mini_") for name, task in small.items()
        }
        written[suite.mini_group] = _group(suite.mini_group, small)
    return {f"{suite.name}/{name}.yaml": _NOTICE + text for name, text in written.items()}
