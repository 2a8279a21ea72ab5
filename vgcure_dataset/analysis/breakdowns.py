"""Scores of tasks and groups on each kind of row: by structure, direction, variant or size."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from .. import registry
from ..core import Metric, Row
from ..core.estimate import Estimate, mean_of
from ..core.views import Breakdown, every_task
from ..errors import VGCureError
from .scored import Mask, ScoredRun, TaskScores, present
from .table import Column, Line, Table, cell_of, kind_of, task_column

Value = str | bool
Kind = tuple[Value, ...]  # a value for each column that rows are split by

# Fixed, so that the bins of any two runs are the same. Spreadsheets would take "5-9" for a date.
_STARTS = (0, 5, 10, 15, 20, 30, 50, 100)
_BINS = (*(f"{start} to {end - 1}" for start, end in pairwise(_STARTS)), f"{_STARTS[-1]} or more")
_MEANS_NOTE = "Each mean is over those of its tasks that have such rows."
_FEW_GRAPHS = 10


def _bin(size: int | None) -> str:
    return "unknown" if size is None else _BINS[bisect_right(_STARTS, size) - 1]


_VALUE_OF: dict[str, Callable[[Row], Value]] = {
    "structure": lambda row: row["structure"],
    "directed": lambda row: row["directed"],
    "variant": lambda row: row["variant"],
    "nodes": lambda row: _bin(row.get("num_nodes")),
    "edges": lambda row: _bin(row.get("num_edges")),
}
_VALUE_OF |= {"num_nodes": _VALUE_OF["nodes"], "num_edges": _VALUE_OF["edges"]}


class Figure(NamedTuple):
    """One metric of one task or group, on the rows of one kind."""

    run: str
    kind: Kind
    task: str
    metric: str
    estimate: Estimate
    rows: int


def split_columns(by: str | Iterable[str]) -> list[str]:
    """The columns that a user named, less ``task``, by which scores are always given."""
    names = [name.strip().lower() for part in ([by] if isinstance(by, str) else by) for name in part.split(",")]
    if unknown := [name for name in names if name not in (*_VALUE_OF, "task")]:
        raise VGCureError(
            f"Scores cannot be split by {unknown[0]!r}; choose from structure, directed, task, variant, nodes, edges."
        )
    return [name for name in dict.fromkeys(names) if name != "task"]


def _in_order(kinds: Iterable[Kind]) -> list[Kind]:
    def place(value: Value) -> tuple[int, str]:
        return (_BINS.index(value), "") if value in _BINS else (len(_BINS), str(value))

    return sorted(set(kinds), key=lambda kind: list(map(place, kind)))


def _masks(scores: TaskScores, by: Sequence[str]) -> dict[Kind, Mask]:
    getters = [_VALUE_OF[name] for name in by]
    return scores.split_by(lambda row: tuple([get(row) for get in getters]))


def _of_tasks(run: ScoredRun, by: Sequence[str], configs: Iterable[str]) -> dict[Kind, list[Figure]]:
    found = defaultdict(list)
    for config in configs:
        scores = run.tasks[config]
        for kind, mask in _masks(scores, by).items():
            for metric in scores.metrics:
                if estimate := scores.estimate(metric, mask):
                    found[kind].append(Figure(run.name, kind, config, metric.name, estimate, int(mask.sum())))
    return found


def _mean(name: str, run: ScoredRun, of_tasks: Sequence[Figure], configs: Sequence[str]) -> Figure | None:
    parts = [one for one in of_tasks if one.task in configs and one.metric == run.tasks[one.task].metrics[0].name]
    if not parts:
        return None
    estimate, rows = mean_of([part.estimate for part in parts]), sum(part.rows for part in parts)
    return Figure(run.name, parts[0].kind, name, "primary", estimate, rows)


def figures(runs: Sequence[ScoredRun], by: Sequence[str]) -> Iterator[Figure]:
    """For each run and kind of row: its groups' means, and then every metric of its tasks."""
    for run in runs:
        of_tasks = _of_tasks(run, by, run.tasks)
        for kind in _in_order(of_tasks):
            yield from filter(None, (_mean(name, run, of_tasks[kind], configs) for name, configs in run.groups.items()))
            yield from of_tasks[kind]


