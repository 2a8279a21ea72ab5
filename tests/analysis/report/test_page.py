"""What the report shows of the ladder, and of many models."""

import json
import re
from pathlib import Path

import pytest
from helpers import question_rows, simulated, succeeds, write_run

from vgcure_dataset import results
from vgcure_dataset.analysis.report import cards, figures, marks
from vgcure_dataset.core.geometry import Geometry
from vgcure_dataset.core.lists import read_list, write_list


@pytest.fixture
def rows(ladder):
    return [row for row in question_rows(ladder) if row["task"] == "neighbors"]


def asked_about(row):
    return row["question"].split()[-1].rstrip("?")


def test_a_neighbors_card_traces_the_lines_of_the_node_that_was_asked_about(ladder, rows):
    (run,) = results({"run": simulated(rows, 0)}, ladder)._runs
    scores, stored = run.tasks["ladder_neighbors"], cards.stored_rows([run], {row["id"] for row in rows})
    for item in scores.items:
        row, score = item.row, item.score
        geometry = Geometry.from_json(stored[row["id"]]["geometry"])
        _, gold = marks.of_reply(scores.task, row, score, run.wording("ladder_neighbors"), geometry)
        wanted = {frozenset((asked_about(row), name)) for name in read_list(row["answer"])}
        assert {frozenset((line.source, line.target)) for line in gold.lines} == wanted


def test_no_two_of_twelve_lines_share_a_colour_and_a_dash():
    assert len({(style["color"], style["linestyle"]) for style in map(figures._line_style, range(12))}) == 12


def test_the_first_screen_has_the_units_and_the_notes_and_a_picture_enlarges(ladder, rows):
    succeeds("report", write_run("run", simulated(rows, 0.5)), "--dataset", ladder)
    page = Path("report.html").read_text()
    board = page[page.index('class="board"') : page.index("<tbody>")]
    assert "<small>of 8</small>" in board and 'class="note"' in board
    assert all('<label class="enlarge">' in card for card in re.findall("<article>.*?</article>", page, re.DOTALL))


def test_the_best_guess_is_each_steps_own(ladder, rows):
    (run,) = results({"run": {row["id"]: row["answer"] for row in rows}}, ladder)._runs
    (chart,) = (chart for chart in figures.charts([run]) if chart.is_headline)
    (guess,) = (line for line in chart.figure.axes[0].lines if line.get_color() == figures.GUESS_LINE["color"])
    assert len(guess.get_ydata()) == 8 and guess.get_ydata()[0] > guess.get_ydata()[-1]


def test_naming_a_node_that_is_not_a_neighbor_has_its_own_reason(ladder, rows):
    def with_a_stranger(row):
        gold = read_list(row["answer"])
        return write_list([*gold, min(set(json.loads(row["graph"])["nodes"]) - set(gold))])

    succeeds("report", write_run("run", {row["id"]: with_a_stranger(row) for row in rows}), "--dataset", ladder)
    assert set(re.findall("<h4>(.*?)</h4>", Path("report.html").read_text())) == {"A node that is not a neighbor"}
