"""Why each wrong answer is wrong: the first misreading of the graph that would explain it."""

from collections import defaultdict

from .. import registry
from ..core import Row, Score, Stored, Task, reasons
from ..core.wording import Wording
from .scored import Scored, ScoredRun


def reason(task: Task, row: Row, score: Score, wording: Wording) -> str:
    """The reason for a reply that scored under 1."""
    if score.failed:
        return reasons.FAILED
    if score.parsed is None:
        return reasons.CUT_OFF if score.cut_off else reasons.NO_ANSWER
    general = task.answer_to(row).explain(score.parsed, score.gold, row)
    if general == reasons.NOT_SHOWN or not task.explain or not row.get("graph"):
        return general
    return task.explain(Stored({**row, "task": task.code, "format": task.format}, wording), score) or general


def failures(run: ScoredRun) -> dict[str, list[Scored]]:
    """The replies that scored under 1, by reason."""
    found, dataset = defaultdict(list), run.run.dataset
    for config, scores in run.tasks.items():
        wording = dataset.wording(config) if dataset and config in dataset.files else registry.wording()
        for item in scores.items:
            if item.score.value < 1:
                found[reason(scores.task, item.row, item.score, wording)].append(item)
    return found
