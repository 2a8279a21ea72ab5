import json
from pathlib import Path

import pytest
import torch
from helpers import cli, question_rows, read_lines, refusal, succeeds, two_ranks
from PIL import Image
from safetensors.torch import load_file
from tiny_models import saved
from trl import SFTTrainer

from lmms_eval_tasks.models import loading
from lmms_eval_tasks.models.generation import Generator
from vgcure_dataset.training.presets import PRESETS

OPTIONS = ("--preset", "cpu", "--samples", 16, "--held-out", 4, "--global-batch-size", 4, "--learning-rate", 0.01)


@pytest.fixture(autouse=True)
def _dataset(small, monkeypatch):
    monkeypatch.setenv("VGCURE_DATASET", str(small))


def record(folder="adapter"):
    return json.loads(Path(folder, "vgcure_training.json").read_text())


def logits(model, adapter=None):
    generator = Generator(*loading.load(model, adapter, "float32", torch.device("cpu"), {}), 1)
    return generator.model(**generator.inputs(["Hello"], [Image.new("RGB", (90, 60), "red")])).logits


@pytest.mark.parametrize("architecture", ["qwen2_vl", "internvl"])
def test_training_lowers_the_loss_of_answers_only_and_saves_usable_weights(architecture, small, monkeypatch):
    taught, real = [], SFTTrainer.compute_loss

    def spy(self, model, inputs, *arguments, **options):
        taught.append(self.processing_class.decode(inputs["labels"][inputs["labels"] >= 0], skip_special_tokens=True))
        return real(self, model, inputs, *arguments, **options)

    monkeypatch.setattr(SFTTrainer, "compute_loss", spy)
    succeeds("train", "--model", saved(architecture, "model"), *OPTIONS, "--merge")
    assert taught and set(taught) <= {row["answer"] for row in question_rows(small, "train")}
    assert (record()["gradient_accumulation"], record()["steps"]) == (4, 4)
    assert record()["held_out_loss_after"] < record()["held_out_loss_before"]
    torch.testing.assert_close(logits("model", "adapter"), logits("adapter/merged"), atol=1e-3, rtol=0)
    assert not torch.allclose(logits("model", "adapter"), logits("model"), atol=0.01)


def test_an_interrupted_run_resumes_to_the_same_weights(monkeypatch):
    command = ("train", "--model", saved("qwen2_vl", "model"), *OPTIONS, "--save-steps", 2)
    succeeds(*command, "--out", "whole")
    real = SFTTrainer.training_step

    def step(self, *arguments, **options):
        if self.state.global_step == 3:
            raise OSError("the power went")
        return real(self, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(SFTTrainer, "training_step", step)
        assert "the power went" in cli(*command).err
    assert "another lora_rank" in refusal(*command, "--lora-rank", 2)
    succeeds(*command)
    assert record()["resumed_from"] == "checkpoint-2"
    torch.testing.assert_close(*(load_file(f"{out}/adapter_model.safetensors") for out in ("whole", "adapter")))
    succeeds(*command, "--merge")
    torch.testing.assert_close(logits("model", "whole"), logits("adapter/merged"), atol=1e-3, rtol=0)


def test_two_ranks_share_the_global_batch():
    command = ("-m", "vgcure_dataset", "train", "--model", saved("internvl", "model"), *OPTIONS)
    done = two_ranks(*command)
    assert done.returncode == 0, done.stderr
    assert (record()["gradient_accumulation"], record()["steps"]) == (2, 4)
    assert record()["held_out_loss_after"] < record()["held_out_loss_before"]


def test_bad_training_options():
    assert PRESETS["qwen2-vl"].accumulation(8) == 8
    assert "not a multiple" in refusal("train", "--model", saved("internvl", "model"), *OPTIONS, "--batch-size", 3)
    assert "not a training run" in refusal("train", "--model", "model", *OPTIONS, "--out", "model")
    assert "Unknown preset" in refusal("train", "--model", "model", "--preset", "tpu")


def test_exports(small):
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


def test_several_gpus_without_a_launcher_stop_before_the_model_is_loaded(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 4)
    assert "accelerate launch --num_processes 4" in refusal("train", "--model", "no such model")
