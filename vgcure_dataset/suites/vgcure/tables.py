"""The paper's Tables 3 and 4 and Figures 2 and 3, and its published figures where they can be read beside a run's."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import yaml

from ...core import Task
from ...core.release import OURS
from ...core.views import Breakdown, Headline, Published, Scores, TaskTable
from .options import STRUCTURES
from .released_scorer import CHANGED_METRICS, RELEASED

_LARGEST_GRAPH = 19
_LIST_F1 = "List scores compare with the paper's only on its authors' rows, under --protocol released."


def is_question(task: Task) -> bool:
    return task.format == "qa"


def is_claim(task: Task) -> bool:
    return task.format == "fc"


def _like_the_paper(run: Scores) -> bool:
    rows = list(run.rows("vgcure"))
    usual = all(row["structure"] in STRUCTURES and (row.get("num_nodes") or 0) <= _LARGEST_GRAPH for row in rows)
    return bool(rows) and run.saw_picture_only and (usual or bool(run.prompts_by("vgcure")))


def _note(table: int, same_rows: bool, released: bool) -> str:
    sentences = [f"Published rows are from Table {table} of Zhu et al. (ACL 2025), and were not run here."]
    if not same_rows:
        sentences.append("They were measured on the authors' rows, not these, so they are context, not a ranking.")
    sentences.append("GPT-4o-mini was run on 50 graphs of each structure.")
    if table == 3 and not released:
        sentences.append(
            "Their list scores come from the authors' scorer, and are shown only under --protocol released."
        )
    if table == 3 and not same_rows:
        sentences.append("Their path label accuracy is left out, as 96% of their path questions have the answer Yes.")
    if table == 4 and not same_rows:
        sentences.append("Many of their claims can be judged without the picture; ours cannot.")
    return " ".join(sentences)


def _published(table: int, runs: Sequence[Scores]) -> Published | None:
    """The paper's rows, less the metrics that cannot be compared with these runs'."""
    comparable = [run for run in runs if _like_the_paper(run)]
    if not comparable:
        return None
    same_rows, released = all(run.prompts_by("vgcure") for run in comparable), runs[0].protocol == RELEASED
    hidden = (() if released else CHANGED_METRICS) + (() if same_rows else ("label_acc",))
    percents = yaml.safe_load(Path(__file__).with_name("published.yaml").read_bytes())
    figures = {
        model: {
            config: {metric: value / 100 for metric, value in values.items() if metric not in hidden}
            for config, values in configs.items()
        }
        for model, configs in percents.items()
    }
    note = _note(table, same_rows, released)
    if any(run.prompts_by("vgcure") == OURS for run in comparable):
        note += " They had the authors' prompts, so a run with ours does not follow their protocol."
    return Published(figures, note)


HEADLINES = (Headline("All"), Headline("Questions", is_question), Headline("Claims", is_claim))
TABLES = (
    TaskTable("VGCure questions (as Table 3)", is_question, published=partial(_published, 3), note=_LIST_F1),
    TaskTable("VGCure claims (as Table 4)", is_claim, published=partial(_published, 4)),
)
FIGURES = (Breakdown("qa", "Questions", is_question, STRUCTURES), Breakdown("fc", "Claims", is_claim, STRUCTURES))
