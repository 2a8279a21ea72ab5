"""Write the lmms-eval task and group files from the suites' declarations."""

from pathlib import Path

from vgcure_dataset.scoring.metrics import FAILED, UNREADABLE, metrics
from vgcure_dataset.suites import SUITES
from vgcure_dataset.suites.base import Config

FOLDER = Path(__file__).parent.parent / "lmms_eval_tasks" / "tasks"
NOTICE = "# Written by build_scripts/write_tasks.py; do not edit.\n"

TASK = """\
task: {config.eval_task}
dataset_path: !function lmms_eval_tasks.settings.dataset_path__{config.name}
dataset_name: {config.name}
test_split: test
output_type: generate_until
doc_to_visual: !function lmms_eval_tasks.settings.doc_to_visual__{config.name}
doc_to_text: !function lmms_eval_tasks.settings.doc_to_text__{config.name}
doc_to_target: answer
process_results: !function lmms_eval_tasks.settings.process_results__{config.name}
reasoning_tags: none  # our parsers drop reasoning, and the log keeps it
cluster_key: graph_id
generation_kwargs:
  max_new_tokens: !function lmms_eval_tasks.settings.max_new_tokens__{config.name}
  temperature: 0
  do_sample: false
  until: ["<|endoftext|>"]  # the default, a blank line, would cut a reply before its answer
metadata: !function lmms_eval_tasks.settings.metadata__{config.name}
metric_list:
"""
METRIC = """\
  - metric: {name}
    aggregation: !function lmms_eval_tasks.hooks.{aggregation}
    higher_is_better: {higher}
"""
GROUP = """\
group: {name}
task:
{tasks}
aggregate_metric_list:
  - metric: primary
    aggregation: mean
    weight_by_size: false
metadata:
  version: 1
"""


def task_file(config: Config) -> str:
    own = metrics(config.answer_type)
    listed = [(metric.name, metric) for metric in (*own, UNREADABLE, FAILED)] + [("primary", own[0])]
    return TASK.format(config=config) + "".join(
        METRIC.format(
            name=name,
            aggregation="mean" if metric.is_mean and metric.when_empty is None else metric.name,
            higher=str(metric.higher_is_better).lower(),
        )
        for name, metric in listed
    )


def files() -> dict[str, str]:
    """The content of each file, by its path in the task folder."""
    written: dict[str, str] = {}
    for suite in SUITES.values():
        configs = [config for config in suite.configs if config.split == "test"]
        written |= {f"{suite.name}/{config.eval_task}.yaml": task_file(config) for config in configs}
        for name, includes in suite.groups.items():
            tasks = "\n".join(f"  - {config.eval_task}" for config in configs if includes(config))
            written[f"{suite.name}/{name}.yaml"] = GROUP.format(name=name, tasks=tasks)
    return {path: NOTICE + text for path, text in written.items()}


if __name__ == "__main__":
    for stale in FOLDER.glob("*/*.yaml"):
        stale.unlink()
    for path, text in files().items():
        (FOLDER / path).parent.mkdir(parents=True, exist_ok=True)
        (FOLDER / path).write_text(text, encoding="utf-8")
