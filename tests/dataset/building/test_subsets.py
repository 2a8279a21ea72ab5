"""A subset that two suites share, each with its own file of it."""

import json
import re
import shutil
from collections import Counter
from dataclasses import replace

import pytest
from helpers import DATA, build, cli, plant, succeeds, suite_rows

from vgcure_dataset import Recipe, Subset, VGCureError
from vgcure_dataset.core import registry
from vgcure_dataset.dataset.store.dataset import Dataset


@pytest.fixture
def with_subsets(monkeypatch):
    """Declare other subsets for twins."""

    def declare(*subsets):
        monkeypatch.setitem(registry.suites(), "twins", replace(registry.suites()["twins"], subsets=subsets))

    return declare


@pytest.fixture
def both(ladder):
    shutil.copytree(ladder, "vgcure")
    return build(suites="twins", graphs=2)


def first_jobs(name):
    suite = registry.suites()[name]
    (subset,) = suite.subsets
    return suite.plan(Recipe(suite.options(), registry.wording()))[: subset.jobs]


def test_quick_has_25_pictures_of_each_rung_and_50_pairs_of_each_edit_spread_over_its_tasks():
    assert list(Counter(rung for rung, *_ in first_jobs("ladder")).values()) == [25] * 8
    jobs = first_jobs("twins")
    assert list(Counter(job.edit for job in jobs).values()) == [50] * 3
    for edit in {job.edit for job in jobs}:
        by_task = Counter(job.task for job in jobs if job.edit == edit).values()
        assert len(by_task) > 1 and max(by_task) - min(by_task) <= 1


def test_a_subset_has_only_its_jobs_and_tasks_and_leaves_the_fingerprint_alone(with_subsets):
    usual = build("usual", "twins", graphs=2).suites["twins"].fingerprint
    with_subsets(Subset("quick", 4, lambda task: task.code != "arrows"))
    dataset = build(suites="twins", graphs=2)
    counts = {config: len(ids) for config, ids in dataset.subset_ids("quick").items()}
    assert counts == {"twins_lines": 4, "twins_labels": 2}
    assert dataset.suites["twins"].fingerprint == usual
    with pytest.raises(VGCureError, match="quick has no rows of twins_arrows"):
        dataset.require("twins_arrows", "quick")


def test_quick_copies_the_first_neighbours_question_of_each_picture_and_the_twins(both):
    wanted = list(both.rows("ladder_neighbors"))[::4] + suite_rows("vgcure", "twins")
    assert {row["id"]: row for row in both.rows("quick")} == {row["id"]: row for row in wanted}
    assert both.count("quick") == len(wanted)
    assert re.search(rf"vgcure_quick +{len(wanted)} +{len(wanted)} ", succeeds("show"))


def test_rebuilding_one_suite_replaces_only_its_share(both):
    before, after = both.subset_ids("quick"), build(suites="twins", graphs=1, seed=3)
    ids = after.subset_ids("quick")
    assert ids["ladder_neighbors"] == before["ladder_neighbors"]
    assert ids["twins_lines"] == {row["id"] for row in after.rows("twins_lines")}
    assert len(list(after.path(after.files["quick"][0]).parent.iterdir())) == 2


def test_a_training_split_has_no_subset():
    assert "quick" not in build(suites="twins", split="train").training.files


def test_a_suite_that_was_built_without_its_share_gets_a_remedy(ladder, with_subsets):
    shutil.copytree(ladder, "vgcure")
    with pytest.raises(VGCureError, match="no twins suite; run `vgcure build twins`"):
        Dataset.open().require("twins_lines", "quick")
    with_subsets()
    dataset = build(suites="twins")
    with_subsets(Subset("quick", 3))
    dataset.require("ladder_neighbors", "quick")
    with pytest.raises(VGCureError, match="run `vgcure build twins` with the same options"):
        dataset.require("twins_lines", "quick")
    succeeds("verify", "--jobs", 1)


@pytest.mark.slow
def test_a_folder_from_before_quick_gets_a_remedy():
    shutil.unpack_archive(DATA / "format_2.tar.xz")
    with pytest.raises(VGCureError, match="run `vgcure build ladder twins` with the same options"):
        Dataset.open().subset_ids("quick")


def test_verify_names_a_wrong_copy_in_either_share(both):
    first, second, *_ = both.rows("ladder_neighbors")
    plant("quick", lambda rows: rows[0].update(second), both.of_suite("ladder"))
    altered = plant("quick", lambda rows: rows[0].update(answer=None), both.of_suite("twins"))[0]
    problems = json.loads(cli("verify", "--json", "--jobs", 1).out)["checks"]["answers"]["problems"]
    assert problems == [
        f"quick: it lacks {first['id']} as that is in ladder_neighbors",
        f"quick: {second['id']} is not among the first rows of its config",
        f"quick: it lacks {altered['id']} as that is in twins_lines",
    ]
