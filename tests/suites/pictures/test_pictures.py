"""`vgcure build --pictures`, from a user's folder to scores."""

import io
import json
import re
import unicodedata
from pathlib import Path

import pygraphviz
import pytest
from api_stand_in import api, completion, pixels, row_finder
from helpers import cli, contents, question_rows, refusal, saved_results, scores, succeeds, table
from PIL import Image

import vgcure_dataset
from vgcure_dataset.core import Condition, registry
from vgcure_dataset.dataset.store.dataset import Dataset
from vgcure_dataset.evaluation import protocol

TEAM = """digraph {
  ada [label="Ada Lovelace"]; alone; ada -> ada [label=mentor]
  ada -> Bo [label=mentor]; ada -> "Cy\\nTwombly" [label=mentor]; Bo -> Di [label=reviewer]
  "Cy\\nTwombly" -> Di [label=reviewer]; Di -> ada [label=mentor]; Di -> "<b>Eve</b>, Jr." [label=backup]
}"""
RING = "graph { a -- b -- c -- d -- a; d -- e }"


def add(name="g.png", graph=RING, graph_name=None):
    """A picture and its graph, in the folder ``in``."""
    path = Path("in", name)
    path.parent.mkdir(exist_ok=True)
    Image.linear_gradient("L").save(path)
    path.with_name(graph_name or f"{path.stem}.dot").write_text(graph, encoding="utf-8")
    return path


def built(**options):
    return question_rows(vgcure_dataset.build(pictures="in", jobs=1, progress=False, **options))


def transcriptions(rows):
    return {row["graph_id"]: row for row in rows if row["task"] == "edges"}


@pytest.fixture
def rows():
    pygraphviz.AGraph(TEAM).draw(add("team.png", TEAM), prog="dot")
    add("ring.jpg")
    return built()


def test_pictures_are_kept_and_asked_about_by_the_names_that_they_show(rows):
    team, ring = (transcriptions(rows)[name] for name in ("team", "ring"))
    assert ring["image"]["bytes"] == Path("in/ring.jpg").read_bytes()
    assert pixels(team["image"]["bytes"]) == pixels(Path("in/team.png").read_bytes())
    assert json.loads(team["graph"])["nodes"] == ["<b>Eve</b>, Jr.", "Ada Lovelace", "Bo", "Cy Twombly", "Di", "alone"]
    assert (team["num_edges"], ring["answer"]) == (6, "[[a, b], [a, d], [b, c], [c, d], [d, e]]")
    asked = {name: {row["task"] for row in rows if row["graph_id"] == name} for name in ("team", "ring")}
    assert asked["ring"] == {"edges", "NNu", "EN", "DQ", "NQ", "CN", "CP"}
    assert asked["team"] - asked["ring"] == {"labelled_edges", "NN", "CR", "RA", "SRN", "NR"}
    assert not any("relation" in row["prompt"] for row in rows if row["graph_id"] == "ring")


def test_verify_says_what_it_could_not_check_and_show_works(rows):
    printed = succeeds("verify", "--jobs", 1)
    assert f"{len(rows)} worked out again, 0 wrong" in printed and "show their graphs legibly is not checked" in printed
    assert "Saved 2 rows" in succeeds("show", "--config", "pictures_edges")


def test_the_whole_graph_is_right_only_with_every_edge_and_its_direction(rows):
    team, ring = (transcriptions(rows)[name] for name in ("team", "ring"))
    turned = json.loads(team["answer"])
    turned[0].reverse()
    found = scores({team["id"]: json.dumps(turned), ring["id"]: "B -- A\nc -- b\nc -- d\nd -- a\ne -- d"}, "vgcure")
    result = found["configs"]["pictures_edges"]
    assert (result["edge_f1"], result["whole_graph"]) == pytest.approx(((5 / 6 + 1) / 2, 0.5))


def test_a_written_out_graph_keeps_its_directions():
    add(graph="digraph { b -> a }")
    assert "\nb -> a\n" in protocol.prompt(Condition("text"), registry.wording(), transcriptions(built())["g"])


def test_tasks_that_no_graph_allows_are_left_out_in_one_line():
    add()
    built()
    left_out = protocol.left_out(Dataset.open(), protocol.eval_groups()["pictures_all"], Condition())
    (line,) = protocol.left_out_notes(left_out)
    assert len(left_out) == 11 and "pictures_nn_qa, " in line and "allows such a question" in line


