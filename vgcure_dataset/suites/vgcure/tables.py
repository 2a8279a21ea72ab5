"""The paper's Tables 3 to 5 and Figures 2 and 3, and its published figures where they can be read beside a run's."""

from collections.abc import Sequence
from pathlib import Path

import yaml

from ...core import Task
from ...core.release import OURS
from ...core.views import BeforeAfter, Breakdown, Headline, Published, Scores, TaskTable
from .options import STRUCTURES
from .released_scorer import CHANGED_METRICS, RELEASED


def is_question(task: Task) -> bool:
    return task.format == "qa"


def is_claim(task: Task) -> bool:
    return task.format == "fc"


def _published(runs: Sequence[Scores]) -> Published | None:
    """The paper's rows, if every run had its authors' rows and pictures, less any metric that is scored otherwise."""
    runs = [run for run in runs if any(run.rows("vgcure"))]
    if not runs or not all(run.prompts_by("vgcure") and run.saw_picture_only for run in runs):
        return None
    hidden = () if runs[0].protocol == RELEASED else CHANGED_METRICS
    percents = yaml.safe_load(Path(__file__).with_name("published.yaml").read_bytes())
    figures = {
        model: {
            config: {metric: value / 100 for metric, value in values.items() if metric not in hidden}
            for config, values in configs.items()
        }
        for model, configs in percents.items()
    }
    sentences = ["Published rows are from Zhu et al. (ACL 2025), who ran GPT-4o-mini on 50 graphs of each structure."]
    if hidden:
        sentences.append("Their list scores are left out, as their scorer's arithmetic differs.")
    if any(run.prompts_by("vgcure") == OURS for run in runs):
        sentences.append("They had the authors' prompts, so a run with ours does not follow their protocol.")
    return Published(figures, " ".join(sentences))


HEADLINES = (Headline("All"), Headline("Questions", is_question), Headline("Claims", is_claim))
TABLES = (
    TaskTable("VGCure questions (as Table 3)", is_question, published=_published),
    TaskTable("VGCure claims (as Table 4)", is_claim, published=_published),
    BeforeAfter(
        "VGCure before and after training (as Table 5)",
        ("NNu", "EN", "DC", "DQ", "NQ", "NN", "CR", "CN", "RA", "SRN", "NR", "CP"),
        _published,
        [(model, f"{model} + MCDGraph") for model in ("Qwen2-VL", "InternVL2")],
        "Each score is its task's accuracy or F1, in percent. An arrow marks a rise over the first model of its block.",
        "vgcure-before-after",
    ),
)
FIGURES = (Breakdown("qa", "Questions", is_question, STRUCTURES), Breakdown("fc", "Claims", is_claim, STRUCTURES))
