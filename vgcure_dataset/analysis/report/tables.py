"""Every table that is shown, each a pivot of some lines of the tidy table."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import zip_longest

from ...core import Metric, Suite, Task, registry
from ...core.support.errors import VGCureError
from ...core.views import BeforeAfter, Breakdown, MeansTable, Published, TaskTable, every_task
from ..results import baseline_scores, caveats, comparisons, measuring, seeing
from ..results.causes import CAUSES
from ..results.comparable import unranked
from ..results.leaderboard import PROSE, ROWS, STRICT, Leaderboard
from ..results.scored_run import ScoredRun, present, protocols
from ..results.slices import in_order
from ..results.tidy import PRIMARY, Measurement
from .pivot import Cell, Column, Columns, Line, Table, pivot, plain_column, slice_label, slug

Runs = Sequence[ScoredRun]

EVERY_TABLE = "all"

_MEANS_NOTE = "Each mean is over those of its tasks that have such rows."
_STRICT_NOTE = "The strict score is the ranking score if replies that were read as prose count as wrong."
_ROWS_NOTE = (
    "Scores are percentages, with 95% intervals clustered by graph. Unreadable and refused replies score as wrong, as "
    "do those cut off before an answer; failed, missing and unknown rows are not scored; of duplicates, the last "
    "counts."
)


def _task_columns(shown: Iterable[tuple[Task, Metric]]) -> Columns:
    return {
        (task.config, metric.name): Column(
            task.code.replace("_", " "), metric.label, f"{task.config} {metric.name}", metric.higher_is_better
        )
        for task, metric in shown
    }


def _mean_columns(measurements: Iterable[Measurement]) -> Columns:
    return {(one.task, PRIMARY): plain_column(one.task) for one in measurements if one.metric == PRIMARY}


def _comparable(runs: Runs, configs: Sequence[str] = ()) -> Callable[[Measurement], bool]:
    """Whether a score's run can be ranked in its column, which is of a task, of a group, or else of ``configs``."""

    @cache
    def unranked_in(column: str) -> set[str]:
        usual = [column] if column in registry.tasks() else configs
        each = {run: [config for config in run.groups.get(column, usual) if config in run.tasks] for run in runs}
        return {run.name for run in unranked({run: own for run, own in each.items() if own}, runs)}

    return lambda one: one.run not in unranked_in(one.task)


def _task_table(suite: Suite, view: TaskTable, runs: Runs) -> Table:
    """Runs down, and each task's metrics across, with the baselines below."""
    tasks = present(runs, suite.name, view.picks)
    configs = [task.config for task in tasks]
    shown = [(task, metric) for task in tasks for metric in task.metrics_under(runs[0].protocol)]
    found = []
    for run in runs:
        found += measuring.task_scores(run, configs)
        for one in measuring.task_scores(run, configs, ["variant"]) if view.by_variant else ():
            found.append(replace(one, slice=(("variant", slice_label(one).replace("_", " ")),)))
    baselines = list(baseline_scores.task_baselines(runs, configs))
    found += baseline_scores.best_guesses(runs, baselines) if view.best_guess_only else baselines
    notes = [view.note]
    published = view.published(runs) if tasks and view.published else None
    if published and (theirs := list(measuring.published_scores(published, shown))):
        found += theirs
        notes.append(published.note)
    return pivot(view.title, found, _task_columns(shown), notes, view.name, _comparable(runs))


def _with_rises(lines: Sequence[Line]) -> Iterator[Line]:
    """Some lines, with the cells marked that are above those of the first."""
    yield from lines[:1]
    for line in lines[1:]:
        pairs = zip(line.cells, lines[0].cells, strict=True)
        yield line._replace(
            cells=[cell and cell._replace(has_risen=bool(first and cell.value > first.value)) for cell, first in pairs]
        )


