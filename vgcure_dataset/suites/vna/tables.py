"""The paper's three tables, with its published figures beside runs on its own pictures."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import yaml

from ...core import Task
from ...core.release import AUTHORS
from ...core.row import config_of
from ...core.views import Published, Scores, TaskTable
from .pictures import PAPER_GRAPHS
from .tasks import TASKS


def _published(code: str, runs: Sequence[Scores]) -> Published | None:
    comparable = [run for run in runs if any(run.rows("vna"))]
    if not all(run.prompts_by("vna") and run.saw_picture_only for run in comparable):
        return None
    graphs = [
        {row["graph_id"] for row in run.rows("vna") if config_of(row["id"]) == f"vna_{code}"} for run in comparable
    ]
    if not any(graphs):
        return None
    sentences = ["Published rows are from Williams and Carley, and were not run here. LLaVA had prompts of its own."]
    if any(run.prompts_by("vna") != AUTHORS for run in comparable):
        sentences.append("GPT-4 had the authors' prompts, so a run with ours does not follow their protocol.")
    if (fewest := min(map(len, filter(None, graphs)))) < PAPER_GRAPHS[code]:
        sentences.append(
            f"They are of {PAPER_GRAPHS[code]} graphs, and a run here has {fewest}, so they are context only."
        )
    if code == "degree":
        sentences.append("Their MSE is left out, as it seems to be a sum.")
    return Published(yaml.safe_load(Path(__file__).with_name("published.yaml").read_bytes()), " ".join(sentences))


def _table(shown: Task) -> TaskTable:
    title = f"VNA: {shown.title.lower()}"
    return TaskTable(title, lambda task: task.code == shown.code, True, partial(_published, shown.code))


TABLES = [_table(task) for task in TASKS.values()]
