"""Every pair of runs is tested, and the leaderboard says which cannot be told apart."""

from itertools import combinations
from random import Random

import pytest
from helpers import build, question_rows, refusal, simulated, write_run
from hypothesis import given
from hypothesis import strategies as st

from vgcure_dataset import results
from vgcure_dataset.analysis.results.comparisons import holm, letters


def test_holms_correction():
    assert holm([0.04, 0.001, 0.5, 0.015]) == pytest.approx([0.08, 0.004, 0.5, 0.045])
    assert holm([0.6, 0.7]) == [1, 1]


@given(st.sets(st.sampled_from(list(combinations(range(7), 2)))))
def test_two_runs_share_a_letter_exactly_if_they_are_alike(alike):
    found = letters(7, alike)
    assert {(a, b) for a, b in combinations(range(7), 2) if set(found[a]) & set(found[b])} == alike
    assert all(found) and found[0].startswith("a")


def test_the_correction_grows_with_the_number_of_runs(small):
    rows = [row for row in question_rows(small) if row["id"].startswith("EN_qa")]
    right = {row["id"]: row["answer"] for row in rows}
    worse = right | {row["id"]: "999" for row in rows[:8]}
    (alone,) = results({"right": right, "worse": worse}, small).json()["leaderboard"]["tests"]
    board = results({f"right {i}": right for i in range(5)} | {"worse": worse}, small).json()["leaderboard"]
    assert len(board["tests"]) == 15 and alone["difference"] == pytest.approx(-8 / len(rows))
    assert board["tests"][-1]["p_holm"] == pytest.approx(15 * alone["p_holm"])
    assert alone["p_holm"] < 0.05 and {run["letters"] for run in board["runs"]} == {"a"}


def test_runs_on_two_seeds_get_an_unpaired_test():
    """Both builds have the same graph ids, on which these replies agree, so a paired test would see no variance."""
    folders = [build(f"seed{seed}", structures="er", graphs=40, seed=seed).location for seed in (0, 1)]

    def replies(folder, quality):
        rows = [row for row in question_rows(folder) if row["id"].startswith("EN_qa")]
        return {row["id"]: row["answer"] if Random(row["graph_id"]).random() < quality else "999" for row in rows}

    equal = results({"public": replies(folders[0], 0.5), "private": replies(folders[1], 0.5)}, folders)
    (test,) = equal.json()["leaderboard"]["tests"]
    assert (
        not test["paired"]
        and test["difference"] == 0
        and test["interval"][1] == pytest.approx(1.96 * (2 * 0.25 / 80) ** 0.5, abs=0.01)
    )
    assert not equal.leaderboard().warnings and "had an unpaired test" in " ".join(equal.leaderboard().notes)
    leaked = results({"public": replies(folders[0], 1), "private": replies(folders[1], 0.5)}, folders)
    assert [run["letters"] for run in leaked.json()["leaderboard"]["runs"]] == ["a", "b"]
    assert leaked.json()["runs"][1]["differences"]["EN_qa"]["paired"] is False
    assert "private minus public" in leaked.text(tables="vgcure-questions-unpaired-differences")


@pytest.mark.slow
def test_the_level_ranks_whatever_other_runs_lack_and_rank_by_chooses():
    both = build("both", structures="er").location
    build("both", "ladder", structures=None, graphs=1)
    easy, hard = ([row for row in question_rows(both) if (row["id"][:6] == "ladder") == kind] for kind in (False, True))
    runs = {"saturated": simulated(easy, 1) | simulated(hard, 0), "sharp": simulated(easy, 0.8) | simulated(hard, 1)}

    def ranking(runs, rank_by=None):
        board = results(runs, both, rank_by=rank_by).json()["leaderboard"]
        return board["ranked_by"], board["runs"][0]["name"]

    assert ranking(runs) == ranking(runs, "LEVEL") == ("Ladder level", "sharp")
    assert ranking(runs | {"no ladder": simulated(easy, 0.5)}) == ("Ladder level", "sharp")
    assert ranking(runs, "vgcure-all") == ("VGCure all", "saturated")
    assert ranking(runs, "ladder_path") == ("ladder_path", "sharp")
    path = write_run("run", runs["sharp"])
    assert "ladder-level" in refusal("score", path, "--dataset", both, "--rank-by", "speed")
