"""Datasets that are made on first use: the shipped subset, and default builds."""

import json
import lzma
import re
import runpy
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import ROOT, build, contents, outside_data, pixel_digest, refusal, succeeds, warm_python

import vgcure_dataset
from vgcure_dataset import Recipe, Subset, VGCureError
from vgcure_dataset.core import registry
from vgcure_dataset.core.subset import Share
from vgcure_dataset.dataset.building import cached, shipped
from vgcure_dataset.dataset.building.cached import Wanted, cached_dataset, find_dataset
from vgcure_dataset.dataset.store.dataset import Dataset
from vgcure_dataset.graphs import sources
from vgcure_dataset.suites.ladder import pictures as ladder_pictures

MAKE_QUICK = "from vgcure_dataset.dataset.building.cached import *; cached_dataset(Wanted.named(['quick']))"
OF_MCDGRAPH = registry.suites()["mcdgraph"].tasks[0].config


def default(*configs):
    return cached_dataset(Wanted.named(configs))


def right_replies(dataset, config):
    return {row["id"]: row["answer"] for row in dataset.rows(config)}


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def tiny_suites(monkeypatch):
    """Default builds of six jobs, in this process, and a shipped subset ``few`` of three pairs of twins."""
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    for name, subsets in (("mcdgraph", []), ("twins", [Subset("few", 3, shipped=Path("few.json.xz").resolve())])):
        suite = registry.suites()[name]
        tiny = replace(suite, plan=lambda recipe, plan=suite.plan: plan(recipe)[:6], subsets=subsets)
        monkeypatch.setitem(registry.suites(), name, tiny)
    monkeypatch.setattr(registry, "subsets", registry.subsets.__wrapped__)


@pytest.fixture
def whole(tiny_suites):
    """The default build of those twins, from which ``few`` has been written."""
    dataset = build("whole", "twins", graphs=None)
    script = runpy.run_path(str(ROOT / "build_scripts" / "write_shipped.py"))
    share = script["share_of"](dataset, registry.suites()["twins"], "few")
    Path("few.json.xz").write_bytes(lzma.compress(json.dumps(share._asdict()).encode()))
    return dataset


@pytest.mark.slow
def test_a_shipped_subset_has_the_rows_and_the_identity_of_its_build(whole):
    dataset = default("few")
    assert list(dataset.rows("few")) == list(whole.rows("few"))
    ours, theirs = dataset.record("twins_lines"), whole.record("twins_lines")
    assert (ours.fingerprint, ours.questions_id) == (theirs.fingerprint, theirs.questions_id)
    ids = dataset.subset_ids("few")["twins_lines"]
    assert list(dataset.pictures_of(ids)) == list(whole.pictures_of(ids))
    succeeds("verify", dataset.location, "--jobs", 1)


def test_a_shipped_subset_never_passes_for_the_whole_build(whole):
    dataset = default("few")
    assert dataset.count("twins_lines") < dataset.full_count("twins_lines") == whole.count("twins_lines")
    assert whole.full_count("twins_lines") == whole.count("twins_lines")
    dataset.require("twins_lines", "few")
    whole.require("twins_lines")
    with pytest.raises(VGCureError, match="only a subset of twins; run `vgcure build twins`"):
        dataset.require("twins_lines")
    shown = succeeds("show", dataset.location)
    assert "only a subset" in shown and "vgcure_few" in shown and "twins_all" not in shown
    assert "only a subset" in Path(dataset.location, "README.md").read_text()
    assert "only a subset" not in Path(whole.location, "README.md").read_text()


def test_pictures_that_come_out_otherwise_get_a_fingerprint_of_their_own(whole, monkeypatch):
    monkeypatch.setattr(shipped, "paint", lambda geometry, paint=shipped.paint: paint(replace(geometry, style="dark")))
    ours, theirs = default("few").suites["twins"], whole.suites["twins"]
    assert ours.fingerprint != theirs.fingerprint and ours.questions_id == theirs.questions_id


def test_default_builds_are_made_once_and_added_to(tiny_suites, capsys):
    assert default("twins_lines").suites == build(suites="twins", graphs=None).suites
    capsys.readouterr()
    assert default("few", OF_MCDGRAPH).suites.keys() == {"twins", "mcdgraph"}
    assert "Twins" not in capsys.readouterr().err
    default(OF_MCDGRAPH)
    assert not capsys.readouterr().err


