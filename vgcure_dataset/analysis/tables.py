"""The tables that suites declare, filled in for some runs, and those that every run has."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from .. import registry
from ..core import Metric, Suite, Task
from ..core.estimate import Estimate, mean_of
from ..core.views import MeansTable, Published, TaskTable
from . import blind, breakdowns, comparisons, summary
from .leaderboard import Leaderboard
from .scored import ScoredRun, present, protocols
from .table import Cell, Column, Line, Table, baseline_line, cell_of, kind_of, task_column

Shown = Sequence[tuple[Task, Metric]]
Estimates = Mapping[str, Mapping[str, Estimate]]  # by line, then by column


def _run_lines(run: ScoredRun, shown: Shown, by_variant: bool) -> Iterator[Line]:
    def cells(variant: str | None) -> list[Cell | None]:
        where = None if variant is None else lambda row: row["variant"] == variant
        return [cell_of(run.estimate(task.config, metric, where), kind_of(metric)) for task, metric in shown]

    answered = [run.tasks[task.config] for task, _ in shown if task.config in run.tasks]
    if answered:
        yield Line(run.name, cells(None))
    if by_variant:
        for variant in sorted({variant for scores in answered for variant in summary.by_variant(scores)}):
            yield Line(f"{run.name}: {variant.replace('_', ' ')}", cells(variant))


def _baseline_lines(runs: Sequence[ScoredRun], tasks: Sequence[Task], shown: Shown) -> Iterator[Line]:
    for name in blind.BASELINES:
        values = [value for task in tasks for value in blind.of_task(name, runs, task.config).values]
        yield baseline_line(name, values, (kind_of(metric) for _, metric in shown))


def _published_lines(published: Published, shown: Shown) -> Iterator[Line]:
    for model, configs in published.figures.items():
        values = [(configs.get(task.config, {}).get(metric.name), metric) for task, metric in shown]
        cells = [None if value is None else Cell(value, None, kind_of(metric)) for value, metric in values]
        if any(cells):
            yield Line(f"{model} (published)", cells, "published")


def _task_table(suite: Suite, view: TaskTable, runs: Sequence[ScoredRun], with_published: bool) -> Table:
    """Runs down, and each task's metrics across, with the baselines below."""
    tasks = present(runs, suite.name, view.picks)
    shown = [(task, metric) for task in tasks for metric in task.metrics_under(runs[0].protocol)]
    columns = [task_column(task, metric) for task, metric in shown]
    table = Table(view.title, columns, [line for run in runs for line in _run_lines(run, shown, view.by_variant)])
    if not tasks:
        return table
    table.lines += _baseline_lines(runs, tasks, shown)
    table.notes += [view.note] if view.note else []
    published = view.published(runs) if with_published and view.published else None
    if published and (lines := list(_published_lines(published, shown))):
        table.lines += lines
        table.notes.append(published.note)
    return table


def _means(title: str, rows: Estimates, note: str = "") -> Table:
    def cell(estimate: Estimate | None) -> Cell | None:
        return cell_of(estimate, "number" if estimate and (estimate.top or 1) > 1 else "percent")

    names = list(dict.fromkeys(name for row in rows.values() for name in row))
    lines = [Line(run, [cell(row.get(name)) for name in names]) for run, row in rows.items() if row]
    return Table(title, [Column("", name, name) for name in names], lines, [note] if note else [])


def _suite_tables(runs: Sequence[ScoredRun], with_published: bool) -> Iterator[Table]:
    for suite in sorted(registry.suites().values(), key=lambda suite: suite.split == "train"):
        for view in suite.tables:
            if isinstance(view, MeansTable):
                yield _means(view.title, {run.name: view.columns(run) for run in runs}, view.note)
            else:
                yield _task_table(suite, view, runs, with_published)