@pytest.mark.parametrize("directed", [True, False])
def test_every_gold_scores_one_whatever_the_names(directed):
    families = [
        ["1", "2", "12", "1.2", "007", "-3"],
        ["Yes", "No", "True", "Answer: 3", "none", "a"],
        ["a -> b", "c, d", 'the "end"', "x[0]", "{n}", "it's"],
        ["Web", "Web server", "Web server 2", "The Web", "Web?", "Web and more"],
        ["Zürich", unicodedata.normalize("NFD", "Genève"), "東京", "القاهرة", "C++", "☃"],
        ["E1", "E2", "E10", "R1", "C:\\new", "**bold**"],
    ]
    for number, names in enumerate(families):
        steps = [(0, 1), (0, 2), (1, 3), (2, 3), (3, 0), (3, 4), (4, 5)]
        edges = [(names[a], ("yes, or no", "1")[a % 2], names[b]) for a, b in steps]
        add(f"{number}.png", table([("source", "relation", "target"), *edges]), f"{number}.csv")
    rows = built(directed=directed)
    assert [json.loads(row["graph"])["nodes"] for row in transcriptions(rows).values()] == list(map(sorted, families))
    assert [row["answer"] for row in rows if vgcure_dataset.score(row, row["answer"]).value != 1] == []
    succeeds("verify", "--jobs", 1)


FLOWCHART = """flowchart TD
  A([Start]) --> B{Paid?} -->|Yes| C[Ship] --> D([End])
  B -->|No| E([end])
  B -->|Partly| E
"""


def test_namesakes_are_transcribed_but_never_asked_about():
    add(graph=FLOWCHART, graph_name="g.mmd")
    rows = built()
    (labelled,) = (row for row in rows if row["task"] == "labelled_edges")
    assert json.loads(labelled["answer"]) == [
        ["Paid?", "Ship", "Yes"],
        ["Paid?", "end", "No / Partly"],
        ["Ship", "End", ""],
        ["Start", "Paid?", ""],
    ]
    replies = (labelled["answer"], FLOWCHART, FLOWCHART.replace("Yes", "No"))
    assert [vgcure_dataset.score(labelled, reply).value for reply in replies] == [1, 1, 0.75]
    others = [row for row in rows if row["category"] != "transcription"]
    assert {"NQ", "DQ", "CP", "NNu"} <= {row["task"] for row in others}
    assert not any(re.search(r"(?i)\bend\b", row["question"] + row["answer"]) for row in others)
    assert {row["answer"] for row in others if row["id"].startswith("pictures_NNu_qa")} == {"5"}
    (neighbors,) = (row for row in others if row["id"].startswith("pictures_NQ_qa"))
    assert (neighbors["answer"], vgcure_dataset.score(neighbors, "[Paid]").value) == ("[Paid?]", 1)
    succeeds("verify", "--jobs", 1)


def test_a_folder_as_people_leave_it():
    add("Scan 1.JPEG", graph_name="Scan 1.GV")
    add("Scan-1.webp")
    add("flow.dot.png", graph_name="flow.dot")
    add("asp.net.png")
    add(unicodedata.normalize("NFD", "été.png"), graph_name="été.dot")
    for name in (".DS_Store", "._flow.dot.png", "README.md", "README.txt", "Thumbs.db"):
        Path("in", name).write_bytes(b"\0\5")
    Path("in/old").mkdir()
    result = cli("build", "--pictures", "in", "--jobs", 1)
    assert "README.md and 3 more: passed over" in result.err
    assert list(transcriptions(question_rows("vgcure"))) == ["Scan_1", "Scan_1_2", "asp", "été", "flow"]