def _before_and_after(suite: Suite, view: BeforeAfter, board: Leaderboard) -> Table:
    """Task codes across, and for each section of the suite the runs, the one before training first."""
    runs = sorted((run for run in board.runs if any(run.rows(suite.name))), key=lambda run: run is not board.against)
    tasks = present(runs, suite.name, every_task) if len(runs) > 1 else []
    columns = {
        (task.code, PRIMARY): Column(task.category.capitalize(), task.code, task.code, None)
        for task in sorted(tasks, key=lambda task: view.codes.index(task.code))
    }
    published, table = (
        view.published(runs) if tasks else None,
        Table(view.title, list(columns.values()), [], name=view.name),
    )
    for section, members in suite.sections.items():
        shown = [(task, task.metrics_under(runs[0].protocol)[0]) for task in members if task in tasks]
        configs = [task.config for task, _ in shown]
        blocks = [[one for run in runs for one in measuring.primary(run, measuring.task_scores(run, configs))]]
        for pair in view.pairs if published else ():
            figures = {model: published.figures[model] for model in pair} if published else {}
            blocks.append(list(measuring.published_scores(Published(figures, ""), shown)))
        table.lines += [Line(section, [None] * len(columns), "heading")] * bool(shown)
        for block in blocks:
            by_code = (
                replace(one, task=registry.tasks()[one.task].code, metric=PRIMARY, estimate=None) for one in block
            )
            table.lines += _with_rises(pivot("", by_code, columns).lines)
    table.notes = [view.note, *([published.note] if published else [])]
    return table


def _suite_tables(board: Leaderboard) -> Iterator[Table]:
    runs = board.runs
    for suite in sorted(registry.suites().values(), key=lambda suite: suite.split == "train"):
        for view in suite.tables:
            if isinstance(view, MeansTable):
                found = [one for run in runs for one in measuring.declared_means(run, view)]
                tasks = present(runs, suite.name, every_task)
                found += baseline_scores.declared_baselines(runs, tasks, view)
                competes = _comparable(runs, [task.config for task in tasks])
                yield pivot(view.title, found, _mean_columns(found), [view.note], view.name, competes)
            elif isinstance(view, BeforeAfter):
                yield _before_and_after(suite, view, board)
            else:
                yield _task_table(suite, view, runs)


def _overviews(suite: Suite, runs: Runs) -> Iterator[Table]:
    """Runs down, and structures or directions across."""
    runs = [run for run in runs if any(run.rows(suite.name))]
    configs = [t.config for t in present(runs, suite.name, every_task) if all(t.config in run.tasks for run in runs)]
    for column, words in (("structure", "structure"), ("directed", "direction")):
        of_tasks = {run: measuring.task_scores(run, configs, [column]) for run in runs}
        means = [one for run in runs for one in measuring.mean_scores(run, {"": configs}, of_tasks[run])]
        means += baseline_scores.mean_guesses(baseline_scores.slice_guesses(runs, configs, [column]), {"": configs})
        labels = {one.slice: slice_label(one) for one in means}
        if len(labels) > 1:
            yield pivot(
                f"{suite.title} by {words}: mean of {len(configs)} tasks",
                (replace(one, task=labels[one.slice], slice=()) for one in means),
                {(labels[part], PRIMARY): plain_column(labels[part]) for part in in_order(labels)},
                [_MEANS_NOTE],
                slug(f"{suite.title} by {words}"),
                _comparable(runs, configs),
            )


def _seeing(runs: Runs) -> Table:
    found = [one for split in seeing.seeing(runs) for one in seeing.measurements(split)]
    ways = dict.fromkeys(one.metric for one in found if one.metric not in CAUSES)
    columns = {("", cause): Column("Wrong answers", cause, cause, None) for cause in CAUSES}
    columns |= {("", way): Column("Solved", way, way) for way in ways}
    problems = [config for config, task in registry.tasks().items() if task.solve]
    return pivot(seeing.TITLE, found, columns, [seeing.NOTE], competes=_comparable(runs, problems))


def _groups(runs: Runs) -> Table:
    found = [*(one for run in runs for one in measuring.group_scores(run)), *baseline_scores.group_baselines(runs)]
    title = "Groups: mean of their tasks' primary metrics"
    return pivot(title, found, _mean_columns(found), name="groups", competes=_comparable(runs))


