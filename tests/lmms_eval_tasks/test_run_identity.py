"""Which logs in one output path are one run, and which are several."""

import json
from itertools import count

import pytest
from helpers import build, succeeds


@pytest.fixture(autouse=True)
def _a_second_apart(monkeypatch):
    """lmms-eval names its logs by the second in which it starts."""
    seconds = count(10)
    monkeypatch.setattr("lmms_eval.utils.get_datetime_str", lambda **_: f"20260101_0000{next(seconds)}")


def names(*options):
    found = json.loads(succeeds("score", "run", "--json", *options))
    return [run["name"] for run in found["runs"]] if "runs" in found else [found["name"]]


def test_tasks_that_were_run_alike_are_one_run_and_seeds_are_several(lmms_eval):
    for task in ("vgcure_en_qa", "vgcure_dc_fc"):
        lmms_eval("vgcure_baseline", "", task, "--seed", 1, "--limit", 2)
    assert names() == ["vgcure_baseline"]
    lmms_eval("vgcure_baseline", "", "vgcure_en_qa", "--seed", 2, "--limit", 2)
    assert names() == ["vgcure_baseline (seed: 1)", "vgcure_baseline (seed: 2)"]


def test_two_styles_of_one_folder_are_two_runs(lmms_eval, monkeypatch):
    for style, task in (("default", "vgcure_en_qa"), ("dark", "vgcure_en_qa"), ("default", "vgcure_dc_fc")):
        monkeypatch.setenv("VGCURE_DATASET", build(structures="er", style=style).location)
        lmms_eval("vgcure_baseline", "", task)
    assert [name.split("(")[1].split("/")[0] for name in names()] == ["default", "dark"]
