"""What ``vgcure eval`` says before a run, and after it."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from ..core.metric import LOSSES
from ..evaluation.protocol import eval_groups, eval_tasks
from ..evaluation.requests import Request
from .report.formats import interval_text, value_text
from .report.pivot import Cell
from .results import caveats, measuring, seeing
from .results.leaderboard import Criterion, Leaderboard
from .results.scored_run import ScoredRun
from .results.tidy import unit_of

CROP_TOKENS = 1300  # roughly


def cost(remaining: Sequence[Request], total: int, most_output: int, zoom: int) -> Iterator[str]:
    count, read = len(remaining), sum(request.input_tokens for request in remaining)
    saved = f" ({total - count:,} of the {total:,} rows are already answered)" if count < total else ""
    turns = zoom + 1
    if zoom:  # each turn sends the picture and the crops so far again
        most_read = read * turns + count * CROP_TOKENS * zoom * turns / 2
        yield f"Requests:       {count:,}, and up to {count * turns:,} with zoom{saved}"
        yield f"Input tokens:   about {round(read, -2):,.0f}, and up to {round(most_read, -2):,.0f} with zoom"
    else:
        yield f"Requests:       {count:,}{saved}"
        yield f"Input tokens:   about {round(read, -2):,.0f}"
    if most_output:
        yield f"Output tokens:  at most {count * turns * most_output:,} ({most_output:,} a request)"


def _unshown(run: ScoredRun, asked: Sequence[str], shown: Sequence[Criterion]) -> Iterator[Criterion]:
    """A column for each of some tasks and groups that has none, either as a whole or for a part of its tasks."""
    for name in dict.fromkeys(asked):
        label = name if name in eval_groups() else eval_tasks()[name].task.config
        column = Criterion("", label, {run: run.groups.get(label, [label])})
        if column.estimates and not any(set(one.configs[run]) <= set(column.configs[run]) for one in shown):
            yield column


def outcome(run: ScoredRun, asked: Sequence[str]) -> Iterator[str]:
    """The leaderboard's columns and those of ``asked``, each with its best baseline; the losses; and the cost."""
    board = Leaderboard([run])
    board.criteria = [*board.criteria, *_unshown(run, asked, board.criteria)]
    baselines = list(board.baselines())
    yield f"{run.name}, with 95% intervals:"
    for criterion, one in zip(board.criteria, board.scores(run), strict=True):
        cell = Cell(one.value, one.interval, one.unit)
        scale = criterion.unit.replace("of", " of")
        best = max if criterion.scale.higher_is_better else min
        floor = best((other for other in baselines if other.task == one.task), key=attrgetter("value"), default=None)
        blind = f"{floor.run.lower()} {value_text(Cell(floor.value, None, one.unit))}" if floor else ""
        interval = interval_text(cell) or "no interval"
        yield f"  {one.task:<19} {value_text(cell):>6}{scale:<7}{interval:<15}{blind}".rstrip()
    yield from (found.sentence for found in seeing.seeing([run]))
    if run.prose_share and (by := board.ranked_by):
        strict = value_text(Cell(board.strict_scores(run)[by.key].value, None, unit_of(by.scale)))
        yield f"Read as prose: {run.prose_share:.1%} of the replies. Without those, {by.key} is {strict}."
    counts = measuring.row_counts(run)
    if lost := [f"{counts[loss.name]:,} {loss.label.lower()}" for loss in LOSSES if counts[loss.name]]:
        yield f"Lost replies: {', '.join(lost)}, of {counts['scored']:,}."
    yield from (f"Warning: {warning}" for warning in caveats.run_warnings(run, "vgcure"))
    yield from board.row_notes()
    if tokens := measuring.token_counts(run):
        yield f"Tokens used: {', '.join(f'{count:,} {kind}' for kind, count in tokens.items())}."
