"""Replies that are cut off, failed or repeated, through lmms-eval's stock backend and then `vgcure score`."""

import json
from itertools import count
from pathlib import Path

import pytest
from api_stand_in import api, budget_of, completion, row_finder
from helpers import read_lines, saved_results, succeeds, write_lines

from vgcure_dataset.analysis.results.caveats import loss_warnings
from vgcure_dataset.core.reply import Usage

THINKING = 300  # tokens
TASKS = "vgcure_en_qa,vgcure_nq_qa,vgcure_dc_fc"


def reasoner(folder, hidden):
    """A model that is always right, if it is given room to think first."""
    find = row_finder(folder)

    def respond(request):
        words = ["1.", "Look", "at", "E1", "then", "True"] * (THINKING // 6)
        if budget_of(request) <= THINKING:
            return completion(None if hidden else " ".join(words[: budget_of(request)]), "length", budget_of(request))
        working = "" if hidden else " ".join(words) + "\n\n"
        return completion(f"{working}Answer: {find(request)['answer']}", tokens=THINKING + 5)

    return respond


def stock(address):
    return f"model_version=m,base_url={address},api_key=none,max_retries=1,retry_backoff_s=0"


def rescored(*runs):
    return json.loads(succeeds("score", *runs, "--json"))


def assert_both_scorers_agree(folder):
    theirs = saved_results(folder)
    for config, ours in rescored(folder)["configs"].items():
        del ours["n"]
        assert ours == pytest.approx({name: theirs[f"vgcure_{config.lower()}"][f"{name},none"] for name in ours})


@pytest.mark.parametrize("hidden", [True, False])
def test_a_reasoning_model_gets_its_score_or_a_warning(lmms_eval, small, hidden):
    with api(reasoner(small, hidden)) as address:
        whole = lmms_eval("openai", stock(address), TASKS, "--limit", 4, out="whole")
        short = lmms_eval("openai", stock(address), TASKS, "--limit", 4, "--gen_kwargs", "max_new_tokens=32")
    assert [entry["primary"] for entry in rescored("whole")["configs"].values()] == [1, 1, 1]
    assert "Warning" not in whole + succeeds("score", "whole")
    found = rescored("run")
    assert [(entry["primary"], entry["cut_off"]) for entry in found["configs"].values()] == [(0, 1)] * 3
    assert [found["counts"][name] for name in ("cut_off", "unreadable", "failed")] == [12, 0, 0]
    succeeds("report", "run")
    for shown in (short, succeeds("score", "run"), Path("report.html").read_text()):
        assert "100.0% cut off (raise the token limit" in shown
    assert_both_scorers_agree("whole")
    assert_both_scorers_agree("run")


def test_repeats_score_the_mean_and_failures_are_counted(lmms_eval, small):
    find, turns = row_finder(small), {}

    def respond(request):
        row = find(request)
        turn = next(turns.setdefault(row["id"], count()))
        return [completion(row["answer"]), completion("999"), completion(None, "length", 1024), (500, {})][min(turn, 3)]

    with api(respond) as address:
        lmms_eval("openai", stock(address), "vgcure_en_qa", "--limit", 3, "--repeats", 4)
    entry = rescored("run")["configs"]["EN_qa"]
    assert [entry[name] for name in ("primary", "cut_off", "failed", "unreadable")] == pytest.approx(
        [1 / 3, 0.25, 0.25, 0]
    )
    assert_both_scorers_agree("run")


def test_runs_of_different_task_versions_are_said_not_to_compare(lmms_eval):
    lmms_eval("vgcure_baseline", "", "vgcure_en_qa", "--limit", 3)
    lines = read_lines(next(Path("run").rglob("*.jsonl")))
    write_lines("old.jsonl", [line | {"vgcure": line["vgcure"] | {"task_version": 1}} for line in lines])
    assert "different task versions" in succeeds("score", "old.jsonl", "run")
    assert "different task versions" not in succeeds("score", "run")


def test_the_warning_starts_above_two_percent_of_all_losses():
    def losses(failed):
        return [("unreadable", Usage())] * 10 + [("error", Usage())] * failed + [(None, Usage())] * (990 - failed)

    assert loss_warnings(losses(10)) == []
    assert ["1.1% failed" in line for line in loss_warnings(losses(11))] == [True, False]
