import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from helpers import question_rows, saved_results, scores, succeeds

import vgcure_dataset
from vgcure_dataset import Stored
from vgcure_dataset.core import registry
from vgcure_dataset.dataset.store.dataset import Dataset
from vgcure_dataset.suites.twins import partial_baselines, pictures
from vgcure_dataset.suites.twins.checks import as_vgcure
from vgcure_dataset.suites.vgcure.checks import claim_holds, slots_of

CONFIGS = ("twins_lines", "twins_arrows", "twins_labels")


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    return vgcure_dataset.build("twins", tmp_path_factory.mktemp("twins") / "vgcure", graphs=40, jobs=1, progress=False)


def problems(config, rows):
    found = partial_baselines.floors(registry.tasks()[config], [Stored(row, registry.wording()) for row in rows])
    return "\n".join(problem for floor in found for problem in floor.problems)


def test_the_build_verifies_and_the_reader_without_the_edited_part_gets_no_pair(twins):
    found = json.loads(succeeds("verify", twins, "--json", "--jobs", 1))["checks"]["floors"]["figures"]
    readers = ("sees the nodes, and no line", "ignores the arrowheads", "ignores the labels")
    assert [found[config][reader]["pair_accuracy"] for config, reader in zip(CONFIGS, readers, strict=True)] == [
        0,
        0,
        0,
    ]
    assert found["twins_arrows"]["ignores the labels"]["pair_accuracy"] > 0.5


def test_tasks_labels_and_directions_are_spread_evenly():
    jobs = pictures.plan(vgcure_dataset.Recipe(vgcure_dataset.Options(), registry.wording()))
    for edit in ("lines", "arrows", "labels"):
        own = [job for job in jobs if job.edit == edit]
        assert len(own) == 250 and sum(job.true_of_the_edited for job in own) == 125
        assert np.ptp(list(Counter((job.task, job.true_of_the_edited) for job in own).values())) <= 1
        assert sum(job.directed for job in own) == pytest.approx(250 if edit == "arrows" else 125, abs=3)


def test_planted_faults_in_pairs_are_caught(twins):
    lines, arrows = (list(Dataset.open(twins).rows(config)) for config in CONFIGS[:2])
    assert "not one true row and one false" in problems("twins_lines", lines[1:])
    assert "not differ by just its edit" in problems("twins_arrows", [row | {"task": "arrows"} for row in lines])
    assert "ignores the arrowheads gets" in problems("twins_arrows", lines)

    def larger_if_true(row):
        geometry = json.loads(row["geometry"])
        return row | {"geometry": json.dumps(geometry | {"size": [5000, 5000]})} if row["answer"] == "True" else row

    assert "no line gets 100.0% of the pairs" in problems("twins_lines", list(map(larger_if_true, lines)))
    inky = [row | {"image": arrows[2 * (row["answer"] == "True")]["image"]} for row in arrows]
    assert "knows ink, edge lengths and crossings gets 100.0%" in problems("twins_arrows", inky)


def test_a_model_that_ignores_arrowheads(twins):
    def reply(row):
        stored = as_vgcure(Stored(row, registry.wording()))
        return str(claim_holds(row["variant"], stored.graph | {"directed": False}, slots_of(stored)))

    rows = [row for row in question_rows(twins) if row["task"] == "arrows" or not row["directed"]]
    found = scores({row["id"]: reply(row) for row in rows}, twins)
    assert [found["configs"][config]["pair_accuracy"] for config in CONFIGS] == [1, 0, 1]
    (sentence,) = found["findings"]
    assert re.fullmatch(
        r"It sees where lines lead .*, ignores arrowheads \(0 of \d+ pairs\) and sees edge .*", sentence
    )
    succeeds("report", "run.jsonl", "--dataset", twins, "--failures", 6)
    page = Path("report.html").read_text()
    assert (page.count('class="sides"'), page.count(">the edit<"), "Twins by task" in page) == (3, 6, True)


@pytest.mark.parametrize(("model_args", "value"), [("mode=oracle", 1), ("reply=True", 0), ("mode=random", None)])
def test_pairs_through_lmms_eval_with_an_odd_limit(lmms_eval, twins, monkeypatch, model_args, value):
    monkeypatch.setenv("VGCURE_DATASET", str(twins))
    lmms_eval("vgcure_baseline", model_args, "twins_all", "--limit", 21)
    theirs, ours = saved_results("run"), json.loads(succeeds("score", "run", "--json"))
    for config in CONFIGS:
        assert theirs[config]["pair_accuracy,none"] == pytest.approx(ours["configs"][config]["primary"])
        assert theirs[config]["unpaired,none"] == ours["configs"][config]["unpaired"] == 1
    assert ours["counts"]["unpaired"] == 3
    assert theirs["twins_all"]["primary,none"] == pytest.approx(ours["groups"]["twins_all"]["primary"])
    assert value in (None, theirs["twins_all"]["primary,none"])
    assert ours["baselines"]["groups"]["twins_all"] == {"chance": 0.25, "best_fixed": 0}


def test_a_run_of_one_config_has_its_score_once(twins):
    answers = {row["id"]: row["answer"] for row in question_rows(twins) if row["id"].startswith("twins_lines")}
    board = vgcure_dataset.results({"perfect": answers}, twins).json()["leaderboard"]
    assert [board["ranked_by"]] == list(board["runs"][0]["scores"]) == ["Twins lines"]


def test_a_run_with_no_whole_pair_has_no_score(lmms_eval, twins, monkeypatch):
    monkeypatch.setenv("VGCURE_DATASET", str(twins))
    lmms_eval("vgcure_baseline", "", "twins_all", "--limit", 1)
    assert saved_results("run")["twins_lines"]["pair_accuracy,none"] is None
    assert json.loads(succeeds("score", "run", "--json"))["configs"]["twins_lines"]["primary"] is None
    succeeds("report", "run")