def _by_section(name: str, title: str, runs: Runs, found: Sequence[Measurement]) -> Iterator[Table]:
    """One value a task and their mean, in a table for each section of each suite."""
    measured = {one.task for one in found}
    for suite in registry.suites().values():
        for section, members in suite.sections.items():
            tasks = [task for task in members if task.config in measured]
            headings = _task_columns((task, task.metrics_under(runs[0].protocol)[0]) for task in tasks)
            columns = {
                (config, PRIMARY): one._replace(key=f"{config} primary", higher_is_better=None)
                for (config, _), one in headings.items()
            }
            own = [one for one in found if (one.task, PRIMARY) in columns]
            for whose in dict.fromkeys(one.run for one in own):
                own.append(measuring.mean("mean", [one for one in own if one.run == whose]))
            columns["mean", PRIMARY] = Column("Mean", "", f"{section} mean", None)
            yield pivot(f"{section}: {title}", own, columns, name=slug(f"{section} {name}"))


def _comparisons(board: Leaderboard) -> Iterator[Table]:
    runs, others = board.runs, [run for run in board.runs if run is not board.reference]
    for paired, name, title in (
        (True, "differences", "paired differences, on the rows that both runs have"),
        (False, "unpaired differences", "unpaired differences, between runs on different rows"),
    ):
        changes = [one for run in others for one in comparisons.differences(board.reference, run, paired)]
        yield from _by_section(name, title, runs, changes)
    for group in comparisons.restyled_sets(runs):
        worst = [one for pair in comparisons.worst_cases(group) for one in pair]
        title = f"worst case across {len(group)} variants, on the rows that all have"
        yield from _by_section("worst case", title, runs, worst)


def _sliced(runs: Runs, by: Sequence[str]) -> Iterator[Table]:
    """A line for each run and slice, in a table of the groups and in one for each section of each suite."""
    found = [*measuring.all_scores(runs, by), *baseline_scores.slice_baselines(runs, by)]

    def table(title: str, columns: Columns, note: str = "") -> Table:
        return pivot(f"{title} by {' and '.join(by) or 'task'}", found, columns, [note])

    yield table("Groups", {(group, PRIMARY): plain_column(group) for run in runs for group in run.groups}, _MEANS_NOTE)
    for suite in registry.suites().values():
        for section, members in suite.sections.items():
            tasks = present(runs, suite.name, members.__contains__)
            yield table(section, _task_columns((task, task.metrics_under(runs[0].protocol)[0]) for task in tasks))


def _row_counts(runs: Runs) -> Table:
    found = [one for run in runs for one in measuring.counts(run)]
    names = [one.metric for one in found if one.metric != "skipped" or any(run.skipped for run in runs)]
    columns = {("", n): Column("", n.replace("_", " "), n if "tokens" in n else f"{n} rows") for n in names}
    return replace(pivot("Rows", found, columns, [_ROWS_NOTE]), warnings=list(caveats.file_notes(runs)))


def _ranking(board: Leaderboard, ranked_first: bool) -> Table:
    criteria = sorted(board.criteria, key=lambda one: ranked_first and one is not board.ranked_by)
    columns = {
        (one.key, PRIMARY): Column(one.suite, one.label, one.key, one.scale.higher_is_better, one.unit)
        for one in criteria
    }
    by = board.ranked_by
    has_prose = any(run.prose_share for run in board.runs)
    of_reading = [("Strict", "score", STRICT, by.unit if by else ""), ("Read as", "prose", PROSE, "%")]
    beside = [("", "Rows", ROWS, ""), *(of_reading if has_prose else ())]
    columns |= {(key, PRIMARY): Column(group, label, key, None, unit, False) for group, label, key, unit in beside}
    apart = {(one.key, run.name) for one in criteria for run in one.unranked}
    table = pivot("Leaderboard", board.measurements(), columns, competes=lambda one: (one.task, one.run) not in apart)
    for place, standing in enumerate(board.standings):
        is_alike = standing.like_the_best is not False
        table.lines[place] = table.lines[place]._replace(rank=standing.rank, like_the_best=is_alike)
    if board.tests:
        place = 1 if ranked_first else len(criteria)
        table.columns.insert(place, Column("", "Letters", "letters", is_for_a_paper=False))
        for number, (line, standing) in enumerate(zip_longest(table.lines, board.standings)):
            cell = Cell(0, text=standing.letters) if standing and standing.letters else None
            table.lines[number] = line._replace(cells=[*line.cells[:place], cell, *line.cells[place:]])
    table.notes += [*board.test_notes(), *board.row_notes()]
    table.asides += board.rank_notes()
    if has_prose:
        table.asides.append(_STRICT_NOTE)
    table.warnings += [*board.warnings(), *caveats.all_warnings(board.runs)]
    return table