def test_a_subset_becomes_whole_in_its_folder_and_can_still_be_read_as_it_was(whole):
    first = default("few")
    rows = list(first.rows("twins_lines"))
    later = default("twins_lines", OF_MCDGRAPH)
    assert later.address == first.address and later.suites["twins"] == whole.suites["twins"]
    assert later.suites["twins"].fingerprint == first.suites["twins"].fingerprint
    assert list(first.rows("twins_lines")) == rows and len(rows) < later.count("twins_lines")
    assert default("few").suites == later.suites


@pytest.mark.parametrize("damage", [None, lambda data: data[:99], lambda data: data[::-1]], ids=["lost", "cut", "over"])
@pytest.mark.parametrize("pattern", ["README.md", "data/few/*.parquet"])
def test_a_damaged_cache_is_made_again(whole, pattern, damage):
    folder = Path(default("few").location)
    before, path = contents(folder), next(folder.glob(pattern))
    path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    assert contents(default("few").location) == before


def test_a_damaged_suite_that_was_whole_is_whole_again(whole):
    folder = Path(default("twins_lines").location)
    before = contents(folder)
    next(folder.glob("data/few/*")).write_bytes(b"")
    assert contents(default("few").location) == before


def test_only_the_folder_that_nobody_named_is_passed_over(whole, monkeypatch, capsys):
    few, nearby = Wanted.named(["few"]), build(suites="mcdgraph")
    assert find_dataset(None, Wanted.named([OF_MCDGRAPH])) == nearby
    assert find_dataset(nearby.location, few) == nearby
    assert not Path("cache").exists()
    assert find_dataset(None, few) == default("few") != nearby
    assert f"{nearby.location} lacks rows of few" in capsys.readouterr().err
    monkeypatch.setenv("VGCURE_DATASET", nearby.location)
    assert find_dataset(None, few) == nearby and find_dataset(whole.location, few) == whole
    assert "has no twins suite" in refusal("show", "--config", "twins_lines")


def test_bare_replies_build_no_more_than_their_ids_need(whole):
    few, every = right_replies(whole, "few"), right_replies(whole, "twins_lines")
    vgcure_dataset.results({"few": few})
    Path("cache").rename("first cache")
    assert Dataset.open(next(Path("first cache").rglob("README.md")).parent).suites["twins"].full_counts
    runs = {"few": few, "every": every}
    assert vgcure_dataset.results(runs).rows.equals(vgcure_dataset.results(runs, whole.location).rows)


def test_rows_are_loaded_and_shown_with_nothing_built(whole):
    with pytest.raises(VGCureError, match=r"did you mean twins_lines\?"):
        vgcure_dataset.load("twins_line")
    assert "run `vgcure build`" in refusal("show", "--config", "twins_lines", "--train")
    assert not Path("cache").exists()
    assert "Saved 1 row" in succeeds("show", "--id", next(whole.rows("few"))["id"])
    assert vgcure_dataset.load("twins_lines", split="test")["id"] == list(right_replies(whole, "twins_lines"))


def test_mini_needs_no_sources_and_credits_them(monkeypatch):
    monkeypatch.setenv("VGCURE_SOURCES", "nowhere")
    dataset = default("mini")
    assert dataset.count("mini") == 2036 and dataset.full_count("NR_fc") == 12_502
    card = Path(dataset.location, "README.md").read_text()
    assert "license: other" in card and "OpenFlights" in card
    assert set(dataset.suites["vgcure"].sources) <= {entry.source for entry in sources.registry()}


def test_mini_ships_no_name_from_its_sources():
    for row in Share.read(registry.suites()["vgcure"].subsets[0].shipped).rows:
        graph = json.loads(row["graph"])
        assert all(re.fullmatch(r"[ER]\d+", name) for names in (graph["nodes"], *graph["edges"]) for name in names)


@pytest.mark.slow
def test_mini_has_the_graphs_and_questions_of_a_fresh_build():
    """Claims about counts are left out, as their false counts depend on the size of the build."""
    outside_data("VGCURE_SOURCES")
    fresh, ours = build(structures=None), list(default("mini").rows("mini"))
    wanted = {row["id"]: row for row in fresh.rows("mini") if row["format"] == "qa"}
    found = [row for row in ours if row["id"] in wanted]
    assert [row | {"image": None} for row in found] == [row | {"image": None} for row in wanted.values()]
    assert pixel_digest(found) == pixel_digest(wanted.values())


