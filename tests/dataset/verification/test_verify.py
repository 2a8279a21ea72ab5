"""Each check passes a sound dataset, and catches a fault planted in it."""

import json

import pytest
from helpers import build, cli, plant, succeeds

from vgcure_dataset.dataset.store.dataset import Dataset
from vgcure_dataset.dataset.verification import blind_baselines


def problems():
    result = cli("verify", "--json", "--jobs", 1)
    assert result.code != 0
    return {name: "\n".join(check["problems"]) for name, check in json.loads(result.out)["checks"].items()}


@pytest.mark.slow
def test_a_sound_dataset_passes(small):
    result = json.loads(succeeds("verify", small, "--json", "--jobs", 2))
    assert list(result["checks"]) == ["files", "answers", "pictures", "blind", "constant", "floors", "overlap"]
    assert result["checks"]["pictures"]["figures"] == {"checked": 40 + 24 + 32, "bad": 0}


@pytest.mark.slow
def test_damaged_files_and_an_edited_card_are_named(scratch_copy):
    dataset = Dataset.open()
    dataset.path(dataset.files["EN_qa"][0]).unlink()
    dataset.path(dataset.files["NQ_fc"][0]).write_bytes(b"PAR1")
    card = scratch_copy / "README.md"
    card.write_text(card.read_text().replace("| test | 80 |", "| test | 81 |", 1))
    found = problems()["files"]
    assert f"{dataset.files['EN_qa'][0].path} is missing" in found
    assert f"{dataset.files['NQ_fc'][0].path} does not match its hash" in found
    assert "81 rows" in found


@pytest.mark.slow
def test_a_wrong_answer_in_any_config_is_named(scratch_copy):
    opposites = {"True": "False", "False": "True", "Yes": "No", "No": "Yes"}

    def falsify(rows):
        answer = rows[1]["answer"]
        rows[1]["answer"] = opposites.get(answer) or ("[E99]" if answer.startswith(("[", "Yes.")) else None)
        rows[1]["answer"] = rows[1]["answer"] or answer.translate(str.maketrans("0123456789", "1234567890"))

    planted = {plant(config, falsify)[1]["id"] for config in Dataset.open().files if config not in ("graphs", "mini")}
    assert {line.split(": ")[0] for line in problems()["answers"].splitlines()} == planted


@pytest.mark.slow
def test_mini_must_be_a_copy(scratch_copy):
    row = plant("mini", lambda rows: rows[3].update(answer="99"))[3]
    assert f"mini: it lacks {row['id']}" in problems()["answers"]


@pytest.mark.slow
def test_wrong_pictures_and_geometry_are_named(scratch_copy):
    def spoil(rows):
        rows[0]["image"] = rows[9]["image"]
        geometry = json.loads(rows[1]["geometry"])
        geometry["nodes"]["E1"] = geometry["nodes"]["E2"]
        rows[1]["geometry"] = json.dumps(geometry)
        graph = json.loads(rows[2]["graph"])
        graph["edges"][0].reverse()
        rows[2]["graph"] = json.dumps(graph)

    ids = [row["graph_id"] for row in plant("graphs", spoil)]
    swapped = plant("DQ_qa", lambda rows: rows[5].update(image=rows[6]["image"]))[5]["id"]
    found = problems()
    assert {line.split(": ")[0] for line in found["pictures"].splitlines()} == set(ids[:3])
    assert f"{ids[1]}: rule 1" in found["pictures"]
    assert f"{swapped}: its picture" in found["answers"]


@pytest.mark.slow
def test_a_training_graph_that_is_also_tested_is_named(scratch_copy):
    tested = next(Dataset.open().rows("graphs"))
    row = plant("mcdgraph_description", lambda rows: rows[0].update(graph=tested["graph"]))[0]
    assert f"{row['id']}: its graph is the test graph {tested['graph_id']}" in problems()["overlap"]


@pytest.mark.slow
def test_shortcuts_are_caught():
    build(graphs=12)

    def false_counts_are_large(rows):
        for row in rows:
            row["prompt"] = row["prompt"].replace(
                "graph is ", "graph is 1" if row["answer"] == "False" else "graph is "
            )

    plant("EN_fc", false_counts_are_large)
    plant("DQ_qa", lambda rows: [row.update(answer="2") for row in rows])
    plant("CP_qa", lambda rows: [row.update(answer="Yes. [[E1, E2]]") for row in rows])
    found = problems()
    assert [line.split(":")[0] for line in found["blind"].splitlines()] == ["EN_fc"]
    assert [line.split(":")[0] for line in found["constant"].splitlines()] == ["DQ_qa", "CP_qa", "CP_qa label"]


def test_there_is_no_verdict_where_the_recipe_settles_the_label():
    (guess,) = blind_baselines.guess(build(structures="er", nodes=7, graphs=11), "NNu_fc")
    assert (guess.limit, guess.detail) == (None, "the recipe settles the label")


def test_wrong_prompts_and_columns_and_null_cells_are_named(scratch_copy):
    faults = {
        "EN_qa": (lambda row: {"prompt": f"{row['prompt']} {row['answer']}"}, "recipe's wording"),
        "vna_balance": (lambda row: {"prompt": f"Hello. {row['prompt']}"}, "recipe's wording"),
        "DQ_qa": (lambda row: {"avg_degree": row["avg_degree"] + 0.1}, "avg_degree"),
        "NQ_qa": (lambda row: {"structure": "star"}, "structure"),
        "mcdgraph_description": (lambda row: {"structure": "none such"}, "structure"),
        "NN_fc": (lambda row: {"category": "understanding"}, "category"),
        "CR_qa": (lambda row: {"answer": None}, "answer is null"),
        "CN_fc": (lambda row: {"graph": None}, "graph is null"),
        "vna_components": (lambda row: {"image": {"bytes": None, "path": None}}, "image is null"),
        "NNu_qa": (lambda row: {"answer": "many"}, "its answer is many"),
    }
    wanted = {
        plant(config, lambda rows, change=change: rows[0].update(change(rows[0])))[0]["id"]: words
        for config, (change, words) in faults.items()
    }
    found = dict(line.split(": ", 1) for line in problems()["answers"].splitlines())
    assert found.keys() == wanted.keys()
    assert all(words in found[name] for name, words in wanted.items()), found


@pytest.mark.slow
def test_there_is_no_verdict_where_any_score_would_pass():
    (guess,) = blind_baselines.guess(build(graphs=2), "NQ_fc")
    assert guess.accuracy is not None and guess.limit is None
