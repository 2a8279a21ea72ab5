"""People's files, read as a run."""

import shutil
from pathlib import Path

import pytest
from helpers import build, refusal, succeeds
from quiz_helpers import rows_of, saved, scored, written_quiz

COUNTS = ("--tasks", "vgcure_nnu_qa", "--graphs", 4)
WRONG = ["999"] * 4


@pytest.fixture
def questions(small):
    return written_quiz("--dataset", small, *COUNTS)


def right(questions):
    return [row["answer"] for row in rows_of(questions)]


def test_every_reply_of_every_person_counts_once(questions, small):
    others = written_quiz("--dataset", small, *COUNTS, "--seed", 1)
    saved("people/a.jsonl", "a", questions, right(questions))
    saved("people/a (1).jsonl", "a", questions, right(questions))
    saved("people/b.jsonl", "b", questions, WRONG)
    saved("people/c.jsonl", "c", others, WRONG)
    files = sorted(Path("people").iterdir())
    Path("joined.jsonl").write_bytes(b"".join(file.read_bytes() for file in files))
    for given in (["people"], files, ["joined.jsonl"]):
        run = scored(*given)
        assert run["configs"]["NNu_qa"]["accuracy"] == pytest.approx(1 / 3)
        assert [run["counts"][name] for name in ("scored", "duplicate", "missing")] == [12, 4, 0]
        assert run["notes"] == ["From a quiz: 3 people gave 12 replies to a sample of 8 rows."]


def test_only_the_questions_that_a_person_did_not_reach_are_missing(questions):
    assert "partial" not in succeeds("score", saved("whole.jsonl", "a", questions, right(questions)))
    run = scored(saved("early.jsonl", "a", questions, [*right(questions)[:3], None]))
    assert (run["configs"]["NNu_qa"]["accuracy"], run["missing"], run["warnings"]) == (1, {"NNu_qa": 1}, [])
    assert "No question" in refusal("score", saved("none.jsonl", "a", questions, [None] * 4))


def test_a_file_that_is_given_twice_counts_once(questions):
    good, bad = saved("a.jsonl", "a", questions, right(questions)), saved("b.jsonl", "b", questions, WRONG)
    assert scored(good, bad, good)["configs"]["NNu_qa"]["accuracy"] == 0.5


@pytest.mark.slow
def test_a_pair_is_never_made_of_two_peoples_replies():
    build(suites="twins", graphs=2)
    lines, arrows = (written_quiz("--tasks", f"twins_{kind}") for kind in ("lines", "arrows"))
    saved("a.jsonl", "a", lines, right(lines))
    saved("b.jsonl", "b", arrows, right(arrows))
    saved("c.jsonl", "c", lines, ["True"] * len(lines))
    pooled = scored("a.jsonl", "a.jsonl", "b.jsonl")["configs"]
    assert [scores["pair_accuracy"] for scores in pooled.values()] == [1, 1]
    assert "each person's file by itself" in refusal("score", "a.jsonl", "c.jsonl")


@pytest.mark.slow
def test_two_folders_are_two_runs_and_have_a_report(questions):
    saved("experts/a.jsonl", "a", questions, right(questions))
    saved("experts/b.jsonl", "b", questions, WRONG)
    saved("novices/c.jsonl", "c", questions, WRONG)
    assert [run["configs"]["NNu_qa"]["accuracy"] for run in scored("experts", "novices")["runs"]] == [0.5, 0]
    succeeds("report", "experts", "novices", "--failures", 1)


@pytest.mark.slow
def test_a_dataset_that_has_moved_must_be_named_and_one_with_other_names_will_not_do():
    build("first")
    questions = written_quiz("--dataset", "first", "--tasks", "vgcure_nq_qa")
    saved("a.jsonl", "a", questions, right(questions))
    build("vgcure", names="words")
    assert scored("a.jsonl")["configs"]["NQ_qa"]["set_f1"] == 1
    shutil.move("first", "moved")
    assert "give --dataset that build" in refusal("score", "a.jsonl")
    assert scored("a.jsonl", "--dataset", "moved")["configs"]["NQ_qa"]["set_f1"] == 1
