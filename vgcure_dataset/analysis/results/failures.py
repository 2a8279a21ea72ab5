"""Why each wrong answer is wrong: the first misreading of the graph that would explain it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ...core import Row, Score, Stored, Task, reasons
from ...core.row import config_of
from ...core.wording import Wording
from .scored_run import Scored, ScoredRun
from .tidy import Measurement

Failures = Mapping[str, Sequence[Scored]]  # the replies that scored under 1, by reason


def reason(task: Task, row: Row, score: Score, wording: Wording) -> str:
    """The reason for a reply that scored under 1."""
    if score.failed or score.refused:
        return reasons.FAILED if score.failed else reasons.REFUSED
    if score.parsed is None:
        return reasons.CUT_OFF if score.cut_off else reasons.NO_ANSWER
    general = task.answer_to(row).explain(score.parsed, score.gold, row)
    if general == reasons.NOT_SHOWN or not task.explain or not row.get("graph"):
        return general
    return task.explain(Stored({**row, "task": task.code, "format": task.format}, wording), score) or general


def explained(run: ScoredRun) -> Iterator[tuple[Task, Scored, str | None]]:
    """Every reply, with a reason if it scored under 1."""
    for config, scores in run.tasks.items():
        task, wording = scores.task, run.wording(config)
        for item in scores.items:
            yield task, item, reason(task, item.row, item.score, wording) if item.score.value < 1 else None


def failures(run: ScoredRun) -> Failures:
    found = defaultdict(list)
    for _, item, why in explained(run):
        if why:
            found[why].append(item)
    return found


def reason_counts(run: ScoredRun, found: Failures) -> Iterator[Measurement]:
    """How many of each task's replies are wrong for each reason, which stands as the metric."""
    for why, items in found.items():
        for config, count in Counter(config_of(item.row["id"]) for item in items).items():
            yield Measurement(run.name, config, why, count, "count")