@pytest.mark.slow
def test_the_default_ladder_is_painted_from_what_ships_and_equals_a_drawn_one(ladder, monkeypatch):
    monkeypatch.setattr(ladder_pictures, "tangled", lambda *arguments: pytest.fail("a picture was drawn anew"))
    painted, drawn = build(suites="ladder", graphs=None, rungs="1-2"), Dataset.open(ladder)
    for config in ("ladder_neighbors", "ladder_path", "ladder_edges"):
        wanted = [row for row in drawn.rows(config) if row["structure"] in ("rung_1", "rung_2")]
        assert wanted and list(painted.rows(config))[: len(wanted)] == wanted
    for other in ({"seed": 1}, {"split": "train"}, {"graphs": 1}):
        with pytest.raises(pytest.fail.Exception):
            build("other", "ladder", **{"graphs": None, "rungs": 1} | other)


@pytest.mark.slow
def test_a_run_of_lmms_eval_takes_all_its_tasks_from_one_dataset():
    build()  # which has the first task, and not the second
    command = ("--model", "vgcure_baseline", "--limit", 2, "--log_samples", "--output_path", "run")
    done = warm_python("-m", "quick_lmms_eval", *command, "--tasks", "vgcure_mini_en_qa,vgcure_quick_ladder_neighbors")
    logs = [json.loads(path.read_text().splitlines()[0]) for path in Path("run").rglob("*.jsonl")]
    assert [log["vgcure"]["dataset"] for log in logs] == [default("mini").address] * 2, done.stderr


def test_an_upgrade_of_a_library_or_of_a_suite_gets_a_new_folder(tiny_suites, monkeypatch):
    suite = registry.suites()["twins"]
    Path("suite").mkdir()
    monkeypatch.setitem(registry.suites(), "twins", replace(suite, wording=Path("suite/wording.yaml").resolve()))
    Path("suite/wording.yaml").write_bytes(suite.wording.read_bytes())
    folders = {default(OF_MCDGRAPH).location}
    Path("suite/pictures.py").write_text("PAIRS = 2")
    folders.add(default(OF_MCDGRAPH).location)
    monkeypatch.setattr(cached, "package_versions", lambda: {"pillow": "99"})
    folders.add(default(OF_MCDGRAPH).location)
    assert len(folders) == 3 and all(map(Dataset.open, folders))


def test_a_cache_that_cannot_be_written_gets_a_remedy():
    Path("cache").write_text("a file")
    with pytest.raises(VGCureError, match="set XDG_CACHE_HOME"):
        default("twins_lines")


@pytest.mark.slow
def test_quick_survives_a_kill_is_made_once_by_two_processes_and_equals_fresh_builds(ladder):
    def start():
        return subprocess.Popen([sys.executable, "-c", MAKE_QUICK], stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    with start() as killed:
        assert any(line.startswith(b"Painting") for line in killed.stderr)
        killed.kill()
    processes = [start(), start()]
    messages = [process.communicate()[1] for process in processes]
    assert [process.returncode for process in processes] == [0, 0], messages
    assert sorted(b"Painting" in message for message in messages) == [False, True]

    dataset = default("quick")
    assert dataset.count("quick") == 500
    for name, fresh in {"ladder": Dataset.open(ladder), "twins": build(suites="twins", graphs=7)}.items():
        wanted = list(fresh.rows("quick"))
        found = list(dataset.of_suite(name).rows("quick"))[: len(wanted)]
        assert [row | {"image": None} for row in found] == [row | {"image": None} for row in wanted]
        assert pixel_digest(found) == pixel_digest(wanted)
        suite = registry.suites()[name]
        revisions = {task.config: task.revision for task in suite.tasks}
        assert dataset.suites[name].recipe.items() >= Recipe(suite.options(), registry.wording()).record().items()
        assert {config: dataset.suites[name].revision(config) for config in revisions} == revisions
    assert dataset.full_count("ladder_path") == dataset.count("ladder_neighbors")
    assert "only a subset of ladder" in refusal("show", dataset.location, "--config", "ladder_path")
