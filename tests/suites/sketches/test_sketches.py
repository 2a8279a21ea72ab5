import io
from pathlib import Path

import pytest
from api_stand_in import api, completion, row_finder
from helpers import assert_frozen, outside_data, question_rows, refusal, succeeds, write_lines
from PIL import Image

import vgcure_dataset
from vgcure_dataset.core import Options, Recipe, Stored, registry
from vgcure_dataset.dataset.building.build import chosen_suites
from vgcure_dataset.suites.sketches import checks
from vgcure_dataset.suites.sketches.asking import FLOOR, TASKS
from vgcure_dataset.suites.sketches.pictures import SketchJob, make

# Centres, on a photograph that its annotator saw at half of its width. The nearest on the right of b is c, not d.
PLACES = {"a": (100, 200), "b": (200, 200), "c": (300, 180), "d": (400, 260), "e": (499, 260), "note": (200, 150)}
FLOWS = ["ab", "bd", "cd", "de"]


@pytest.fixture
def item():
    flows = "".join(f'<sequenceFlow id="{a}{b}" sourceRef="{a}" targetRef="{b}"/>' for a, b in FLOWS)
    shapes = "".join(
        f'<BPMNShape bpmnElement="{node}"><Bounds x="{x - 9}" y="{y - 9}" width="18" height="18"/></BPMNShape>'
        for node, (x, y) in PLACES.items()
    )
    point = '<waypoint x="{}" y="{}"/>'.format
    lines = "".join(
        f'<BPMNEdge bpmnElement="{a}{b}">{point(*PLACES[a])}{point(*PLACES[b])}</BPMNEdge>' for a, b in FLOWS
    )
    message = '<messageFlow id="m" sourceRef="a" targetRef="c"/>'
    Path("s.bpmn").write_text(
        f'<!-- {{"backgroundSize":500}} -->'
        f"<definitions>{flows}{message}<BPMNPlane>{shapes}{lines}</BPMNPlane></definitions>"
    )
    photograph = Image.new("RGB", (1000, 1000), "white")
    photograph.paste("red", (360, 360, 440, 440))  # around b
    photograph.save("s.png")
    return make(Recipe(Options(), registry.wording()), SketchJob(Path("s.png"), Path("s.bpmn")))[0]


def as_row(item):
    return {"image": {"bytes": item.picture}, "graph": item.graph.to_json(), "geometry": item.geometry.to_json()}


def left_to_right(item):
    return sorted(item.geometry.nodes, key=lambda name: item.geometry.nodes[name].box)


def test_each_end_of_a_sequence_flow_is_tagged_where_it_is_drawn(item):
    names = dict(zip("abcde", left_to_right(item), strict=True))
    assert sorted(item.graph.edges) == sorted((names[a], "", names[b]) for a, b in FLOWS)
    picture = Image.open(io.BytesIO(item.picture))
    assert picture.width == 1568 and picture.height < 600
    left, top, right, bottom = item.geometry.nodes[names["b"]].box
    assert all(picture.getpixel(corner)[1] < 40 for corner in ((left - 40, top - 40), (right + 40, bottom + 40)))
    assert checks.tags(as_row(item)) == []  # even that of e, at the photograph's edge


def test_verify_finds_a_tag_that_does_not_show(item):
    picture, file = Image.open(io.BytesIO(item.picture)), io.BytesIO()
    picture.paste("white", item.geometry.nodes["E2"].box)
    picture.save(file, "PNG")
    assert checks.tags(as_row(item) | {"image": {"bytes": file.getvalue()}}) == ["the tag E2 does not show"]


def test_the_first_question_is_one_that_the_floor_gets_wrong(item):
    _, b, c, d, _ = left_to_right(item)
    first = item.questions[0]
    assert (len(item.questions), first.question, first.answer) == (
        3,
        f"Which nodes does a solid arrow from {b} point to?",
        f"[{d}]",
    )
    stored = Stored(as_row(item) | {"question": first.question}, registry.wording())
    assert TASKS[1].baselines[FLOOR](stored) == f"[{c}]"


def test_it_is_built_only_by_name_and_never_for_training():
    assert {"pictures", "sketches"}.isdisjoint(suite.name for suite in chosen_suites(["all"]))
    assert "has no train split" in refusal("build", "sketches", "--split", "train")


@pytest.mark.slow
def test_the_whole_suite_and_its_floor():
    rows = question_rows(vgcure_dataset.build("sketches", sources=outside_data("VGCURE_SOURCES"), progress=False))
    whole = [row for row in rows if row["task"] == "edges"]
    assert (len(rows), len(whole), sum(row["num_edges"] for row in whole)) == (360, 90, 1275)
    assert_frozen(rows, "7736e2a8d625bda4", "166d1e1f9f9c28dd", "77c8926d2b3c0363")
    assert all(vgcure_dataset.score(row, row["answer"]).value == 1 for row in rows)
    assert "90 checked, 0 with a fault" in succeeds("verify")
    assert "Schäfer" in Path("vgcure/README.md").read_text(encoding="utf-8")
    write_lines("run.jsonl", [{"id": row["id"], "response": row["answer"]} for row in rows])
    (floor,) = (line for line in succeeds("score", "run.jsonl").splitlines() if FLOOR in line)
    assert floor.split()[4:6] == ["67.93", "24.44"]
    baselines = vgcure_dataset.results("run.jsonl").json()["baselines"]["configs"]
    assert round(baselines["sketches_edges"]["nearest_on_the_right"], 4) == 0.6793


@pytest.mark.slow
def test_vgcure_eval_sends_the_sketches_and_shows_the_floor(monkeypatch):
    vgcure_dataset.build("sketches", graphs=2, jobs=1, sources=outside_data("VGCURE_SOURCES"), progress=False)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-not-a-real-key")
    find = row_finder("vgcure")
    with api(lambda request: completion(find(request)["answer"])) as address:
        printed = succeeds("eval", "org/m", "--base-url", address, "--dataset", "vgcure", "--tasks", "sketches_all")
    assert printed.count("100.00%") == printed.count(FLOOR.lower()) == 2
