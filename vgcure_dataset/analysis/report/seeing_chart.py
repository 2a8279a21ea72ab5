"""The chart of seeing against reasoning: why each run's answers are wrong, and what it scores in each way."""

from collections.abc import Iterator, Sequence
from textwrap import fill
from typing import Any

from matplotlib.figure import Figure

from ..results.causes import NEITHER, NO_ANSWER, NO_TRANSCRIPTION, REASONED, SAW
from ..results.seeing import ALL, PICTURE, SOLVER, TEXT, TITLE, Seeing
from .figures import COLUMN_INCHES, GRID_COLOUR, Chart

NAME = "seeing_against_reasoning"
FILLS = {SAW: "#56b4e9", REASONED: "#e69f00", NEITHER: "#cc79a7", NO_ANSWER: "#98a2b3", NO_TRANSCRIPTION: "#d9dde4"}
MARKERS = {PICTURE: ("o", "#000000"), SOLVER: ("s", "#009e73"), TEXT: ("^", "#d55e00")}
NARROWEST_LABELLED = 0.06  # of a bar


def _draw_causes(panel: Any, place: int, found: Seeing) -> None:
    causes, left = found.splits[ALL].causes, 0.0
    for cause in filter(causes.get, FILLS):
        share = causes[cause] / causes.total()
        panel.barh(place, 100 * share, 0.6, left, color=FILLS[cause], label=cause.capitalize())
        if share >= NARROWEST_LABELLED:
            panel.text(left + 50 * share, place, f"{causes[cause]:,}", ha="center", va="center")
        left += 100 * share


def _draw_scores(panel: Any, place: int, found: Seeing) -> None:
    for turn, (way, one) in enumerate(found.splits[ALL].scores.items()):
        (marker, colour), height = MARKERS[way], place + 0.22 * (turn - 1)
        panel.plot(100 * one.value, height, marker, color=colour, markersize=3.5, label=way.capitalize())
        if one.interval:
            panel.hlines(height, *(100 * end for end in one.interval), color=colour, linewidth=0.7)


def charts(found: Sequence[Seeing]) -> Iterator[Chart]:
    """One, two columns wide, if any run has transcriptions."""
    if not found:
        return
    figure = Figure(figsize=(2 * COLUMN_INCHES, 0.9 + 0.42 * len(found)), layout="constrained")
    causes, scores = figure.subplots(1, 2, sharey=True)
    for place, one in enumerate(found):
        _draw_causes(causes, place, one)
        _draw_scores(scores, place, one)
    causes.set_yticks(range(len(found)), [fill(one.run.name, 24) for one in found])
    causes.set(xlim=(0, 100), ylim=(len(found) - 0.5, -0.5), xlabel="Share of its wrong answers (%)")
    scores.set(xlim=(-3, 103), xlabel="Problems solved (%)")
    scores.grid(axis="x", color=GRID_COLOUR)
    for panel in (causes, scores):
        if handles := {label: handle for handle, label in zip(*panel.get_legend_handles_labels(), strict=True)}:
            panel.legend(handles.values(), handles, loc="lower left", bbox_to_anchor=(0, 1), ncols=2, frameon=False)
    yield Chart(NAME, TITLE, figure)
