import io
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import build, cli, contents, question_rows, saved_results, succeeds, write_lines
from PIL import Image, ImageDraw

from vgcure_dataset import results, score
from vgcure_dataset.core import registry
from vgcure_dataset.core.geometry import EdgeMark, Geometry, NodeMark
from vgcure_dataset.dataset.store.dataset import Dataset
from vgcure_dataset.graphs.drawing.curves import crossings
from vgcure_dataset.graphs.drawing.legibility import faults
from vgcure_dataset.graphs.drawing.paint import paint
from vgcure_dataset.suites.ladder import pictures
from vgcure_dataset.suites.ladder.checks import misreadings, picture
from vgcure_dataset.suites.ladder.reader import read

CROSSINGS = (0, 8, 30, 120, 340, 620, 950, 1500)


@pytest.fixture
def rung_5(ladder):
    return next(row for row in Dataset.open(ladder).rows("ladder_edges") if row["variant"] == "rung_5")


def showing(row, png):
    return row | {"image": {"bytes": png}}


def drawn_on(row, draw):
    image, file = Image.open(io.BytesIO(row["image"]["bytes"])).convert("RGB"), io.BytesIO()
    draw(ImageDraw.Draw(image))
    image.save(file, "PNG")
    return showing(row, file.getvalue())


def test_rungs_are_interleaved_and_have_their_crossings(ladder):
    rows = list(Dataset.open(ladder).rows("ladder_edges"))
    assert [row["variant"] for row in rows] == [f"rung_{n}" for n in range(1, 9)] * 2
    for row, wanted in zip(rows, CROSSINGS * 2, strict=True):
        geometry = Geometry.from_json(row["geometry"])
        assert abs(crossings(geometry.edges) - wanted) <= wanted / 5
        assert geometry.size == (1120, 1120)
        assert len({(box[2] - box[0], box[3] - box[1]) for box, *_ in geometry.nodes.values()}) == 1
    assert len(question_rows(ladder)) == 16 * (4 + 1 + 1)


def test_verify_reads_every_picture_again(ladder, monkeypatch):
    assert "16 checked, 0 illegible" in succeeds("verify", ladder, "--jobs", 1)
    monkeypatch.setattr("vgcure_dataset.suites.ladder.reader.LONGEST_LINE", 8)
    assert "the reader does not find the edge" in cli("verify", ladder, "--jobs", 1).out


@pytest.mark.slow
def test_the_same_bytes_for_any_jobs_and_a_misread_picture_is_replaced(monkeypatch):
    monkeypatch.setattr(pictures, "RUNGS", pictures.RUNGS[:3])
    one, two = (build(f"jobs{jobs}", "ladder", structures=None, graphs=3, jobs=jobs) for jobs in (1, 2))
    assert contents(one.location) == contents(two.location)
    verdicts = iter([["misread"]])
    monkeypatch.setattr(pictures, "misreadings", lambda *arguments: next(verdicts, []))
    other = build("other", "ladder", structures=None)
    assert "refused 1 more" in Path(other.location, "README.md").read_text()
    assert next(other.rows("ladder_edges"))["graph"] != next(one.rows("ladder_edges"))["graph"]


