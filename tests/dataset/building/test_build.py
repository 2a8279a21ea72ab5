from pathlib import Path

import pytest
from helpers import (
    assert_frozen,
    build,
    contents,
    outside_data,
    pixel_digest,
    python,
    question_rows,
    refusal,
    succeeds,
    suite_rows,
    text_digest,
)

import vgcure_dataset
from vgcure_dataset.dataset.store.dataset import Dataset


def test_there_are_22_configs_with_unique_ids_and_gold_answers_that_score_one(small):
    assert len({file.config for file in Dataset.open(small).suites["vgcure"].files} - {"graphs", "mini"}) == 22
    rows = question_rows(small) + question_rows(small, "train")
    assert len({row["id"] for row in rows}) == len(rows)
    assert {vgcure_dataset.score(row, row["answer"]).value for row in rows} == {1}


def test_the_first_rows_are_a_fair_sample(small):
    first = list(Dataset.open(small).rows("NNu_qa"))[:10]
    assert len({(row["structure"], row["directed"]) for row in first}) == 10


@pytest.mark.slow
def test_bytes_do_not_depend_on_jobs_or_hash_seed():
    for jobs in (1, 2):
        options = ("--structures", "synthetic", "--graphs", 6, "--jobs", jobs, "--out", jobs)
        done = python("-m", "vgcure_dataset", "build", "vgcure", "mcdgraph", "vna", *options, PYTHONHASHSEED=jobs)
        assert done.returncode == 0, done.stderr
    assert contents("1") == contents("2")


@pytest.mark.parametrize(
    ("suite", "graphs", "texts", "pixels"),
    [
        ("vgcure", "5f21963c43d34c5e", "e6ee9dbbd26769a0", "ee6e5bc8c076ac6d"),
        ("mcdgraph", "ad0f60647653e3da", "8f0cebc384cc826a", "50534c566b437fad"),
        ("vna", "e4fd47c708f037d0", "c8edad2fb998829c", "3e32c580c942a1e0"),
    ],
)
def test_a_released_recipe_keeps_its_graphs_rows_and_pictures(small, suite, graphs, texts, pixels):
    assert_frozen(suite_rows(small, suite), graphs, texts, pixels)


@pytest.mark.parametrize(
    ("suite", "texts", "pixels"),
    [
        ("twins", "b767e1c57d0b22f4", "42c2313fe042ec9d"),
        pytest.param("ladder", "d9cdc1365661c3dc", "1eca75f186ca9e55", marks=pytest.mark.slow),
    ],
)
def test_the_ladder_and_twins_keep_their_released_rows_and_pictures(request, suite, texts, pixels):
    folder = request.getfixturevalue("ladder") if suite == "ladder" else build(suites=suite, graphs=4).location
    rows = suite_rows(folder, suite)
    assert text_digest(rows) == texts
    assert pixel_digest(rows) == pixels, "are the libraries those of constraints.txt?"


@pytest.mark.slow
def test_every_word_of_a_slot_can_be_replaced_and_still_verifies():
    Path("words.yaml").write_text("vgcure:\n  kinds: {directed: one-way, undirected: two-way}\n")
    assert {row["question"] for row in build(wording="words.yaml").rows("DC_fc")} == {
        "This graph is one-way.",
        "This graph is two-way.",
    }
    succeeds("verify", "--jobs", 1)


def test_a_picture_does_not_depend_on_what_else_is_built(small):
    everything = {row["graph_id"]: row for row in Dataset.open(small).rows("graphs")}
    assert all(row == everything[row["graph_id"]] for row in build(structures="sbm", graphs=2).rows("graphs"))


@pytest.mark.slow
def test_building_one_suite_keeps_the_others(scratch_copy):
    before, after = Dataset.open(scratch_copy), build(seed=5)
    assert after.suites["vna"] == before.suites["vna"]
    named = {file.path for files in after.files.values() for file in files}
    assert {path for path in contents("vgcure") if not path.endswith(".png")} == {"README.md", *named}


@pytest.mark.slow
def test_real_structures_build_as_released_and_verify():
    dataset = build(structures="real", graphs=3, sources=outside_data("VGCURE_SOURCES"))
    assert list(dataset.suites["vgcure"].statistics) == ["dblp", "dbpedia", "openflights", "pubchem", "social"]
    assert_frozen(suite_rows("vgcure", "vgcure"), "1d5371cf39e3e2f0", "41e7f1ca6a4e7620", "a2dc2f7945ee05c9")
    assert "OpenFlights".lower() in Path("vgcure/README.md").read_text().lower()
    succeeds("verify", "--jobs", 1)


@pytest.mark.slow
def test_wording_can_be_replaced_and_still_verifies():
    Path("words.yaml").write_text("vgcure:\n  forms:\n    SRN:\n      directed:\n        question: List {r1} of {a}.\n")
    rows = build(wording="words.yaml", graphs=2).rows("SRN_qa")
    assert {row["directed"] for row in rows if row["question"].startswith("List ")} == {True}
    succeeds("verify", "--jobs", 1)
    Path("words.yaml").write_text("vgcure:\n  forms:\n    DC:\n      claim: It is {a}.\n")
    assert "{kind}" in refusal("build", "--wording", "words.yaml")
