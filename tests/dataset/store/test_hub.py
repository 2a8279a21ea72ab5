import json
from pathlib import Path

import datasets
import pyarrow.parquet as pq
import pytest
from helpers import build, contents, python, refusal, serving, succeeds
from hub_stand_in import stand_in
from huggingface_hub import DatasetCard

from vgcure_dataset.dataset.store.dataset import Dataset

LOAD = """
import json, datasets, vgcure_dataset
datasets.config.USE_PARQUET_EXPORT = False
rows = vgcure_dataset.load("NR_fc", split="test")
first = next(iter(datasets.load_dataset("me/graphs", "NR_fc", split="test", streaming=True)))
print(json.dumps([list(rows["id"]), first["id"], first["image"].format]))
"""
IDS_AT = """
import json, sys, huggingface_hub, vgcure_dataset
from vgcure_dataset.dataset.store.dataset import Dataset
if not huggingface_hub.is_offline_mode():
    huggingface_hub.snapshot_download("me/graphs", repo_type="dataset")
opened = [Dataset.open(address) for address in sys.argv[1:]]
print(json.dumps([[one.address, list(one.load("NR_fc", split="test")["id"])] for one in opened]))
"""


@pytest.mark.slow
def test_a_hub_id_is_one_commit_and_works_offline(tmp_path):
    files = contents(build().location)
    first = [row["id"] for row in Dataset.open().rows("NR_fc")]
    with serving(stand_in(files, {})) as address:
        hub = {"HF_ENDPOINT": address, "HF_HOME": tmp_path / "home", "HF_HUB_CACHE": tmp_path / "cache"}

        def loaded(*addresses, **more):
            done = python("-c", IDS_AT, *addresses, HF_HUB_DISABLE_XET=1, **hub, **more)
            assert done.returncode == 0, done.stderr
            return json.loads(done.stdout)

        ((pinned, ids),) = loaded("me/graphs")
        assert ids == first
        second = [row["id"] for row in build(seed=1).rows("NR_fc")]
        files.clear()
        files.update(contents("vgcure"))
        online = loaded("me/graphs", pinned)
        assert [ids for _, ids in online] == [second, first]
        assert loaded("me/graphs", pinned, HF_HUB_OFFLINE=1) == online


@pytest.mark.slow
def test_push_push_again_load_and_stream(tmp_path):
    files, settings = {"NOTES.md": b"someone else's"}, {}
    with serving(stand_in(files, settings)) as address:
        hub = {"HF_ENDPOINT": address, "HF_HOME": tmp_path / "home", "HF_HUB_CACHE": tmp_path / "cache"}
        hub |= {"HF_HUB_DISABLE_XET": 1, "HF_UPDATE_DOWNLOAD_COUNTS": 0}

        def push(token, *options):
            return python("-m", "vgcure_dataset", "push", "me/graphs", "--jobs", 1, *options, **hub, HF_TOKEN=token)

        build()
        assert "hf auth login" in push("").stderr
        assert "a token that may write" in push("hf_reader").stderr
        assert push("hf_writer", "--private").returncode == 0
        assert settings == {"private": True}
        ids = [row["id"] for row in build(seed=1).rows("NR_fc")]
        assert "removed 25 stale" in push("hf_writer").stdout
        assert files == contents("vgcure") | {"NOTES.md": b"someone else's"}
        loaded = python("-c", LOAD, **hub, VGCURE_DATASET="me/graphs")
    assert loaded.returncode == 0, loaded.stderr
    assert json.loads(loaded.stdout) == [ids, ids[0], "PNG"]


@pytest.mark.slow
def test_a_dry_run_verifies_and_lists():
    dataset = build()
    assert "Would upload these 26 files" in succeeds("push", "me/graphs", "--dry-run", "--jobs", 1)
    picture = next(Path("vgcure/data").glob("example-*.png"))
    picture.rename("moved.png")
    assert f"{picture.name}, which is missing" in refusal("push", "me/graphs", "--dry-run", "--jobs", 1)
    Path("moved.png").rename(picture)
    dataset.path(dataset.files["EN_qa"][0]).unlink()
    assert "nothing was sent" in refusal("push", "me/graphs", "--dry-run", "--jobs", 1)
    assert "not a repository id" in refusal("push", "a/b/c", "--dry-run")


def test_what_the_viewer_needs_holds_for_every_config(small):
    dataset = Dataset.open(small)
    assert datasets.get_dataset_config_names(str(small)) == list(dataset.files)
    assert DatasetCard.load(Path(small, "README.md")).data.license == "mit"
    for config, (file,) in dataset.files.items():
        first = next(iter(datasets.load_dataset(str(small), config, split=file.split, streaming=True)))
        assert first["image"].mode == "P"
        loaded = datasets.load_dataset(str(small), config, split=file.split)
        assert len(loaded) == pq.read_metadata(dataset.path(file)).num_rows
