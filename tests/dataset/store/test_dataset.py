"""Opening and loading a dataset, of this format and of earlier ones."""

import json
import shutil

import datasets
import pytest
from helpers import DATA, build, contents, question_rows, refusal, succeeds
from PIL import Image

import vgcure_dataset
from vgcure_dataset.dataset.store.dataset import Dataset


@pytest.mark.slow
def test_plain_datasets_loads_streams_and_sees_a_rebuild():
    build()
    rows = datasets.load_dataset("vgcure", "NR_fc")["test"]
    streamed = next(iter(datasets.load_dataset("vgcure", "NR_fc", streaming=True)["test"]))
    assert isinstance(rows[0]["image"], Image.Image)
    assert (streamed["id"], streamed["image"].size) == (rows[0]["id"], rows[0]["image"].size)
    build(seed=1)
    assert not set(datasets.load_dataset("vgcure", "NR_fc")["test"]["id"]) & set(rows["id"])


def test_load_honours_the_variable_and_configs_concatenate(small, monkeypatch):
    monkeypatch.setenv("VGCURE_DATASET", str(small))
    parts = [vgcure_dataset.load("EN_qa", split="test"), vgcure_dataset.load("mcdgraph_contrastive", split="train")]
    assert len(datasets.concatenate_datasets(parts)) == 48


def test_a_newer_format_is_refused_untouched(scratch_copy):
    card = scratch_copy / "README.md"
    card.write_text(card.read_text().replace("format_version: 3", "format_version: 4"))
    before = contents("vgcure")
    assert "upgrade" in refusal("build", "--structures", "er", "--graphs", 1)
    assert contents("vgcure") == before


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_folder_and_a_log_of_each_format_version_open_whole(version):
    shutil.unpack_archive(DATA / f"format_{version}.tar.xz")
    succeeds("verify", "--jobs", 1)
    scores = json.loads(succeeds("score", "run", "--json"))
    assert {name: entry["primary"] for name, entry in scores["configs"].items()} == dict.fromkeys(scores["configs"], 1)
    assert scores["counts"]["scored"] == len(question_rows("vgcure"))
    assert len(vgcure_dataset.load("NR_fc", split="test")) == Dataset.open().count("NR_fc")
    if version >= 3:
        scores = json.loads(succeeds("score", "inspect", "--json"))
        assert (scores["zoom"], [(one["n"], one["primary"]) for one in scores["configs"].values()]) == (1, [(2, 1)] * 2)


def test_our_own_log_of_local_weights_opens_without_its_dataset():
    """The first lines of one that 2.0.0 wrote. It is never made again."""
    rows = vgcure_dataset.results(DATA / "log_2.0.0").rows
    assert len(rows) == 4 and rows["reply"][0].startswith("R, S, T") and rows["score"][0] == 0


@pytest.mark.slow
def test_a_folder_from_before_mini_gets_a_remedy_that_keeps_its_runs():
    shutil.unpack_archive(DATA / "format_1.tar.xz")
    with pytest.raises(vgcure_dataset.VGCureError, match="run `vgcure build vgcure` with the same options"):
        vgcure_dataset.load("mini", "vgcure")
    recipe, ids = Dataset.open().suites["vgcure"].recipe, {row["id"] for row in question_rows("vgcure")}
    build(structures=recipe["structures"], graphs=recipe["graphs"], seed=recipe["seed"], nodes=recipe["nodes"])
    assert {row["id"] for row in vgcure_dataset.load("mini", split="test")} <= ids
    assert json.loads(succeeds("score", "run", "--json"))["counts"]["missing"] == 0


def test_a_card_that_was_saved_on_windows_opens_alike(small, scratch_copy):
    card = scratch_copy / "README.md"
    card.write_text(card.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert Dataset.open(scratch_copy).header == Dataset.open(small).header