def _finished(board: Leaderboard, tables: Iterable[Table], ranked_first: bool = False) -> list[Table]:
    """The leaderboard with every warning, then those tables that have lines, then the counts of rows."""
    runs = board.runs
    shown = [_ranking(board, ranked_first), *(table for table in tables if table.lines)]
    if warning := protocols()[runs[0].protocol]:
        for table in shown:
            table.title += f" [{runs[0].protocol} protocol]"
        shown[0].warnings.insert(0, warning)
    shown.append(_row_counts(runs))
    whose = list(caveats.whose_prompts(runs))
    for table in shown:
        table.notes += whose
    for table in shown[1:]:
        table.notes += board.subset_notes(table.title)
    return shown


def leaderboard(board: Leaderboard) -> Table:
    """The leaderboard as it is shown by itself: the ranking score first, and with what was odd about the files."""
    table = _finished(board, (), ranked_first=True)[0]
    table.asides += caveats.file_notes(board.runs)
    return table


def all_tables(board: Leaderboard, for_report: bool = False) -> list[Table]:
    runs = board.runs
    broken_down = [s for s in registry.suites().values() if any(isinstance(view, Breakdown) for view in s.figures)]
    overviews = [table for suite in broken_down if for_report for table in _overviews(suite, runs)]
    return _finished(board, (*_suite_tables(board), _seeing(runs), *overviews, _groups(runs), *_comparisons(board)))


def tables_by(board: Leaderboard, by: Sequence[str]) -> list[Table]:
    return _finished(board, _sliced(board.runs, by))


def named(tables: Sequence[Table], names: str | Iterable[str]) -> list[Table]:
    """The tables that a user named, in that order."""
    wanted = [slug(name) for part in ([names] if isinstance(names, str) else names) for name in part.split(",")]
    known = list(dict.fromkeys(table.name for table in tables))
    if unknown := [name for name in wanted if name not in (*known, EVERY_TABLE)]:
        raise VGCureError(f"These runs have no table {unknown[0]!r}; choose from {EVERY_TABLE}, {', '.join(known)}.")
    if EVERY_TABLE in wanted:
        return list(tables)
    return [table for name in dict.fromkeys(wanted) for table in tables if table.name == name]


def _commonest_first(reason_counts: Iterable[Measurement]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for one in reason_counts:
        totals[one.metric] += int(one.value)
    return Counter(dict(sorted(totals.items(), key=lambda pair: (-pair[1], pair[0]))))


def reasons_by_run(runs: Runs, reason_counts: Sequence[Measurement]) -> Table:
    """Reasons down, and runs across."""
    totals = {run.name: _commonest_first(one for one in reason_counts if one.run == run.name) for run in runs}
    found = [
        Measurement(why, n, "", totals[n][why], "count") for why in _commonest_first(reason_counts) for n in totals
    ]
    note = "Each wrong row is counted once, under the first misreading of the graph that would explain its reply."
    return pivot("Why answers are wrong", found, {(name, ""): plain_column(name) for name in totals}, [note])


def reasons_by_task(run: ScoredRun, reason_counts: Sequence[Measurement]) -> Table:
    """Tasks down, and reasons across."""
    found = [Measurement(config, "", "replies", len(scores.items), "count") for config, scores in run.tasks.items()]
    found += [replace(one, run=one.task, task="") for one in reason_counts]
    columns = {("", name): plain_column(name) for name in ("replies", *_commonest_first(reason_counts))}
    return pivot(f"{run.name}: reasons by task", found, columns)
