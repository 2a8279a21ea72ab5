import json
from itertools import combinations
from statistics import fmean

import pytest
from helpers import question_rows, scores

from vgcure_dataset import results, score
from vgcure_dataset.analysis.summary import outcome
from vgcure_dataset.answers.baselines import best_fixed
from vgcure_dataset.core import registry


@pytest.mark.slow
def test_the_best_fixed_reply_scores_what_the_tables_say(small):
    rows = question_rows(small)
    found = scores({row["id"]: row["answer"] for row in rows}, small)["baselines"]
    fixed = scores({row["id"]: found["configs"][row["id"].split("-")[0]]["reply"] for row in rows}, small)
    for config, baseline in found["configs"].items():
        assert baseline["best_fixed"] == pytest.approx(fixed["configs"][config]["primary"])
    assert found["groups"]["vgcure_qa"]["best_fixed"] == pytest.approx(fixed["groups"]["vgcure_qa"]["primary"])
    assert found["configs"]["NQ_qa"]["best_fixed"] > 1.5 * found["configs"]["NQ_qa"]["chance"]


@pytest.mark.slow
def test_a_mean_is_also_compared_with_the_best_baseline_of_each_task(small):
    rows = [row for row in question_rows(small) if not row["id"].startswith("vna")]
    answers = {row["id"]: row["answer"] for row in rows}
    found = scores(answers, small)["baselines"]
    best = fmean(max(task["chance"], task["best_fixed"]) for task in found["configs"].values())
    whole, claims = found["groups"]["vgcure_all"], found["groups"]["vgcure_fc"]
    assert whole["best_per_task"] == pytest.approx(best)
    assert best > max(whole["chance"], whole["best_fixed"]) + 0.02
    assert "best_per_task" not in claims  # it would only repeat chance

    (run,) = results({"perfect": answers}, small)._runs
    _, everything, questions, verdicts, *_ = outcome(run, ["vgcure_all"])
    assert everything.endswith(f"best per task {100 * best:.2f}")
    assert "best fixed reply" in questions or "best per task" in questions
    assert verdicts.endswith("chance 50.00")


@pytest.mark.slow
def test_listing_every_pair_of_names_is_a_baseline_for_edges(ladder):
    rows = [row for row in question_rows(ladder) if row["answer_type"] == "edges"]
    pairs = [json.dumps(list(combinations(json.loads(row["graph"])["nodes"], 2))) for row in rows]
    earned = [score(row, reply).value for row, reply in zip(rows, pairs, strict=True)]
    task = registry.tasks()["ladder_edges"]
    f1, _, recall = best_fixed(task, task.metrics_under(), rows).values
    assert (f1, recall) == (pytest.approx(sum(earned) / len(rows)), 1)