def test_the_user_is_told_of_shrinking_and_of_labels_that_are_not_asked_about():
    Image.linear_gradient("L").resize((4096, 10)).save(
        add(graph="digraph { a -> b [label=yes]; a -> c [label=yes]; b -> c }")
    )
    told = cli("build", "--pictures", "in", "--jobs", 1).err
    assert "g.png: shrunk to 2,048" in told and "g.dot: no questions about relations" in told
    rows = question_rows("vgcure")
    assert Image.open(io.BytesIO(rows[0]["image"]["bytes"])).size == (2048, 5)
    assert "SRN" not in {row["task"] for row in rows}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"h.png": None}, "h.png has no graph file"),
        ({"h.csv": "a,b"}, "h.csv has no picture"),
        ({"g.jpg": None}, "g.jpg and g.png have the same stem"),
        ({"g.csv": "a,b"}, "g.csv and g.dot have the same stem"),
        ({"g.png": "not a picture"}, "Cannot read the picture in/g.png"),
        ({"h.png": None, "h.csv": "source,target,type\nWeb 1,web1,Directed"}, "'Web 1' and 'web1' of in/h.csv"),
        ({"g.dot": '/* { */ graph { b [label=""]; a -- b }'}, "g.dot has the node b, which shows no text"),
        ({"g.dot": "graph { b [shape=point]; a -- b }"}, "g.dot has the node b, which shows no text"),
        ({"g.dot": f"graph {{ {' -- '.join(map(str, range(101)))} }}"}, "g.dot has 101 nodes"),
        ({"h.png": None, "h.csv": "source,target\na,b\nb,c"}, "h.csv does not say whether its edges are directed"),
    ],
)
def test_a_bad_file_is_named_and_nothing_is_written(files, cause):
    picture = add().read_bytes()
    for name, text in files.items():
        Path("in", name).write_bytes(text.encode() if text else picture)
    assert cause in refusal("build", "--pictures", "in")
    assert not Path("vgcure").exists()


def test_a_build_without_pictures_is_refused():
    Path("in").mkdir()
    assert "in has no pictures" in refusal("build", "--pictures", "in")
    assert "Cannot list absent" in refusal("build", "--pictures", "absent")
    assert "--pictures FOLDER" in refusal("build", "pictures")
    assert "has no train split" in refusal("build", "--pictures", "in", "--split", "train")


@pytest.mark.slow
def test_the_bytes_do_not_depend_on_the_jobs(rows):
    succeeds("build", "--pictures", "in", "--out", "again", "--jobs", 2)
    assert contents("again") == contents("vgcure")


@pytest.fixture
def right_model(rows, monkeypatch):
    """The address of a model that is always right, and that refuses a picture under another format's name."""
    find = row_finder("vgcure")

    def respond(request):
        row = find(request)
        is_named_well = f"data:image/{'jpeg' if row['graph_id'] == 'ring' else 'png'};" in json.dumps(request)
        return completion(row["answer"] if is_named_well else "")

    monkeypatch.setenv("OPENAI_API_KEY", "sk-not-a-real-key")
    with api(respond) as address:
        yield address


@pytest.mark.slow
def test_vgcure_eval_takes_a_folder_to_a_report(right_model):
    succeeds(
        "eval", "org/m", "--base-url", right_model, "--dataset", "vgcure", "--tasks", "pictures_all", "--out", "run"
    )
    assert json.loads(succeeds("score", "run", "--json"))["groups"]["pictures_all"]["primary"] == 1
    assert "Your pictures" in Path("run/report.html").read_text(encoding="utf-8")


def test_lmms_eval_runs_the_group(right_model, lmms_eval, monkeypatch):
    monkeypatch.setenv("VGCURE_DATASET", str(Path("vgcure").resolve()))
    lmms_eval("vgcure_api", f"model=m,base_url={right_model}", "pictures_all")
    assert saved_results("run")["pictures_edges"]["whole_graph,none"] == 1
    assert json.loads(succeeds("score", "run", "--json"))["groups"]["pictures_all"]["primary"] == 1


@pytest.mark.slow
def test_the_report_lists_what_a_transcription_got_wrong_and_names_stay_text(rows):
    team, ring = (transcriptions(rows)[name]["id"] for name in ("team", "ring"))
    scores({team: '[["Di", "Bo"], ["Bo", "Ada Lovelace"], ["Bo", "alone"]]', ring: "?"}, "vgcure")
    succeeds("report", "run.jsonl", "--out", "report.html")
    page = Path("report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;Eve" in page and "<b>Eve" not in page
    assert re.findall(r"<dt>(\w+ \(\d\))", page) == ["Missing (4)", "Extra (1)", "Reversed (2)"]
