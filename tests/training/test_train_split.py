"""The benchmarks' own tasks as training rows, and the strict reward."""

import json
import runpy
from pathlib import Path

import pytest
from helpers import ROOT, build, cli, plant, question_rows, refusal, succeeds

import vgcure_dataset
from vgcure_dataset import strict_reward
from vgcure_dataset.core.graph import Graph
from vgcure_dataset.dataset.store.dataset import Dataset
from vgcure_dataset.graphs.shapes import is_for_training
from vgcure_dataset.suites.ladder import pictures as ladder_pictures
from vgcure_dataset.training.examples import TrainingSet, training_split


@pytest.fixture(autouse=True)
def _low_rungs_only(monkeypatch):
    monkeypatch.setattr(ladder_pictures, "RUNGS", ladder_pictures.RUNGS[:3])


def training_rows(folder="vgcure"):
    source = TrainingSet.of(Dataset.open(folder))
    return [row for config in source.configs for row in source.dataset.rows(config)]


def test_a_training_build_lies_beside_the_test_rows_and_shares_nothing_with_them(evaluate, monkeypatch):
    import datasets

    monkeypatch.setenv("VGCURE_DATASET", "vgcure")
    suites = ["vgcure", "ladder", "twins"]
    before = build(suites=suites, structures="er,star").suites
    tested = question_rows("vgcure")
    assert build(suites=suites, structures="er,star", split="train").suites == before
    rows = training_rows()
    assert {row["id"].partition("-")[0] for row in rows} >= {"NQ_qa", "DC_fc", "ladder_path", "twins_arrows"}
    for column in ("id", "graph_id", "graph"):
        assert {row[column] for row in rows}.isdisjoint(row[column] for row in tested)
    assert {is_for_training(Graph.from_json(row["graph"])) for row in rows} == {True}
    assert {is_for_training(Graph.from_json(row["graph"])) for row in tested} == {False}
    assert datasets.load_dataset("vgcure", "EN_qa").num_rows == {"test": 4, "train": 4}
    assert all("-train-" in name for name in vgcure_dataset.load("EN_qa", split="train")["id"])
    checks = json.loads(succeeds("verify", "--jobs", 1, "--json"))["checks"]
    assert checks["answers (train)"]["figures"]["solved"] == len(rows) and checks["overlap"]["ok"]
    logged = evaluate("vgcure_baseline", "mode=oracle", "vgcure_en_qa")["samples"]["vgcure_en_qa"]
    assert [line["vgcure"]["id"] for line in logged] == [row["id"] for row in tested if row["id"].startswith("EN_qa")]


def test_validation_rows_are_apart_from_the_others_and_only_training_asks_about_every_node():
    for split in ("validation", "train", "test"):
        dataset = build(suites=["ladder", "twins"], rungs="1-2", split=split)
    rows = {split: question_rows("vgcure", split) for split in ("validation", "train", "test")}
    for column in ("id", "graph_id", "graph"):
        values = [{row[column] for row in own} for own in rows.values()]
        assert len(set().union(*values)) == sum(map(len, values))
    assert {is_for_training(Graph.from_json(row["graph"])) for row in rows["validation"]} == {True}
    assert vgcure_dataset.load("ladder_neighbors").num_rows == {"test": 8, "validation": 8, "train": 5 + 7}
    checks = json.loads(succeeds("verify", "--jobs", 1, "--json"))["checks"]
    assert checks["answers (validation)"]["figures"]["solved"] == len(rows["validation"])
    kept = rows["validation"][0]
    row = plant("ladder_path", lambda rows: rows[0].update(graph=kept["graph"]), dataset.training)[0]
    found = json.loads(cli("verify", "--json", "--jobs", 1).out)["checks"]["overlap"]["problems"]
    assert found == [f"{row['id']}: its graph is the validation graph {kept['graph_id']}"]


def test_some_rungs_have_the_rows_of_a_full_build():
    build("all", suites=["ladder"]), build("some", suites=["ladder"], rungs="1,3")
    assert question_rows("some") == [row for row in question_rows("all") if row["variant"] != "rung_2"]
    assert "only rungs 1, 3" in Path("some/README.md").read_text()
    for rungs in ("0-3", "9", "3-1", "low", ""):
        assert "give rungs from 1 to 8" in refusal("build", "ladder", "--rungs", rungs)
    assert "--rungs applies to the ladder" in refusal("build", "twins", "--rungs", "1")


