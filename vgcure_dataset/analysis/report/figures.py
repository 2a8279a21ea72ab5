"""Figures of scores by task, variant, graph structure and graph size, each as wide as a paper's column."""

from collections.abc import Iterator, Sequence
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ...core import Suite, Task, registry
from ...core.task import STANDARD
from ...core.views import Breakdown, ByVariant, every_task
from ..results import baseline_scores, measuring
from ..results.findings import task_name
from ..results.scored_run import ScoredRun, present
from ..results.tidy import Measurement

STYLE: Any = {
    "text.parse_math": False,
    "font.size": 7,
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
COLUMN_INCHES = 3.25
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")  # Okabe and Ito's
GRID_COLOUR = "#e4e7ec"
MARKERS = "os^vDPX"
DASHES = ("-", (0, (3, 1.5)), ":")  # for each round of the colours
GUESS_LINE: Any = {"color": "#b8c0cc", "linewidth": 2.5, "zorder": 1.8}  # wide, pale and behind, unlike any run's
SIZES = {"num_edges": "edges", "num_nodes": "nodes", "avg_degree": "average degree"}
FEWEST_GRAPHS = 20  # on which most points of a breakdown must rest
MOST_STRUCTURES = 16

Runs = Sequence[ScoredRun]


class Chart(NamedTuple):
    name: str
    title: str
    figure: Figure
    is_headline: bool = False
    samples: Sequence[tuple[str, str]] = ()  # a caption and a row's id, for each picture to show with it


class Axis(NamedTuple):
    """What runs across a panel: numbers, or else the named ``steps``, which lines join if they are in order."""

    label: str
    steps: Sequence[str] = ()
    is_ordered: bool = True


def _line_style(run: int) -> dict[str, Any]:
    """Once the colours are used up they come again, with dashes and hollow markers."""
    round_, place = divmod(run, len(COLOURS))
    return {
        "color": COLOURS[place],
        "linestyle": DASHES[round_ % len(DASHES)],
        "linewidth": 1,
        "marker": MARKERS[(place + round_) % len(MARKERS)],
        "markersize": 3,
        "markeredgewidth": 0.7,
        "markerfacecolor": "white" if round_ else COLOURS[place],
    }


def _shift(run: int, runs: int) -> float:
    """How far from its step a run is drawn, so that it hides no other."""
    return (run - (runs - 1) / 2) * min(0.18, 0.75 / runs)


def _draw_guesses(panel: Any, guesses: Sequence[Measurement], axis: Axis) -> None:
    """A line through the best guess of each slice, or a bar across each if they have no order."""
    places: list[Any] = [one.slice[0][1] for one in guesses]
    if axis.steps:
        places = [axis.steps.index(step) for step in places]
    heights = [100 * one.value for one in guesses]
    if axis.is_ordered and len(places) > 1:
        panel.plot(places, heights, **GUESS_LINE)
    else:
        panel.hlines(heights, np.subtract(places, 0.45), np.add(places, 0.45), **GUESS_LINE)


def _draw(panel: Any, runs: Runs, task: Task, found: Sequence[Measurement], axis: Axis, with_bars: bool) -> None:
    metric = task.metrics_under(runs[0].protocol)[0]
    of_task = [one for one in found if one.task == task.config]
    for number, run in enumerate(runs):
        points = [one for one in of_task if one.run == run.name and one.source != "chance"]
        places: list[Any] = [one.slice[0][1] for one in points]
        if axis.steps:
            shift = _shift(number, len(runs)) * (0.4 if axis.is_ordered else 1)  # more would make lines swap places
            places = [axis.steps.index(step) + shift for step in places]
        style = _line_style(number) | ({} if axis.is_ordered else {"linestyle": ""})
        panel.plot(places, [100 * one.value for one in points], **style)
        if with_bars and points:
            ends = 100 * np.array([one.interval or (np.nan, np.nan) for one in points])
            panel.vlines(places, *ends.T, color=style["color"], linewidth=0.5, alpha=0.45)
    _draw_guesses(panel, [one for one in of_task if one.source == "chance"], axis)
    if axis.steps:
        labels = [step.removeprefix(f"{axis.label}_") for step in axis.steps]
        is_crowded = sum(map(len, labels)) > 24
        panel.set_xticks(range(len(labels)), labels, rotation=90 if is_crowded else 0)
        panel.set_xlim(-0.5, len(labels) - 0.5)
    panel.set(ylim=(-4, 104), xlabel=axis.label.capitalize(), ylabel=f"{metric.label} (%)")
    panel.set_title(fill(task.title, 24), fontsize=7, fontweight="bold")
    panel.grid(axis="y", color=GRID_COLOUR)


def _with_legend(runs: Runs, inches_high: float) -> Figure:
    """An empty figure with that much room above its legend."""
    names = [fill(f" {run.name}", 48) for run in runs]  # a label that starts with _ would be left out
    columns = 2 if max(map(len, names)) <= 20 else 1
    lines = sum(1 + name.count("\n") for name in [*names, ""]) / columns
    figure = Figure(figsize=(COLUMN_INCHES, inches_high + 0.14 * lines + 0.2), layout="constrained")
    handles = [*(Line2D([], [], **_line_style(number)) for number in range(len(runs))), Line2D([], [], **GUESS_LINE)]
    labels = [*names, f" {baseline_scores.BEST_GUESS}"]
    figure.legend(handles, labels, loc="outside lower center", ncols=columns, frameon=False, handlelength=3)
    if runs[0].protocol != STANDARD:
        figure.suptitle(f"{runs[0].protocol.capitalize()} protocol")
    return figure


def _figure(runs: Runs, tasks: Sequence[Task], found: Sequence[Measurement], axis: Axis) -> Figure:
    """A panel for each task, two abreast if there are several."""
    columns = min(2, len(tasks))
    rows = -(-len(tasks) // columns)
    figure = _with_legend(runs, max(2.1, 0.22 * len(runs)) if columns == 1 else 1.1 * rows + 0.6)
    for place, task in enumerate(tasks):
        panel = figure.add_subplot(rows, columns, place + 1, sharex=figure.axes[0] if place else None)
        _draw(panel, runs, task, found, axis, with_bars=columns == 1)
        if place + columns < len(tasks):  # the panel below has the labels
            panel.set_xlabel("")
            panel.tick_params(labelbottom=False)
    return figure


def _by_task(runs: Runs, suite: Suite) -> Iterator[Chart]:
    """Tasks down, with each run's score and interval on a line of its own."""
    tasks = [t for t in present(runs, suite.name, every_task) if t.metrics_under(runs[0].protocol)[0].fraction]
    if not tasks:
        return
    figure = _with_legend(runs, 0.5 + len(tasks) * max(0.22, 0.05 * len(runs) + 0.08))
    panel = figure.add_subplot()
    for place, task in enumerate(tasks):
        for number, run in enumerate(runs):
            height, style = place + _shift(number, len(runs)), _line_style(number)
            for one in measuring.primary(run, measuring.task_scores(run, [task.config])):
                panel.plot(100 * one.value, height, **style)
                panel.hlines(height, *(100 * np.array(one.interval or (np.nan,) * 2)), color=style["color"], lw=0.7)
        for guess in baseline_scores.slice_guesses(runs, [task.config], ()):
            panel.vlines(100 * guess.value, place - 0.45, place + 0.45, **GUESS_LINE)
        panel.axhline(place + 0.5, color=GRID_COLOUR, linewidth=0.5)
    panel.set_yticks(range(len(tasks)), [fill(task_name(task), 24) for task in tasks])
    panel.set(xlim=(-3, 103), ylim=(len(tasks) - 0.5, -0.5), xlabel="Accuracy or F1 (%)", ylabel="Task")
    yield Chart(f"{suite.name}_tasks", f"{suite.title}: scores by task", figure)


def _sliced(runs: Runs, tasks: Sequence[Task], column: str) -> tuple[list[Measurement], list[str]]:
    """The tasks' first metrics for each value of a column, and those values."""
    configs = [task.config for task in tasks]
    found = [one for run in runs for one in measuring.primary(run, measuring.task_scores(run, configs, [column]))]
    return found, sorted({str(one.slice[0][1]) for one in found})


def _step_guesses(runs: Runs, tasks: Sequence[Task], column: str, steps: Sequence[str]) -> list[Measurement]:
    guesses = baseline_scores.slice_guesses(runs, [task.config for task in tasks], [column])
    return [one for step in steps for one in guesses if one.slice == ((column, step),)]


def _is_worth_drawing(found: Sequence[Measurement]) -> bool:
    return bool(found) and np.median([one.estimate.graphs for one in found if one.estimate]) >= FEWEST_GRAPHS


def _breakdown(runs: Runs, tasks: Sequence[Task], view: Breakdown) -> Iterator[Chart]:
    found, names = _sliced(runs, tasks, "structure")
    structures = [name for name in dict.fromkeys([*view.structures, *names]) if name in names]
    if 3 <= len(structures) <= MOST_STRUCTURES and _is_worth_drawing(found):
        found += _step_guesses(runs, tasks, "structure", structures)
        figure = _figure(runs, tasks, found, Axis("structure", structures, is_ordered=False))
        yield Chart(f"{view.name}_by_structure", f"{view.title} by graph structure", figure)
    for column, label in SIZES.items():
        if _is_worth_drawing(found := list(measuring.size_curves(runs, tasks, column))):
            found += baseline_scores.best_guesses(runs, baseline_scores.size_baselines(runs, tasks, column))
            name = f"{view.name}_by_{label.split()[-1]}"
            yield Chart(name, f"{view.title} by {label}", _figure(runs, tasks, found, Axis(label)))


def _by_variant(runs: Runs, tasks: Sequence[Task], view: ByVariant) -> Iterator[Chart]:
    """A figure for each task. On a scale, the first task's is the report's main one, and has a picture of each step."""
    for task in tasks:
        found, variants = _sliced(runs, [task], "variant")
        found += _step_guesses(runs, [task], "variant", variants)
        is_first = task is tasks[0]
        samples: dict[str, str] = {}
        for row in (row for run in runs for row in run.rows(task.suite) if view.scale and is_first):
            samples.setdefault(row["variant"].replace("_", " "), row["id"])
        figure = _figure(runs, [task], found, Axis(view.scale or "variant", variants, bool(view.scale)))
        name = view.name if is_first else f"{view.name}_{task.code}"
        yield Chart(name, f"{view.title}: {task.title.lower()}", figure, bool(samples), sorted(samples.items()))


def charts(runs: Runs) -> Iterator[Chart]:
    """Use inside ``matplotlib.rc_context(STYLE)``."""
    for suite in registry.suites().values():
        yield from _by_task(runs, suite)
        for view in suite.figures:
            if isinstance(view, Breakdown):
                yield from _breakdown(runs, present(runs, suite.name, view.picks), view)
            else:
                yield from _by_variant(runs, present(runs, suite.name, every_task), view)
