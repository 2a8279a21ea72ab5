"""What a terminal, a paper, the Hub and the page are given."""

import json
import re
from pathlib import Path

import pytest
import yaml
from helpers import cli, question_rows, refusal, simulated, succeeds, write_run

from vgcure_dataset import __version__, results


@pytest.fixture
def rows(small, monkeypatch):
    monkeypatch.setenv("VGCURE_DATASET", str(small))
    return [row for row in question_rows(small) if not row["id"].startswith("vna")]


@pytest.fixture
def runs(rows):
    return [write_run(f"a-model-with-a-long-name-{share}", simulated(rows, share)) for share in (0.4, 0.9)]


def test_the_terminal_has_the_leaderboard_and_its_warnings_within_100_columns(runs, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    short, whole = succeeds("score", *runs), succeeds("score", *runs, "--tables", "all")
    assert max(map(len, (short + whole).splitlines())) <= 100 and len(short.splitlines()) <= 30
    assert "unreadable" in short and "VGCure claims" not in short and "VGCure claims" in whole
    assert "vgcure-claims" in refusal("score", *runs, "--tables", "ladder")
    assert "leave out --tables" in refusal("score", *runs, "--json", "--tables", "groups")


def test_one_table_for_a_paper_has_the_best_in_bold_and_its_warnings_beside_it(runs):
    result = cli("score", *runs, "--format", "latex", "--tables", "Leaderboard")
    best, other, chance = (line for line in result.out.splitlines() if re.match(r"(a-model|Chance)", line))
    assert [line.count(r"\textbf") for line in (best, other, chance)] == [3, 0, 0] and "0.9" in best
    assert result.out.count(r"\caption") == 1 and not re.search(r"(?m)^[^%].*(--|`|Warning)", result.out)
    assert "unreadable" in result.err
    assert r"\textbf" in succeeds("score", *runs, "--format", "latex")


def test_the_best_error_is_the_lowest(small):
    rows = [row for row in question_rows(small) if row["id"].startswith("vna_components")]

    def off_by(error):
        return {r["id"]: json.dumps({key: n + error for key, n in json.loads(r["answer"]).items()}) for r in rows}

    table = results({"near": off_by(1), "far": off_by(3)}, small).tables()[1]
    column = [column.label for column in table.columns].index("Components MAE")
    assert {line.name.split(":")[0] for line in table.lines if line.cells[column].is_best} == {"near"}


def test_a_run_is_written_for_the_hub(runs):
    entries = yaml.safe_load(succeeds("score", runs[1], "--format", "eval-results", "--hub-id", "us/vgcure"))
    values = {entry["dataset"]["task_id"]: entry["value"] for entry in entries}
    found = json.loads(succeeds("score", runs[1], "--json"))
    assert values["vgcure_all"] == round(100 * found["groups"]["vgcure_all"]["primary"], 2)
    assert values["EN_qa"] == round(100 * found["configs"]["EN_qa"]["primary"], 2)
    assert {entry["dataset"]["id"] for entry in entries} == {"us/vgcure"}
    assert "--hub-id" in refusal("score", runs[1], "--format", "eval-results")
    assert "give one" in refusal("score", *runs, "--format", "eval-results", "--hub-id", "us/vgcure")


def test_a_handful_of_graphs_is_only_a_trial(rows):
    few = results({"few": simulated([row for row in rows if row["structure"] == "er"], 1)})
    assert few.json()["trial"] and "few is only a trial, on 8 graphs" in repr(few)
    assert few.json()["findings"] == ["It was run on too few graphs to say what it can see."]
    assert not results({"many": simulated(rows, 1)}).json()["trial"]


def test_findings_follow_from_the_scores_and_not_from_lost_replies(rows):
    claims = [row for row in rows if row["id"].startswith(("EN_fc", "NNu_fc"))]
    one_sided = {row["id"]: row["answer"] if row["task"] == "NNu" else "True" for row in claims}
    (sentence,) = results({"run": one_sided}).json()["findings"]
    assert "beats guessing in 1 of 2 tasks" in sentence and "edge number (claims), with 33%" in sentence
    (sentence,) = results({"run": simulated(claims, 0)}).json()["findings"]
    assert "no usable answer to 100%" in sentence


def test_the_page_opens_on_the_answer_and_folds_the_rest(runs):
    succeeds("report", *runs)
    page = Path("report.html").read_text()
    first_screen = page[page.index("<body>") : page.index("<details")]
    assert first_screen.count("<table") == 2 and "Edge number (questions)" in first_screen
    assert first_screen.index("0.9</span>") < first_screen.index("0.4</span>")
    assert page.count("<article>") == 8 and len(page) < 500_000


def test_provenance_says_how_a_logged_run_was_made(lmms_eval):
    from importlib.metadata import version

    lmms_eval("vgcure_baseline", "mode=oracle", "vgcure_en_qa", "--gen_kwargs", "max_new_tokens=77", "--limit", 5)
    found = json.loads(succeeds("score", "run", "--json"))
    facts = found["provenance"]
    assert (facts["harness"], facts["settings"]["max_new_tokens"]) == (f"lmms-eval {version('lmms-eval')}", 77)
    assert (facts["rows"], facts["build_fingerprints"]) == (5, found["fingerprints"])
    assert facts["versions"]["logged_by"] == [__version__] and facts["date"].endswith("+00:00")
    succeeds("report", "run")
    assert facts["rows_fingerprint"] in Path("report.html").read_text()