def test_verify_knows_a_test_graph_without_the_test_build():
    tested = next(build("other", structures="er").rows("graphs"))["graph"]
    build(structures="er", split="train")
    row = plant("EN_qa", lambda rows: rows[0].update(graph=tested), Dataset.open().training)[0]
    found = json.loads(cli("verify", "--json", "--jobs", 1).out)["checks"]["overlap"]["problems"]
    assert found == [f"{row['id']}: its graph is one that a test build may hold"]
    with pytest.raises(vgcure_dataset.VGCureError, match="only training rows"):
        vgcure_dataset.load("EN_qa", "vgcure", split="test")


def test_training_and_export_take_these_rows():
    source, rows = TrainingSet.of(build(structures="er", graphs=2, split="train")), training_rows()
    train, held_out = (part.with_format(None) for part in training_split(source, 10, None, 0))
    assert len(held_out) == 10 and len(set(train["graph_id"])) == 3
    assert set(train["graph_id"]).isdisjoint(held_out["graph_id"])
    succeeds("export", "--format", "llamafactory")
    assert len(json.loads(Path("vgcure-llamafactory/vgcure.json").read_text())) == len(rows)
    assert len(list(Path("vgcure-llamafactory/images").iterdir())) == 4


def test_a_task_that_asks_for_an_answer_line_is_taught_one():
    source = TrainingSet.of(build(suites="algorithms", split="train"))
    rows, _ = training_split(source, 0, None, 0)
    prompts, replies = ([row[side][0]["content"] for row in rows] for side in ("prompt", "completion"))
    assert ["Answer:" in prompt for prompt in prompts] == [reply.startswith("Answer: ") for reply in replies]


def test_what_has_no_training_split_is_refused():
    assert "vna has no train split" in refusal("build", "vna", "--split", "train")
    assert "Unknown --split" in refusal("build", "--split", "dev")
    Path("a.csv").write_text("source,target\na,b\nb,c\n")
    assert "the same ones" in refusal("build", "--from", "a.csv", "--directed", "--split", "train")


def test_the_strict_reward_is_all_or_nothing():
    def rewards(texts, function=strict_reward, **more):
        row = {"answer": "[E1, E2]", "answer_type": "nodes", "question": "Which nodes are neighbors of E3?"}
        return function(texts, **{name: [value] * len(texts) for name, value in row.items()}, **more)

    texts = ["[E2, E1]", "[E1, E2, E4, E5]", "[E1]", "[E1, E2", "<think>[E1, E2]"]
    assert rewards(texts) == [1, 0, 0, 0, 0]
    assert rewards(texts[:3], vgcure_dataset.reward) == pytest.approx([1, 2 / 3, 2 / 3])
    assert rewards(["[E1, E2]"] * 2, cut_off=[False, True]) == [1, 0]
    assert rewards(["[E1, E2]"] * 2, completion_ids=[[0] * 7, [0] * 8], max_completion_length=8) == [1, 0]


def test_always_saying_no_to_paths_earns_nothing(small):
    rows = list(Dataset.open(small).rows("CP_qa"))
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    assert "No" in columns["answer"] and sum(vgcure_dataset.reward(["No"] * len(rows), **columns)) <= 0
    assert set(vgcure_dataset.reward(columns["answer"], **columns)) == {1}


def test_the_grpo_example_runs_and_its_reward_knows_the_trainers_budget(monkeypatch):
    from tiny_models import saved

    paid = []

    def with_gold(completions, completion_ids, **columns):
        for length in (47, 48):
            ids = [[0] * length] * len(completions)
            paid.append(set(strict_reward(columns["answer"], ids, **columns)))
        return strict_reward(completions, completion_ids, **columns)

    monkeypatch.setattr(vgcure_dataset, "strict_reward", with_gold)
    train = runpy.run_path(str(ROOT / "docs/examples/grpo.py"))["train"]
    small = {"per_device_train_batch_size": 2, "num_generations": 2, "use_cpu": True, "bf16": False}
    trainer = train(str(saved("qwen2_vl", "model")), 2, **small, report_to="none", save_strategy="no")
    assert trainer.state.global_step == 2 and paid == [{1}, {0}] * 2
