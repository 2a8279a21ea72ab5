"""``vgcure score`` and ``vgcure report``."""

import csv
import io
import json
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import DATA, build, contents, question_rows, refusal, succeeds, table, write_lines

from vgcure_dataset import score
from vgcure_dataset.analysis.results.failures import reason
from vgcure_dataset.core import registry
from vgcure_dataset.core.estimate import graph_keys, jackknife
from vgcure_dataset.core.metric import ACCURACY


@pytest.fixture
def replies(small, monkeypatch):
    """Two right replies in three."""
    monkeypatch.setenv("VGCURE_DATASET", str(small))
    wrong = 'Café "E1";\nhmm, <script>alert(1)</script>'
    return [{"id": r["id"], "response": r["answer"] if i % 3 else wrong} for i, r in enumerate(question_rows(small))]


def scores(*arguments):
    return json.loads(succeeds("score", *arguments, "--json"))


def as_table(replies, header=("id", "response"), **dialect):
    return table([header, *(reply.values() for reply in replies)], **dialect)


def test_files_as_people_save_them_give_the_same_scores(replies):
    replies = replies[::7]
    wanted = scores(write_lines("clean.jsonl", replies))["configs"]
    saved = [
        as_table(replies).encode("utf-8-sig"),
        as_table(replies, (" ID", "Response "), delimiter=";").encode("cp1252"),
        as_table(replies, delimiter="\t").encode("utf-16"),
        f"My run, in May\n\n{as_table(replies)},\n\n".encode(),
        Path("clean.jsonl").read_text().replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    ]
    for data in saved:
        Path("run.csv").write_bytes(data)
        assert scores("run.csv")["configs"] == wanted


def test_every_odd_row_is_counted(replies):
    rows = [reply | {"response": "5"} for reply in replies if reply["id"].startswith("EN_qa")]
    rows[0]["response"], rows[1]["response"] = "No idea.", "[LMMS_EVAL_REQUEST_FAILED after 5 tries]"
    path = write_lines("run.jsonl", [*rows[:30], rows[5], {"id": "stranger", "response": "1"}, rows[30]])
    Path(path).write_bytes(Path(path).read_bytes()[:-9])
    found = scores(path)
    wanted = {
        "cut_off": 0,
        "refused": 0,
        "scored": 30,
        "unreadable": 1,
        "failed": 1,
        "missing": 10,
        "duplicate": 1,
        "unknown": 1,
        "skipped": 0,
    }
    assert found["counts"] == wanted
    assert "cut off" in found["notes"][0]


def test_a_group_is_scored_only_when_all_its_tasks_were_run(replies):
    questions = [reply for reply in replies if "_qa-" in reply["id"]]
    found = scores(write_lines("run.jsonl", questions))
    mean = sum(entry["primary"] for entry in found["configs"].values()) / 10
    assert {name: entry["primary"] for name, entry in found["groups"].items()} == {"vgcure_qa": pytest.approx(mean)}
    assert scores(write_lines("run.jsonl", [r for r in questions if not r["id"].startswith("EN_")]))["groups"] == {}


def test_files_that_cannot_be_scored_are_refused(replies):
    other = question_rows(build(seed=3).location)
    assert "another build" in refusal("score", write_lines("a.jsonl", [{"id": r["id"], "response": ""} for r in other]))
    Path("b.csv").write_text("name,text\nx,y\n")
    assert "no header with id and response" in refusal("score", "b.csv")
    Path("c.csv").write_text(f"id,response\n{replies[0]['id']},[E1, E2]\n")
    assert "quote each response" in refusal("score", "c.csv")
    Path("d.jsonl").write_text(f"// my run\n{json.dumps(replies[0])}\n")
    assert "does not start with JSON" in refusal("score", "d.jsonl")
    assert "check the path" in refusal("score", "missing.csv")


def test_intervals_are_clustered_by_graph():
    def width(copies):
        graphs, terms = [f"g{i}" for i in range(100)] * copies, np.array([(i % 2, 1) for i in range(100)] * copies)
        low, high = jackknife(ACCURACY, terms, graph_keys(graphs)).interval
        return high - low

    assert width(1) == pytest.approx(2 * 1.96 * 0.05, abs=0.02)
    assert width(10) == pytest.approx(width(1))


def test_a_runs_name_stays_text_in_every_format(replies):
    command = ("score", write_lines("run.jsonl", replies[:200]), "--name", "=a|b_[red]&", "--protocol", "released")
    shown = {form: succeeds(*command, "--format", form) for form in ("table", "csv", "markdown", "latex")}
    assert "=a|b_[red]&" in shown["table"]
    assert next(csv.DictReader(io.StringIO(shown["csv"])))["run"] == "'=a|b_[red]&"
    assert r"=a\|b\_\[red\]&amp;" in shown["markdown"]
    assert r"=a\textbar{}b\_{[}red{]}\&" in shown["latex"]
    assert all("released protocol" in text for text in shown.values())