def _by_task(title: str, runs: Sequence[ScoredRun], rows: Estimates, kind: str) -> Iterator[Table]:
    """One value a task and their mean, in a table for each part of each suite."""
    for suite in registry.suites().values():
        for part in suite.parts:
            tasks = [t for t in present(runs, suite.name, part.picks) if any(t.config in row for row in rows.values())]
            lines = []
            for name, row in rows.items():
                found = [row.get(task.config) for task in tasks]
                if any(found):
                    mean = mean_of([estimate for estimate in found if estimate])
                    lines.append(Line(name, [cell_of(estimate, kind) for estimate in (*found, mean)]))
            columns = [
                task_column(task, task.metrics_under(runs[0].protocol)[0])._replace(key=f"{task.config} primary")
                for task in tasks
            ]
            yield Table(f"{part.title}: {title}", [*columns, Column("Mean", "", f"{part.title} mean")], lines)


def _comparisons(runs: Sequence[ScoredRun]) -> Iterator[Table]:
    changes = {f"{run.name} minus {runs[0].name}": comparisons.differences(runs[0], run) for run in runs[1:]}
    yield from _by_task("paired differences, on the rows that both runs have", runs, changes, "change")
    for group in comparisons.variant_sets(runs):
        worst, model = comparisons.worst_case(group), group[0].run.model
        rows = {
            f"{model}: worst variant": {config: case.variant for config, case in worst.items()},
            f"{model}: worst reply to each row": {config: case.reply for config, case in worst.items()},
        }
        title = f"worst case across {len(group)} variants, on the rows that all have"
        yield from _by_task(title, runs, rows, "percent")


def _groups(runs: Sequence[ScoredRun]) -> Table:
    table = _means("Groups: mean of their tasks' primary metrics", {run.name: summary.groups(run) for run in runs})
    for name in blind.BASELINES if table.lines else ():
        values = [blind.of_group(name, runs, column.key) for column in table.columns]
        table.lines.append(baseline_line(name, values, ["percent"] * len(values)))
    return table


def _row_counts(runs: Sequence[ScoredRun]) -> Table:
    counts = [summary.counts(run) | {f"{k}_tokens": n for k, n in summary.tokens(run).items()} for run in runs]
    every_name = dict.fromkeys(name for count in counts for name in count)
    names = [name for name in every_name if name != "skipped" or any(count[name] for count in counts)]
    lines = [
        Line(run.name, [Cell(count[name], None, "count") if name in count else None for name in names])
        for run, count in zip(runs, counts, strict=True)
    ]
    notes = [
        "Scores are percentages, with 95% intervals clustered by graph. Unreadable and failed replies score as wrong, "
        "as do those cut off before an answer; missing and unknown rows are not scored; "
        "of duplicates, the last counts.",
        *(f"{run.name}: {note}" for run in runs for note in run.run.notes),
        *(f"{run.name}: unknown ids include {', '.join(run.run.unknown[:3])}" for run in runs if run.run.unknown),
    ]
    notes += [
        f"{run.name} shares no rows with {runs[0].name}, so they are not paired."
        for run in runs[1:]
        if run.run.rows.keys().isdisjoint(runs[0].run.rows)
    ]
    return Table(
        "Rows",
        [Column("", name.replace("_", " "), name if "tokens" in name else f"{name} rows") for name in names],
        lines,
        notes,
    )


def _finished(runs: Sequence[ScoredRun], tables: Iterable[Table]) -> list[Table]:
    """The leaderboard with every warning, then those tables that have lines, then the counts of rows."""
    board = Leaderboard(runs).table()
    board.warnings += summary.all_warnings(runs)
    shown = [board, *(table for table in tables if table.lines)]
    if warning := protocols()[runs[0].protocol]:
        for table in shown:
            table.title += f" [{runs[0].protocol} protocol]"
        board.warnings.insert(0, warning)
    shown.append(_row_counts(runs))
    whose = summary.whose_prompts(runs)
    for table in shown:
        table.notes += whose
    return shown


def leaderboard(runs: Sequence[ScoredRun]) -> Table:
    return _finished(runs, ())[0]


def all_tables(runs: Sequence[ScoredRun], for_report: bool = False) -> list[Table]:
    overviews = breakdowns.overviews(runs) if for_report else ()
    return _finished(runs, (*_suite_tables(runs, for_report), *overviews, _groups(runs), *_comparisons(runs)))


def tables_by(runs: Sequence[ScoredRun], by: Sequence[str]) -> list[Table]:
    return _finished(runs, breakdowns.tables(runs, by))
