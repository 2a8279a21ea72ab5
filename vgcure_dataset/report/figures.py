"""The paper's Figures 2 and 3: scores by graph structure, and by graph size."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..recipe import STRUCTURES
from ..suites import CONFIGS
from .scored import Scored, ScoredRun
from .tables import present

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


def _value(run: ScoredRun, config: str, items: Sequence[Scored]) -> float:
    metric = run.metrics(config)[0]
    terms = [metric.terms(item.score, item.row) for item in items]
    return 100 * float(metric.combine(np.sum(terms, axis=0, dtype=float))) if terms else np.nan


def _sliced(run: ScoredRun, config: str, key: Callable[[Any], object]) -> dict[object, list[Scored]]:
    slices = defaultdict(list)
    for item in run.configs.get(config, ()):
        slices[key(item.row)].append(item)
    return slices


def _panels(
    runs: Sequence[ScoredRun], configs: Sequence[str], height: float, **options: Any
) -> tuple[Figure, list[Any]]:
    columns = min(len(configs), 5 if len(configs) <= 10 else 6)
    rows = -(-len(configs) // columns)
    figure = Figure(
        figsize=(max(6, 2.4 * columns), height * rows + 0.3 + 0.2 * -(-len(runs) // 3)), layout="constrained"
    )
    panels = [figure.add_subplot(rows, columns, i + 1, **options) for i in range(len(configs))]
    for panel, config in zip(panels, configs, strict=True):
        panel.set_title(f"{CONFIGS[config].task} ({runs[0].metrics(config)[0].label})", fontweight="bold")
    handles = [Line2D([], [], **_look(i)) for i in range(len(runs))]
    figure.legend(handles, [f" {run.run.name}" for run in runs], loc="outside lower center", ncols=3, frameon=False)
    if runs[0].protocol == "released":
        figure.suptitle("Released protocol")
    return figure, panels


def _look(run: int) -> dict[str, Any]:
    return {
        "color": COLOURS[run % len(COLOURS)],
        "marker": MARKERS[run % len(MARKERS)],
        "markersize": 3,
        "linewidth": 1.2,
    }


def _radar(runs: Sequence[ScoredRun], configs: Sequence[str], structures: Sequence[str]) -> Figure:
    figure, panels = _panels(runs, configs, 2.35, projection="polar")
    angles = np.linspace(0, 2 * np.pi, len(structures) + 1)
    for panel, config in zip(panels, configs, strict=True):
        panel.set(theta_offset=np.pi / 2, theta_direction=-1, ylim=(0, 100), yticks=[25, 50, 75, 100])
        panel.set_yticklabels(["", "50", "", "100"], color="#667085", fontsize=6)
        panel.set_xticks(angles[:-1], structures, fontsize=7)
        panel.tick_params(pad=0, grid_color="#e4e7ec")
        for i, run in enumerate(runs):
            slices = _sliced(run, config, lambda row: row["structure"])
            values = [_value(run, config, slices.get(name, [])) for name in structures]
            panel.plot(angles, [*values, values[0]], clip_on=False, **_look(i))
    return figure


def _curves(runs: Sequence[ScoredRun], configs: Sequence[str], column: str, sizes: Sequence[float]) -> Figure:
    figure, panels = _panels(runs, configs, 1.9)
    edges = np.unique(np.quantile(sizes, np.linspace(0, 1, BINS + 1)[1:-1], method="lower")).tolist()
    for panel, config in zip(panels, configs, strict=True):
        panel.set(ylim=(-3, 103), xlabel=AXES[column])
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(axis="y", color="#e4e7ec")
        for i, run in enumerate(runs):
            slices = _sliced(run, config, lambda row: None if row[column] is None else bisect_left(edges, row[column]))
            bins = [slices[place] for place in range(len(edges) + 1) if place in slices]
            middles = [np.mean([item.row[column] for item in items]) for items in bins]
            panel.plot(middles, [_value(run, config, items) for items in bins], **_look(i))
    return figure


def charts(runs: Sequence[ScoredRun]) -> Iterator[Chart]:
    """Use inside ``matplotlib.rc_context(STYLE)``."""
    for form, noun in (("qa", "Questions"), ("fc", "Claims")):
        configs = present(runs, "vgcure", form)
        rows = [item.row for run in runs for config in configs for item in run.configs.get(config, ())]
        found = {row["structure"] for row in rows}
        structures = [name for name in STRUCTURES if name in found] + sorted(found - set(STRUCTURES))
        if 3 <= len(structures) <= MOST_SPOKES:
            yield Chart(f"{form}_by_structure", f"{noun} by graph structure", _radar(runs, configs, structures))
        for column, label in AXES.items():
            sizes = [row[column] for row in rows if row[column] is not None]
            if len(set(sizes)) > 1:
                yield Chart(
                    f"{form}_by_{label.split()[-1]}", f"{noun} by {label}", _curves(runs, configs, column, sizes)
                )
