"""Figures of scores by graph structure, by graph size and by variant."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .. import registry
from ..analysis.scored import ScoredRun, present
from ..core import Row, Task
from ..core.task import STANDARD
from ..core.views import Breakdown, ByVariant, every_task

STYLE: Any = {"text.parse_math": False, "font.size": 8, "svg.hashsalt": "vgcure", "pdf.fonttype": 42}
COLOURS = ("#1f5fbf", "#d9480f", "#2b8a3e", "#862e9c", "#b08900", "#0b7285", "#c2255c", "#495057")
MARKERS = "osD^v"
AXES = {"num_edges": "edges", "num_nodes": "nodes", "avg_degree": "average degree"}
BINS = 6
MOST_SPOKES = 16


class Chart(NamedTuple):
    name: str
    title: str
    figure: Figure
    is_headline: bool = False
    samples: Sequence[tuple[str, str]] = ()  # a caption and a row's id, for each picture to show with it


def _percents(run: ScoredRun, task: Task, key: Callable[[Row], object]) -> dict[object, float]:
    """A task's primary metric for each value that ``key`` takes."""
    scores = run.tasks.get(task.config)
    values = {name: scores.value(mask=mask) for name, mask in scores.split_by(key).items()} if scores else {}
    return {name: 100 * value for name, value in values.items() if value is not None}


def _size(row: Row, column: str) -> float | None:
    size = row.get(column)
    return size if isinstance(size, int | float) else None


