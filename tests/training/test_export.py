import json
import runpy
from pathlib import Path

import datasets
import pytest
from helpers import build, question_rows, read_lines, refusal, succeeds
from PIL import Image
from tiny_models import tiny
from trl import SFTConfig, SFTTrainer

from vgcure_dataset import PackingCollator


@pytest.fixture
def rows():
    """The training rows of ./vgcure, by id."""
    for split in ("train", "validation"):
        build(structures="er", split=split)
    return {row["id"]: row for row in question_rows("vgcure", "train")}


def exported(form):
    succeeds("export", "--format", form, "--out", form)
    files = {split: f"{form}/{split}.parquet" for split in ("train", "validation")}
    return datasets.load_dataset("parquet", data_files=files)["train"], runpy.run_path(f"{form}/reward.py")


def test_trl_trains_on_its_export_with_the_packing_collator(rows):
    train, rewards = exported("trl")
    assert sorted(train["id"]) == sorted(rows) and train[0]["images"][0].mode == "RGB"
    assert list(train["difficulty"]) == [rows[name]["num_edges"] for name in train["id"]]
    columns = train.remove_columns("images")[:]
    assert set(rewards["reward"](columns["completion"], **columns)) == {1}
    model, processor = tiny("qwen2_vl")
    options = {"max_steps": 1, "use_cpu": True, "bf16": False, "report_to": "none", "save_strategy": "no"}
    arguments = SFTConfig("out", train_sampling_strategy="sequential", max_length=None, **options)
    losses = [
        SFTTrainer(tiny("qwen2_vl")[0], arguments, collator, train, processing_class=processor).train().training_loss
        for collator in (PackingCollator(model, processor), None)
    ]
    assert losses[0] == pytest.approx(losses[1], rel=1e-4)


def test_verls_export_and_reward(rows):
    train, module = exported("verl")
    for row in train:
        facts, gold = row["extra_info"], row["reward_model"]["ground_truth"]
        own = rows[facts["id"]]
        assert row["prompt"] == [{"role": "user", "content": "<image>" + own["prompt"]}]
        assert row["images"] == [{"bytes": own["image"]["bytes"]}]
        assert (facts["task"], facts["difficulty"]) == (own["task"], own["num_edges"])
        given = {"data_source": row["data_source"], "ground_truth": gold, "extra_info": facts}
        assert [module["compute_score"](solution_str=reply, **given) for reply in (gold, "Hm.")] == [1, 0]


def test_easyr1s_export_and_reward(rows):
    train, module = exported("easyr1")
    for row in train:
        own = rows[row["id"]]
        assert (row["problem"], row["task"], len(row["images"])) == ("<image>" + own["prompt"], own["task"], 1)
        replies = [{"response": reply, "ground_truth": row["answer"]} for reply in (own["answer"], "Hm.")]
        assert module["compute_score"](replies) == [{"overall": 1}, {"overall": 0}]


def test_the_exports_with_picture_files(small, monkeypatch):
    monkeypatch.setenv("VGCURE_DATASET", str(small))
    answers = sorted(row["answer"] for row in question_rows(small, "train"))
    succeeds("export", "--format", "llamafactory", "--out", "a")
    records = json.loads(
        Path("a", json.loads(Path("a/dataset_info.json").read_text())["mcdgraph"]["file_name"]).read_text()
    )
    assert sorted(record["conversations"][1]["value"] for record in records) == answers
    assert all(
        r["conversations"][0]["value"].count("<image>") == 1 and Path("a", *r["images"]).is_file() for r in records
    )
    succeeds("export", "--format", "internvl", "--out", "b")
    meta = json.loads(Path("b/meta.json").read_text())["mcdgraph"]
    lines = read_lines(meta["annotation"])
    assert len(lines) == meta["length"] == len(answers)
    assert all(Image.open(Path(meta["root"], line["image"])).size == (line["width"], line["height"]) for line in lines)
    assert "not empty" in refusal("export", "--format", "internvl", "--out", "a")