def test_the_report_is_offline_and_replies_stay_text(replies, small):
    chosen = [reply for reply in replies if reply["id"].startswith(("NN_qa", "CN_fc", "vna"))]
    gold = {row["id"]: row["answer"] for row in question_rows(small)}
    runs = write_lines("a.jsonl", chosen), write_lines("b.jsonl", [r | {"response": gold[r["id"]]} for r in chosen])
    succeeds("report", *runs, "--out", "report.html", "--pdf", "figures")
    page = Path("report.html").read_text()
    assert "<script" not in page and "&lt;script&gt;alert(1)" in page
    assert {link[0] if link[0] == "#" else link[:5] for link in re.findall(r'(?:src|href)="(.+?)"', page)} == {
        "#",
        "data:",
    }
    for words in (
        "Chance",
        " minus ",
        "data:image/webp",
        "friendship/letters",
        "Why answers are wrong",
    ):
        assert words in page
    figures = {path.name: path.read_bytes() for path in Path("figures").iterdir()}
    assert figures.keys() == {"vgcure_tasks.pdf", "vna_tasks.pdf"}  # too few graphs for any by structure or size
    assert all(b"/MediaBox [ 0 0 234 " in data for data in figures.values())
    worse = scores(*runs)["runs"][0]
    assert worse["differences"]["NN_qa"]["primary"] == pytest.approx(worse["configs"]["NN_qa"]["primary"] - 1)


EDGES = [["E1", "R1", "E2"], ["E2", "R2", "E3"], ["E2", "R5", "E4"], ["E5", "R2", "E2"]]
NESTED = ("NN_qa", "Which nodes are R2 of a node that is R1 of E1?", "[E3]")


@pytest.mark.parametrize(
    ("config", "question", "answer", "reply", "why"),
    [
        (*NESTED, "[E5]", "direction reversed"),
        (*NESTED, "[E4]", "wrong relation"),
        (*NESTED, "[E2]", "stopped after one hop"),
        (*NESTED, "[E9]", "a name not in the picture"),
        (*NESTED, "Hmm.", "no answer in the reply"),
        ("EN_qa", "How many edges does this graph have?", "4", "5", "a count off by one"),
        ("NQ_fc", "E1 is an out-neighbor of E2.", "False", "True", "direction reversed"),
        ("CP_qa", "Is there a path from E1 to E5?", "No", "Yes. [[E1, E2, E5]]", "direction reversed"),
        ("NQ_qa", "Which nodes are out-neighbors of E2?", "[E3, E4]", "[E3]", "part of the answer left out"),
        ("NQ_qa", "Which nodes are out-neighbors of E1?", "[E2]", "[E2, E3]", "a node that is not a neighbor"),
    ],
)
def test_reasons(config, question, answer, reply, why):
    graph = json.dumps({"directed": True, "nodes": ["E1", "E2", "E3", "E4", "E5"], "edges": EDGES})
    task = registry.tasks()[config]
    row = {"answer_type": task.answer.name, "question": question, "answer": answer, "graph": graph}
    assert reason(task, row, score(row, reply), registry.wording()) == why


def test_variants_are_paired_and_have_a_worst_case():
    runs = []
    for turn, style in enumerate(("default", "dark")):
        rows = build(style, style=style, names=("default", "words")[turn]).rows("NQ_qa")
        lines = [{"id": r["id"], "response": r["answer"] if i % 2 == turn else "?"} for i, r in enumerate(rows)]
        runs += [write_lines(f"{style}.jsonl", lines), "--dataset", style]
    found = scores(*runs)
    assert found["runs"][1]["differences"]["NQ_qa"]["primary"] == 0
    assert found["worst_case"][0]["configs"]["NQ_qa"] == {"worst_variant": 0.5, "worst_reply": 0}
    assert "one --dataset for each run" in refusal("score", *runs[1:])


def test_a_reply_that_spans_lines_and_holds_a_table(replies):
    found = scores(DATA / "files" / "one-multiline-reply.csv")
    assert (found["configs"]["NQ_qa"]["n"], found["configs"]["NQ_qa"]["primary"]) == (1, 1)


@pytest.mark.parametrize("command", [("report", "run.jsonl", "--pdf", "."), ("show", "--config", "EN_qa")])
def test_a_file_that_fails_half_written_leaves_the_old_one_and_nothing_else(replies, command, monkeypatch):
    def fails(self, path, *arguments, **options):
        if isinstance(path, Path):
            path.write_text("half")
            raise OSError("No space left on device")

    write_lines("run.jsonl", replies[:40])
    for name in ("report.html", "sheet.png"):
        Path(name).write_text("old")
    before = contents(".")
    monkeypatch.setattr("PIL.Image.Image.save", fails)
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", fails)
    assert "No space" in refusal(*command)
    assert contents(".") == before and len(list(Path().iterdir())) == 3
