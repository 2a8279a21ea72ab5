"""`vgcure_dataset.evaluate` on a function."""

from itertools import count
from pathlib import Path

import pytest
from helpers import question_rows

import vgcure_dataset
from vgcure_dataset import VGCureError


@pytest.fixture(autouse=True)
def _dataset(small, monkeypatch):
    monkeypatch.setenv("VGCURE_DATASET", str(small))


def test_a_function_is_scored_and_nothing_is_saved(small):
    asked = []

    def always_true(picture, prompt):
        asked.append((picture.mode, prompt))
        return "True"

    results = vgcure_dataset.evaluate(always_true, ["vgcure_dc_fc", "vgcure_en_qa"], limit=4)
    assert set(asked) <= {("RGB", row["prompt"]) for row in question_rows(small)} and len(asked) == 8
    metrics = results.metrics()
    assert (metrics["DC_fc/accuracy"], metrics["EN_qa/accuracy"], metrics["unreadable"]) == (0.5, 0, 0.5)
    assert {type(value) for value in metrics.values()} == {float} and not list(Path().iterdir())
    assert "<table>" in results._repr_html_() and "always_true" in results._repr_html_()


def test_the_condition_is_an_option():
    asked = []
    vgcure_dataset.evaluate(
        lambda *both: asked.append(both) or "3", "vgcure_en_qa", limit=1, input="text", prompt="reason"
    )
    ((picture, prompt),) = asked
    assert picture is None and "E1" in prompt and '"Answer:"' in prompt
    with pytest.raises(VGCureError, match="--input is 'sound'"):
        vgcure_dataset.evaluate(print, input="sound")


def test_a_folder_finishes_an_interrupted_call_and_never_gives_an_old_score():
    turns = count()

    def model(picture, prompt):
        if next(turns) == 3:
            raise KeyboardInterrupt
        return "7"

    with pytest.raises(KeyboardInterrupt):
        vgcure_dataset.evaluate(model, "vgcure_en_qa", limit=5, out="run")
    results = vgcure_dataset.evaluate(model, "vgcure_en_qa", limit=5, out="run")
    assert next(turns) == 6 and Path("run/report.html").exists()
    assert vgcure_dataset.results("run").metrics() == results.metrics() and len(results.rows) == 5
    assert "Reused: 3 saved answers" in str(results)
    with pytest.raises(VGCureError, match="may have changed"):
        vgcure_dataset.evaluate(model, "vgcure_en_qa", limit=5, out="run")


@pytest.mark.parametrize(
    ("model", "options", "words"),
    [
        (lambda picture, prompt: object(), {}, "returned a object"),
        (lambda picture, prompt: None, {}, "No reply arrived"),
        (print, {"max_tokens": 5}, "takes no max_tokens"),
        (print, {"zoom": 2}, "need an API"),
        (print, {"limit": 0}, "limit is 0"),
        (print, {"tasks": []}, "no tasks"),
        (7, {}, "Give a model's name"),
    ],
)
def test_bad_input_is_refused(model, options, words):
    with pytest.raises(VGCureError, match=words):
        vgcure_dataset.evaluate(model, **{"tasks": "vgcure_en_qa"} | options)


def test_a_saved_call_with_a_failed_request_is_unfinished():
    replies = iter(["7", None, "7", {"response": "7", "cut_off": True}, None, "7"])

    def call(**options):
        return vgcure_dataset.evaluate(lambda *_: next(replies), "vgcure_en_qa", **options).metrics()

    with pytest.raises(VGCureError, match="1 request failed"):
        call(limit=3, out="run")
    assert [call(limit=3, out="run")["cut_off"], call(limit=2)["failed"]] == [1 / 3, 1 / 2]


def test_two_functions_in_one_folder_are_two_runs():
    vgcure_dataset.evaluate(lambda *_: "7", "vgcure_en_qa", limit=2, out="run")
    assert len(vgcure_dataset.evaluate(lambda *_: "True", "vgcure_dc_fc", limit=2, out="run").rows) == 2
    assert vgcure_dataset.results("run").rows.run.nunique() == 2