@pytest.mark.parametrize("edge", [0, 17, 39])
def test_the_reader_fails_on_a_gap(rung_5, edge):
    assert picture(rung_5) == []
    points = json.loads(rung_5["geometry"])["edges"][edge]["points"]
    broken = drawn_on(rung_5, lambda draw: draw.circle(points[len(points) // 2], 3, "white"))
    assert any("a line is lost" in problem for problem in picture(broken))


def test_the_reader_fails_on_an_extra_line(rung_5):
    graph = json.loads(rung_5["graph"])
    a, _, b = graph["edges"].pop()
    assert picture(rung_5 | {"graph": json.dumps(graph)}) == [
        f"the reader finds an edge {min(a, b)}-{max(a, b)} that the graph lacks"
    ]
    loose = drawn_on(rung_5, lambda draw: draw.line([(300, 3), (400, 5)], "black", 2))
    assert "belongs to no line" in picture(loose)[0]


@pytest.mark.parametrize(("gap", "is_readable"), [(0, False), (2, False), (12, True)])
def test_two_lines_that_run_together_are_refused(gap, is_readable):
    centres = {"E1": (60, 60), "E2": (660, 60), "E3": (60, 340), "E4": (660, 340)}
    nodes = {name: NodeMark((x - 26, y - 26, x + 26, y + 26), name) for name, (x, y) in centres.items()}
    x = np.linspace(85, 635, 70)
    dip = (140 - gap / 2) * (1 - np.cos(np.pi * np.minimum(1, np.minimum(x - 85, 635 - x) / 240))) / 2
    edges = tuple(
        EdgeMark(a, b, list(zip(x, y, strict=True)), False, None, "")
        for a, b, y in (("E1", "E2", 60 + dip), ("E3", "E4", 340 - dip))
    )
    geometry = Geometry((720, 400), "tangled", nodes, edges)
    boxes = {name: node.box for name, node in nodes.items()}
    problems = misreadings(paint(geometry), boxes, [("E1", "", "E2"), ("E3", "", "E4")])
    assert (problems == [], faults(geometry) == []) == (is_readable, is_readable)
    assert read(paint(replace(geometry, edges=edges[:1]))).doubts == []


@pytest.mark.parametrize(
    ("answer_type", "answer", "reply", "value"),
    [
        ("shortest_path", "[E1, E2, E3]", "[E3, E4, E1]", 1),
        ("shortest_path", "[E1, E2, E3]", "[E1, E3]", 0),
        ("shortest_path", "[E1, E2, E3]", "[E1, E5, E3]", 0),
        ("shortest_path", "[E1, E2, E3]", "[E1, E5, E4, E3]", 0),
        ("shortest_path", "[E1, E2, E3]", "[E2, E1, E4]", 0),
        ("shortest_path", "[E1, E2, E3]", "[[E1, E2, E3], [E1, E5, E3]]", 0),
        ("edges", "[[E1, E2], [E2, E3]]", "E2-E1, E1-E3, E1-E5", 0.4),
    ],
)
def test_values(answer_type, answer, reply, value):
    edges = [[f"E{a}", "", f"E{b}"] for a, b in ("12", "23", "34", "14", "15", "45")]
    graph = json.dumps({"directed": False, "nodes": ["E1", "E2", "E3", "E4", "E5"], "edges": edges})
    assert score({"answer_type": answer_type, "answer": answer, "graph": graph}, reply).value == pytest.approx(value)


def test_the_level_sums_the_rungs_and_needs_them_all(ladder):
    rows = list(Dataset.open(ladder).rows("ladder_neighbors"))

    def is_right(row):
        return row["variant"] < "rung_4" or row["graph_id"] == "rung_4-0000"

    replies = [{"id": row["id"], "response": row["answer"] if is_right(row) else "[E100]"} for row in rows]
    found = json.loads(succeeds("score", write_lines("all.jsonl", replies), "--dataset", ladder, "--json"))["ladder"]
    assert (found["level"], list(found["rungs"].values())) == (3.5, [1, 1, 1, 0.5, 0, 0, 0, 0])
    assert found["interval"] == pytest.approx([1.58, 5.61], abs=0.01)  # two pictures a rung say little
    some = json.loads(succeeds("score", write_lines("some.jsonl", replies[:28]), "--dataset", ladder, "--json"))
    assert (some["ladder"]["level"], len(some["ladder"]["rungs"])) == (None, 7)
    succeeds("report", "all.jsonl", "some.jsonl", "--dataset", ladder)
    assert Path("report.html").read_text().count('alt="A picture of rung') == 8


@pytest.mark.parametrize(
    ("top", "words"),
    [(0, "only 0% of the time on the ladder's easiest"), (5, "up to rung 5 of 8, and falls to 0%"), (8, "every rung")],
)
def test_the_finding_names_the_highest_rung_that_is_read(ladder, top, words):
    replies = {r["id"]: r["answer"] if int(r["variant"][-1]) <= top else "[E100]" for r in question_rows(ladder)}
    (run,) = results({"run": replies}, ladder)._runs
    assert words in next(registry.suites()["ladder"].findings(run))


def test_the_level_has_one_interval_wherever_it_is_shown(ladder):
    scored = results({"perfect": {row["id"]: row["answer"] for row in question_rows(ladder)}}, ladder)
    found = scored.json()
    shown = (found["leaderboard"]["runs"][0]["scores"]["Ladder level"], found["ladder"])
    assert [one["interval"] for one in shown] == [found["intervals"]["ladder_neighbors"]["level"]] * 2
    assert scored.text("markdown").count("8.00 [6.35, 8.00]") == 3


def test_one_picture_a_rung_gives_no_interval_and_no_verdict(ladder):
    rows = list(Dataset.open(ladder).rows("ladder_neighbors"))[:32]
    runs = {"right": {row["id"]: row["answer"] for row in rows}, "wrong": {row["id"]: "[E100]" for row in rows}}
    board = results(runs, ladder).leaderboard()
    assert [(line.heading, *line.cells[0][:2]) for line in board.lines[:2]] == [
        ("1. right", 8, None),
        ("2. wrong", 0, None),
    ]
    reason = "because a score needs at least 2 graphs in each of its tasks or rungs."
    assert f"Some values have no interval, {reason}" in board.notes
    assert f"right and wrong could not be tested, {reason}" in board.notes
    assert [line.cells[1].text for line in board.lines[:2]] == ["a", "a"]


@pytest.mark.parametrize("condition", ["image", "text"])
def test_the_oracle_has_level_eight(lmms_eval, ladder, monkeypatch, condition):
    monkeypatch.setenv("VGCURE_DATASET", str(ladder))
    monkeypatch.setenv("VGCURE_INPUT", condition)
    assert "Ladder level: 8.00 of 8 (95% interval 6.35 to 8.00)" in lmms_eval("vgcure_baseline", "", "ladder_all")
    results, ours = saved_results("run"), json.loads(succeeds("score", "run", "--json"))["ladder"]
    assert results["ladder_all"]["primary,none"] == 1
    theirs = [results["ladder_neighbors"][f"{name},none"] for name in ("level", "interval_low", "interval_high")]
    assert theirs == pytest.approx([ours["level"], *ours["interval"]])
    assert "Ladder level: none" in lmms_eval("vgcure_baseline", "", "ladder_all", "--limit", 6, out="short")
    one_each = lmms_eval("vgcure_baseline", "", "ladder_neighbors", "--limit", 32, out="one_each")
    assert "Ladder level: 8.00 of 8 (no interval, because a score needs at least 2 graphs" in one_each
