"""Why each wrong answer is wrong: the first misreading of the graph that would explain it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from .. import registry
from ..core import Row, Score, Stored, Task, reasons
from ..core.row import config_of
from ..core.wording import Wording
from .run import Run
from .scored import Scored, ScoredRun
from .table import Cell, Column, Line, Table

Failures = Mapping[str, Sequence[Scored]]  # the replies that scored under 1, by reason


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


def wording_of(run: Run, config: str) -> Wording:
    return run.dataset.wording(config) if run.dataset and config in run.dataset.files else registry.wording()


def explained(run: ScoredRun) -> Iterator[tuple[Task, Scored, str | None]]:
    """Every reply, with a reason if it scored under 1."""
    for config, scores in run.tasks.items():
        task, wording = scores.task, wording_of(run.run, config)
        for item in scores.items:
            yield task, item, reason(task, item.row, item.score, wording) if item.score.value < 1 else None


def failures(run: ScoredRun) -> Failures:
    found = defaultdict(list)
    for _, item, why in explained(run):
        if why:
            found[why].append(item)
    return found


def by_run(found: Mapping[str, Failures]) -> Table:
    """Reasons down, the commonest first, and runs across."""
    totals: Counter[str] = Counter()
    for own in found.values():
        totals.update({why: len(items) for why, items in own.items()})
    lines = [
        Line(why, [Cell(len(own.get(why, ())), None, "count") for own in found.values()])
        for why, _ in totals.most_common()
    ]
    note = "Each wrong row is counted once, under the first misreading of the graph that would explain its reply."
    return Table("Why answers are wrong", [Column("", name, name) for name in found], lines, [note])


def by_task(run: ScoredRun, found: Failures) -> Table:
    """Tasks down, and reasons across, the commonest first."""
    order = sorted(found, key=lambda why: (-len(found[why]), why))
    counts = Counter((config_of(item.row["id"]), why) for why in order for item in found[why])
    lines = []
    for config, scores in run.tasks.items():
        cells = [Cell(counts[config, why], None, "count") if counts[config, why] else None for why in order]
        lines.append(Line(config, [Cell(len(scores.items), None, "count"), *cells]))
    return Table(f"{run.name}: reasons by task", [Column("", name, name) for name in ("replies", *order)], lines)
