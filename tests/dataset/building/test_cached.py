"""Datasets that are made on first use: the shipped subset, and default builds."""

import json
import lzma
import runpy
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import ROOT, build, contents, pixel_digest, refusal, succeeds

from vgcure_dataset import Recipe, Subset, VGCureError
from vgcure_dataset.core import registry
from vgcure_dataset.dataset.building import cached, shipped
from vgcure_dataset.dataset.building.cached import cached_dataset
from vgcure_dataset.dataset.store.dataset import Dataset

MAKE_QUICK = "from vgcure_dataset.dataset.building.cached import *; print(cached_dataset([], 'quick').count('quick'))"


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
    dataset = build(suites="twins", graphs=None)
    script = runpy.run_path(str(ROOT / "build_scripts" / "write_shipped.py"))
    share = script["share_of"](dataset, registry.suites()["twins"], "few")
    Path("few.json.xz").write_bytes(lzma.compress(json.dumps(share._asdict()).encode()))
    return dataset


@pytest.mark.slow
def test_a_shipped_subset_has_the_rows_and_the_identity_of_its_build(whole):
    dataset = cached_dataset(["twins"], "few")
    assert list(dataset.rows("few")) == list(whole.rows("few"))
    ours, theirs = dataset.record("twins_lines"), whole.record("twins_lines")
    assert (ours.fingerprint, ours.questions_id) == (theirs.fingerprint, theirs.questions_id)
    ids = dataset.subset_ids("few")["twins_lines"]
    assert list(dataset.pictures_of(ids)) == list(whole.pictures_of(ids))
    succeeds("verify", dataset.location, "--jobs", 1)


def test_a_shipped_subset_never_passes_for_the_whole_build(whole):
    dataset = cached_dataset(["twins"], "few")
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
    ours, theirs = cached_dataset(["twins"], "few").suites["twins"], whole.suites["twins"]
    assert ours.fingerprint != theirs.fingerprint and ours.questions_id == theirs.questions_id


def test_default_builds_are_made_once_and_added_to(tiny_suites, capsys):
    assert cached_dataset(["twins"]).suites == build(suites="twins", graphs=None).suites
    capsys.readouterr()
    assert cached_dataset(["twins", "mcdgraph"], "few").suites.keys() == {"twins", "mcdgraph"}
    assert "Twins" not in capsys.readouterr().err
    cached_dataset(["mcdgraph"])
    assert not capsys.readouterr().err


@pytest.mark.parametrize("lost", ["README.md", "data/few/*.parquet"])
def test_a_cache_that_has_lost_a_file_is_made_again(whole, lost):
    folder = Path(cached_dataset(["twins"], "few").location)
    before = contents(folder)
    next(folder.glob(lost)).unlink()
    assert contents(cached_dataset(["twins"], "few").location) == before


def test_an_upgrade_of_a_library_or_of_a_suite_gets_a_new_folder(tiny_suites, monkeypatch):
    suite = registry.suites()["twins"]
    Path("suite").mkdir()
    monkeypatch.setitem(registry.suites(), "twins", replace(suite, wording=Path("suite/wording.yaml").resolve()))
    Path("suite/wording.yaml").write_bytes(suite.wording.read_bytes())
    folders = {cached_dataset(["mcdgraph"]).location}
    Path("suite/pictures.py").write_text("PAIRS = 2")
    folders.add(cached_dataset(["mcdgraph"]).location)
    monkeypatch.setattr(cached, "package_versions", lambda: {"pillow": "99"})
    folders.add(cached_dataset(["mcdgraph"]).location)
    assert len(folders) == 3 and all(map(Dataset.open, folders))


def test_a_cache_that_cannot_be_written_gets_a_remedy():
    Path("cache").write_text("a file")
    with pytest.raises(VGCureError, match="set XDG_CACHE_HOME"):
        cached_dataset(["twins"])


@pytest.mark.slow
def test_quick_survives_a_kill_is_made_once_by_two_processes_and_equals_fresh_builds(ladder):
    def start():
        return subprocess.Popen([sys.executable, "-c", MAKE_QUICK], stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    with start() as killed:
        assert any(line.startswith(b"Painting") for line in killed.stderr)
        killed.kill()
    counts, messages = zip(*(process.communicate() for process in [start(), start()]), strict=True)
    assert list(map(int, counts)) == [500, 500], messages
    assert sorted(b"Painting" in message for message in messages) == [False, True]

    dataset = cached_dataset(["ladder", "twins"], "quick")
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
