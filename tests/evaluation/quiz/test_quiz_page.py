"""Which rows a quiz asks, and what its page holds."""

import base64
from collections import Counter
from pathlib import Path

import pytest
from helpers import build, outside_data, refusal
from quiz_helpers import rows_of, written_quiz

from vgcure_dataset.cli import quiz
from vgcure_dataset.core.row import drawn
from vgcure_dataset.dataset.store.dataset import Dataset
from vgcure_dataset.evaluation.protocol import LOGGED_COLUMNS

NEIGHBORS = ("--tasks", "vgcure_nq_qa")


def test_the_default_is_two_pictures_a_rung_with_the_models_prompts_and_no_answers(ladder):
    questions = written_quiz("--dataset", ladder)
    rows = rows_of(questions)
    assert [row["variant"] for row in rows] == [f"rung_{number}" for number in range(1, 9)] * 2
    assert len({row["graph_id"] for row in rows}) == 16
    assert {row["id"] for row in rows} == Dataset.open(ladder).subset_ids("quick")["ladder_neighbors"]
    for question, row in zip(questions, rows, strict=True):
        assert "".join(question["prompt"]) == row["prompt"]
        assert base64.b64decode(question["png"]) == row["image"]["bytes"]
        assert set(question) == {"line", "prompt", "png", "control", "nodes"}
        assert set(question["line"]) == {"id", "vgcure_quiz"}
        assert row["graph_id"] not in str(question["line"])  # which can say that a graph is directed, or its size
        assert set(question["line"]["vgcure_quiz"]).isdisjoint(LOGGED_COLUMNS)
        assert [name for name, _ in question["nodes"]] == sorted(drawn(row)["nodes"])


def test_successive_seeds_give_other_pictures_and_one_seed_the_same_page(small):
    def graphs(seed, out):
        questions = written_quiz("--dataset", small, *NEIGHBORS, "--graphs", 5, "--seed", seed, out=out)
        return {row["graph_id"] for row in rows_of(questions)}

    assert len(graphs(0, "a.html") | graphs(1, "b.html") | graphs(2, "c.html")) == 15
    graphs(1, "again.html")
    assert Path("again.html").read_bytes() == Path("b.html").read_bytes()


def test_tasks_do_not_share_a_picture_while_there_are_others(small):
    rows = rows_of(written_quiz("--dataset", small, "--tasks", "vgcure_nq_qa,vgcure_dq_qa", "--graphs", 12))
    assert len({row["graph_id"] for row in rows}) == 24


@pytest.mark.slow
def test_both_pictures_of_a_pair_are_asked_and_not_one_after_the_other():
    build(suites="twins", graphs=2)
    graphs = [row["graph_id"] for row in rows_of(written_quiz("--tasks", "twins_all"))]
    assert set(Counter(graphs).values()) == {2}
    assert graphs[:6] == graphs[6:]


@pytest.mark.slow
def test_nodes_are_left_out_where_their_names_or_places_are_the_answer():
    build(suites="vkgqa", graphs=2, sources=outside_data("VGCURE_SOURCES"))
    questions = written_quiz("--tasks", "vkgqa_text,vkgqa_spatial,vkgqa_counting,vkgqa_one_hop")
    found = {(one["line"]["vgcure_quiz"]["config"], one["control"], "nodes" in one) for one in questions}
    assert found == {
        ("vkgqa_text", "text", False),
        ("vkgqa_spatial", "text", False),
        ("vkgqa_counting", "number", False),
        ("vkgqa_one_hop", "nodes", True),
    }


@pytest.mark.slow
def test_the_usual_dataset_is_used_if_it_has_the_rows(scratch_copy, small, monkeypatch):
    def source(*arguments):
        return Dataset.open(written_quiz(*arguments)[0]["line"]["vgcure_quiz"]["dataset"]).location

    assert source(*NEIGHBORS) == str(scratch_copy)
    monkeypatch.setenv("VGCURE_DATASET", str(small))
    assert source(*NEIGHBORS) == str(small)
    monkeypatch.setenv("VGCURE_DATASET", build("other", "vna").location)
    assert "has no vgcure suite" in refusal("quiz", *NEIGHBORS)


def test_the_page_does_not_name_its_authors_home(small, monkeypatch):
    monkeypatch.setenv("HOME", str(small.parent))
    assert rows_of(written_quiz("--dataset", small, *NEIGHBORS))
    assert str(small.parent) not in Path("quiz.html").read_text(encoding="utf-8")


def test_bad_input_is_refused(small, monkeypatch):
    assert "run `vgcure build ladder`" in refusal("quiz", "--dataset", small)
    assert "did you mean ladder_path?" in refusal("quiz", "--tasks", "ladder_paths")
    assert "ends in .html" in refusal("quiz", "--out", "replies.jsonl")
    monkeypatch.setattr(quiz, "MOST_QUESTIONS", 3)
    assert "fewer --tasks" in refusal("quiz", "--dataset", small, *NEIGHBORS, "--graphs", 4)
    assert not list(Path().iterdir())