def _panels(
    runs: Sequence[ScoredRun], tasks: Sequence[Task], height: float, width: float = 2.4, **options: Any
) -> tuple[Figure, list[Any]]:
    columns = min(len(tasks), 5 if len(tasks) <= 10 else 6)
    rows = -(-len(tasks) // columns)
    figure = Figure(
        figsize=(max(6, width * columns), height * rows + 0.3 + 0.2 * -(-len(runs) // 3)), layout="constrained"
    )
    panels = [figure.add_subplot(rows, columns, i + 1, **options) for i in range(len(tasks))]
    for panel, task in zip(panels, tasks, strict=True):
        panel.set_title(f"{task.code} ({task.metrics_under(runs[0].protocol)[0].label})", fontweight="bold")
    handles = [Line2D([], [], **_look(i)) for i in range(len(runs))]
    figure.legend(handles, [f" {run.name}" for run in runs], loc="outside lower center", ncols=3, frameon=False)
    if runs[0].protocol != STANDARD:
        figure.suptitle(f"{runs[0].protocol.capitalize()} protocol")
    return figure, panels


def _look(run: int) -> dict[str, Any]:
    return {
        "color": COLOURS[run % len(COLOURS)],
        "marker": MARKERS[run % len(MARKERS)],
        "markersize": 3,
        "linewidth": 1.2,
    }


def _radar(runs: Sequence[ScoredRun], tasks: Sequence[Task], structures: Sequence[str]) -> Figure:
    figure, panels = _panels(runs, tasks, 2.35, projection="polar")
    angles = np.linspace(0, 2 * np.pi, len(structures) + 1)
    for panel, task in zip(panels, tasks, strict=True):
        panel.set(theta_offset=np.pi / 2, theta_direction=-1, ylim=(0, 100), yticks=[25, 50, 75, 100])
        panel.set_yticklabels(["", "50", "", "100"], color="#667085", fontsize=6)
        panel.set_xticks(angles[:-1], structures, fontsize=7)
        panel.tick_params(pad=0, grid_color="#e4e7ec")
        for i, run in enumerate(runs):
            percents = _percents(run, task, lambda row: row["structure"])
            values = [percents.get(name, np.nan) for name in structures]
            panel.plot(angles, [*values, values[0]], clip_on=False, **_look(i))
    return figure


def _curves(runs: Sequence[ScoredRun], tasks: Sequence[Task], column: str, sizes: Sequence[float]) -> Figure:
    figure, panels = _panels(runs, tasks, 1.9)
    edges = np.unique(np.quantile(sizes, np.linspace(0, 1, BINS + 1)[1:-1], method="lower")).tolist()

    def bin_of(row: Row) -> int | None:
        size = _size(row, column)
        return None if size is None else bisect_left(edges, size)

    for panel, task in zip(panels, tasks, strict=True):
        panel.set(ylim=(-3, 103), xlabel=AXES[column])
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(axis="y", color="#e4e7ec")
        for i, run in enumerate(runs):
            if scores := run.tasks.get(task.config):
                masks, percents = scores.split_by(bin_of), _percents(run, task, bin_of)
                own_sizes = np.array([_size(item.row, column) for item in scores.items], float)
                bins = [place for place in range(len(edges) + 1) if place in percents]
                middles = [own_sizes[masks[place]].mean() for place in bins]
                panel.plot(middles, [percents[place] for place in bins], **_look(i))
    return figure


def _breakdown(runs: Sequence[ScoredRun], tasks: Sequence[Task], view: Breakdown) -> Iterator[Chart]:
    answered = [run.tasks[task.config] for run in runs for task in tasks if task.config in run.tasks]
    rows = [item.row for scores in answered for item in scores.items]
    found = {row["structure"] for row in rows}
    structures = [name for name in view.structures if name in found] + sorted(found - set(view.structures))
    if 3 <= len(structures) <= MOST_SPOKES:
        yield Chart(
            f"{view.name}_by_structure", f"{view.title} by graph structure", _radar(runs, tasks, structures), True
        )
    for column, label in AXES.items():
        sizes = [size for row in rows if (size := _size(row, column)) is not None]
        if len(set(sizes)) > 1:
            name = f"{view.name}_by_{label.split()[-1]}"
            yield Chart(name, f"{view.title} by {label}", _curves(runs, tasks, column, sizes))


def _by_variant(runs: Sequence[ScoredRun], tasks: Sequence[Task], view: ByVariant) -> Chart:
    figure, panels = _panels(runs, tasks, 2.7, width=3.6)
    samples: dict[str, str] = {}
    for panel, task in zip(panels, tasks, strict=True):
        answered = {i: run.tasks[task.config] for i, run in enumerate(runs) if task.config in run.tasks}
        first_rows = {item.row["variant"]: item.row["id"] for one in answered.values() for item in one.items[::-1]}
        variants, samples = sorted(first_rows), first_rows | samples
        panel.set(ylim=(-3, 103), xlim=(-0.5, len(variants) - 0.5), xlabel=view.scale)
        panel.set_xticks(range(len(variants)), [name.removeprefix(f"{view.scale}_") for name in variants])
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(axis="y", color="#e4e7ec")
        for i, scores in answered.items():
            masks = scores.split_by(lambda row: row["variant"])
            found = [scores.estimate(mask=masks[name]) if name in masks else None for name in variants]
            places = np.arange(len(variants)) + (i - (len(runs) - 1) / 2) * min(0.12, 0.7 / len(runs))
            values = [100 * estimate.value if estimate else np.nan for estimate in found]
            panel.plot(places, values, linestyle="-" if view.scale else "", **_look(i) | {"markersize": 4})
            ends = 100 * np.array([(estimate and estimate.interval) or (np.nan, np.nan) for estimate in found])
            panel.vlines(places, *ends.T, color=_look(i)["color"], linewidth=0.8, alpha=0.6)
    shown = [(name.replace("_", " "), samples[name]) for name in sorted(samples)] if view.scale else []
    return Chart(view.name, view.title, figure, True, shown)


def charts(runs: Sequence[ScoredRun]) -> Iterator[Chart]:
    """Use inside ``matplotlib.rc_context(STYLE)``."""
    for suite in registry.suites().values():
        for view in suite.figures:
            if isinstance(view, Breakdown):
                yield from _breakdown(runs, present(runs, suite.name, view.picks), view)
            elif tasks := present(runs, suite.name, every_task):
                yield _by_variant(runs, tasks, view)
