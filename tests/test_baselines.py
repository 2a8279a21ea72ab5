import json
from itertools import combinations

import pytest
from helpers import question_rows, scores

from vgcure_dataset import registry, score
from vgcure_dataset.baselines import best_fixed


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
def test_listing_every_pair_of_names_is_a_baseline_for_edges(ladder):
    rows = [row for row in question_rows(ladder) if row["answer_type"] == "edges"]
    pairs = [json.dumps(list(combinations(json.loads(row["graph"])["nodes"], 2))) for row in rows]
    earned = [score(row, reply).value for row, reply in zip(rows, pairs, strict=True)]
    task = registry.tasks()["ladder_edges"]
    f1, _, recall = best_fixed(task, task.metrics_under(), rows).values
    assert (f1, recall) == (pytest.approx(sum(earned) / len(rows)), 1)
