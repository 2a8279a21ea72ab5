import io
import json
import re
import runpy
import shlex
from pathlib import Path

import datasets
import pytest
from helpers import build, python, question_rows, read_lines, refusal, succeeds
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


def settings(folder):
    """The words NAME=VALUE of the command in an export's README."""
    command = re.search(r"```sh(.*?)```", Path(folder, "README.md").read_text(), re.DOTALL)[1]
    return dict(word.split("=", 1) for word in shlex.split(command) if "=" in word)


def pixels(png):
    return Image.open(io.BytesIO(png)).convert("RGB").tobytes()


def exported(form, *options):
    succeeds("export", "--format", form, "--out", form, *options)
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


def test_the_script_beside_trls_export_runs_with_a_batch_of_one_picture(small, monkeypatch):
    succeeds("export", "--format", "trl", "--out", "a 'b'", "--dataset", small)
    script = re.search(r"```python(.*?)```", Path("a 'b'/README.md").read_text(), re.DOTALL)[1]
    on_a_cpu = "max_length=None, max_steps=1, use_cpu=True, bf16=False, report_to='none', save_strategy='no'"
    names = dict(zip(("model", "processor"), tiny("qwen2_vl"), strict=True))
    exec(script.replace("max_length=None", on_a_cpu).replace("steps=64", "steps=2"), names)
    assert names["settings"].per_device_train_batch_size == 1 == names["trainer"].state.global_step


def test_verls_export_and_reward(rows):
    train, module = exported("verl")
    for row in train:
        facts, gold = row["extra_info"], row["reward_model"]["ground_truth"]
        own = rows[facts["id"]]
        assert row["prompt"] == [{"role": "user", "content": "<image>" + own["prompt"]}]
        assert (facts["task"], facts["difficulty"]) == (own["task"], own["num_edges"])
        given = {"data_source": row["data_source"], "ground_truth": gold, "extra_info": facts}
        assert [module["compute_score"](solution_str=reply, **given) for reply in (gold, "Hm.")] == [1, 0]
    (picture,) = row["images"]
    assert Image.open(io.BytesIO(picture["bytes"])).mode == "RGB"
    assert pixels(picture["bytes"]) == pixels(own["image"]["bytes"])
    given = settings("verl")
    assert given["reward.custom_reward_function.path"] == str(Path("verl/reward.py").resolve())
    assert given["data.val_files"] == str(Path("verl/validation.parquet").resolve())
    width, height = Image.open(io.BytesIO(picture["bytes"])).size
    assert int(given["data.max_prompt_length"]) > width * height / 28**2 + len(own["prompt"].split())


def test_easyr1s_reward_runs_where_we_are_not_installed(rows):
    train, _ = exported("easyr1")
    replies = []
    for row in train:
        own = rows[row["id"]]
        assert (row["problem"], row["task"], len(row["images"])) == ("<image>" + own["prompt"], own["task"], 1)
        replies += [{"response": reply, "ground_truth": row["answer"]} for reply in (own["answer"], "Hm.")]
    Path("replies.json").write_text(json.dumps(replies))
    script = "exec(open('easyr1/reward.py').read()); print(compute_score(json.load(open('replies.json'))))"
    without_packages = python("-I", "-S", "-c", script)
    assert without_packages.stdout.strip() == str([{"overall": 1.0}, {"overall": 0.0}] * len(train))
    assert Path(settings("easyr1")["data.val_files"]).is_file()


def test_an_export_asks_for_reasoning_if_told_to(rows, monkeypatch):
    train, rewards = exported("trl", "--prompt", "reason")
    columns = train.remove_columns("images")[:]
    for name, prompt in zip(columns["id"], columns["prompt"], strict=True):
        assert "Answer:" in prompt[0]["content"].removeprefix(rows[name]["prompt"] + "\n")
    assert set(rewards["strict_reward"](columns["completion"], **columns)) == {1}
    monkeypatch.setenv("VGCURE_INPUT", "text")
    assert "VGCURE_INPUT is text" in refusal("export", "--format", "trl")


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
    assert {Image.open(path).mode for path in Path("a/images").iterdir()} == {"RGB"}
    succeeds("export", "--format", "internvl", "--out", "b")
    meta = json.loads(Path("b/meta.json").read_text())["mcdgraph"]
    lines = read_lines(meta["annotation"])
    assert len(lines) == meta["length"] == len(answers)
    assert all(Image.open(Path(meta["root"], line["image"])).size == (line["width"], line["height"]) for line in lines)
    assert "not empty" in refusal("export", "--format", "internvl", "--out", "a")