def records(runs: Sequence[ScoredRun], by: Sequence[str]) -> list[dict[str, object]]:
    found = []
    for run, kind, task, metric, estimate, rows in figures(runs, by):
        low, high = estimate.interval or (None, None)
        score = {"task": task, "metric": metric, "value": estimate.value, "low": low, "high": high, "n": rows}
        found.append({"run": run, **dict(zip(by, kind, strict=True)), **score})
    return found


def _label(by: Sequence[str], kind: Kind) -> str:
    def words(name: str, value: Value) -> str:
        if isinstance(value, bool):
            return name if value else f"un{name}"
        return f"{value} {name.removeprefix('num_')}" if name not in ("structure", "variant") else value or "no variant"

    return ", ".join(map(words, by, kind))


def _caveats(estimates: Iterable[Estimate]) -> list[str]:
    is_few = any(estimate.graphs < _FEW_GRAPHS for estimate in estimates)
    return [f"Some of these rest on under {_FEW_GRAPHS} graphs, so their intervals are too narrow."] if is_few else []


def tables(runs: Sequence[ScoredRun], by: Sequence[str]) -> Iterator[Table]:
    """A line for each run and kind of row, in a table of the groups and in one for each part of each suite."""
    estimates: dict[tuple[str, Kind], dict[tuple[str, str], Estimate]] = defaultdict(dict)
    for figure in figures(runs, by):
        estimates[figure.run, figure.kind][figure.task, figure.metric] = figure.estimate

    def table(title: str, columns: list[Column], shown: Sequence[tuple[str, Metric | None]]) -> Table:
        shown_tasks = {task for task, _ in shown}
        lines, used = [], []
        for (run, kind), found in estimates.items():
            cells = [
                cell_of(found.get((task, metric.name)), kind_of(metric))
                if metric
                else cell_of(found.get((task, "primary")))
                for task, metric in shown
            ]
            used += [estimate for (task, _), estimate in found.items() if task in shown_tasks]
            if any(cells):
                lines.append(Line(f"{run}: {_label(by, kind)}" if by else run, cells))
        return Table(f"{title} by {' and '.join(by) or 'task'}", columns, lines, _caveats(used))

    groups = list(dict.fromkeys(group for run in runs for group in run.groups))
    means = table("Groups", [Column("", group, group) for group in groups], [(group, None) for group in groups])
    means.notes.append(_MEANS_NOTE)
    yield means
    for suite in registry.suites().values():
        for part in suite.parts:
            shown = [(task, task.metrics_under(runs[0].protocol)[0]) for task in present(runs, suite.name, part.picks)]
            columns = [task_column(task, metric) for task, metric in shown]
            yield table(part.title, columns, [(task.config, metric) for task, metric in shown])


def overviews(runs: Sequence[ScoredRun]) -> Iterator[Table]:
    """Runs down and structures or directions across, for each suite that breaks its scores down by structure."""
    for suite in registry.suites().values():
        if not any(isinstance(view, Breakdown) for view in suite.figures):
            continue
        own = [run for run in runs if any(run.rows(suite.name))]
        tasks = present(own, suite.name, every_task)
        configs = [task.config for task in tasks if all(task.config in run.tasks for run in own)]
        for column, words in (("structure", "structure"), ("directed", "direction")):
            found = {run: _of_tasks(run, [column], configs) for run in own}
            kinds = _in_order(kind for of_tasks in found.values() for kind in of_tasks)
            lines = []
            for run, of_tasks in found.items():
                means = (_mean(suite.title, run, of_tasks[kind], configs) for kind in kinds)
                lines.append(Line(run.name, [cell_of(mean.estimate if mean else None) for mean in means]))
            notes = [
                _MEANS_NOTE,
                *_caveats(f.estimate for each in found.values() for kind in kinds for f in each[kind]),
            ]
            if len(kinds) > 1:
                columns = [Column("", _label([column], kind), _label([column], kind)) for kind in kinds]
                yield Table(f"{suite.title} by {words}: mean of {len(configs)} tasks", columns, lines, notes)
