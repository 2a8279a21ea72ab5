import fcntl
import json
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pytest
import torch
from conftest import built_once
from helpers import cli, question_rows, refusal, succeeds, two_ranks
from matplotlib.figure import Figure
from PIL import Image
from safetensors.torch import load_file, save_file
from tiny_models import saved
from trl import SFTTrainer

from vgcure_dataset.core.reply import Reply
from vgcure_dataset.core.support.errors import VGCureError
from vgcure_dataset.evaluation.local.generation import Generator
from vgcure_dataset.evaluation.local.model import LocalModel
from vgcure_dataset.evaluation.saved_replies import LOCK
from vgcure_dataset.training.cpu import PackedCpuTrainer
from vgcure_dataset.training.presets import PRESETS

OPTIONS = ("--preset", "cpu", "--samples", 16, "--held-out", 4, "--global-batch-size", 4, "--learning-rate", 0.01)


@pytest.fixture(autouse=True)
def _dataset(small, monkeypatch):
    monkeypatch.setenv("VGCURE_DATASET", str(small))


def record(folder="adapter"):
    return json.loads(Path(folder, "vgcure_training.json").read_text())


def logits(model, adapter=None):
    generator = LocalModel(model, adapter=adapter, device="cpu", batch_size=1).generator
    return generator.model(**generator.inputs(["Hello"], [Image.new("RGB", (90, 60), "red")])).logits


@pytest.mark.parametrize("architecture", ["qwen2_vl", "internvl"])
def test_training_lowers_the_loss_of_answers_only_and_saves_usable_weights(architecture, small, monkeypatch):
    taught, real = [], PackedCpuTrainer.compute_loss

    def spy(self, model, inputs, *arguments, **options):
        taught.append(self.processing_class.decode(inputs["labels"][inputs["labels"] >= 0], skip_special_tokens=True))
        return real(self, model, inputs, *arguments, **options)

    monkeypatch.setattr(PackedCpuTrainer, "compute_loss", spy)
    succeeds("train", "--model", saved(architecture, "model"), *OPTIONS, "--merge")
    assert taught and set(taught) <= {row["answer"] for row in question_rows(small, "train")}
    assert (record()["gradient_accumulation"], record()["steps"]) == (4, 4)
    assert record()["held_out_loss_after"] < record()["held_out_loss_before"]
    torch.testing.assert_close(logits("model", "adapter"), logits("adapter/merged"), atol=1e-3, rtol=0)
    assert not torch.allclose(logits("model", "adapter"), logits("model"), atol=0.01)

    weights = "adapter/adapter_model.safetensors"
    save_file({key.replace(".language_model", ""): value for key, value in load_file(weights).items()}, weights)
    with pytest.raises(VGCureError, match="older transformers"):
        logits("model", "adapter")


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
    assert "is not finished" in refusal("eval", "adapter", "--tasks", "vgcure_en_qa")
    with Path("adapter", LOCK).open("w") as lock:  # as another process would hold it
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "Another command is using" in refusal(*command)
    succeeds(*command, "--model", "./model/")
    assert record()["resumed_from"] == "checkpoint-2"
    torch.testing.assert_close(*(load_file(f"{out}/adapter_model.safetensors") for out in ("whole", "adapter")))
    succeeds(*command, "--merge")
    torch.testing.assert_close(logits("model", "whole"), logits("adapter/merged"), atol=1e-3, rtol=0)

    with chdir("whole"):
        saved("qwen2_vl", "model", seed=1)
        assert (
            LocalModel("../adapter").options["weights"]
            == LocalModel("../model", adapter="../adapter").options["weights"]
        )
    Path("model").rename("moved")
    LocalModel("moved", adapter="adapter")
    for replace_it in (lambda: None, lambda: Path("whole/model").rename("model")):
        replace_it()
        with pytest.raises(VGCureError, match="not known to be the model that adapter was trained on"):
            LocalModel("adapter")
    assert "another base_model" in refusal(*command)


@pytest.fixture
def _tasks(tmp_path_factory, monkeypatch):
    """A dataset whose pictures have several rows."""
    sizes = {"train": 4, "validation": 1}
    builds = [{"suites": "ladder", "rungs": 1, "split": split, "graphs": size} for split, size in sizes.items()]
    monkeypatch.setenv("VGCURE_DATASET", str(built_once(tmp_path_factory, "tasks", *builds)))


@pytest.mark.usefixtures("_tasks")
def test_every_part_is_tuned_and_saved_and_the_validation_curve_survives_an_interruption(monkeypatch):
    command = ("train", "--model", saved("idefics3", "model"), *OPTIONS, "--save-steps", 2, "--validation-steps", 3)
    command += ("--tune", "vision,language,connector", "--curriculum", "--weight", "ladder_edges=0", "--merge")
    command += ("--processor-option", "do_image_splitting=True")
    succeeds(*command, "--out", "whole")
    real = SFTTrainer.training_step

    def step(self, *arguments, **options):
        if self.state.global_step == 3:
            raise OSError("the power went")
        return real(self, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(SFTTrainer, "training_step", step)
        cli(*command)
    succeeds(*command)
    assert record()["packed"] and record()["resumed_from"] == "checkpoint-2"
    weights = load_file("adapter/adapter_model.safetensors")
    torch.testing.assert_close(weights, load_file("whole/adapter_model.safetensors"))
    for part in ("vision_model", "connector", "text_model"):
        assert any(part in name and "lora_B" in name and value.any() for name, value in weights.items())
    torch.testing.assert_close(logits("model", "adapter"), logits("adapter/merged"), atol=1e-3, rtol=0)
    assert Path("adapter/validation.csv").read_text() == Path("whole/validation.csv").read_text()
    assert sorted(set(pd.read_csv("adapter/validation.csv")["step"])) == [0, 3, 4]
    assert Image.open("adapter/validation.png").width > 400


@pytest.mark.usefixtures("_tasks")
def test_validation_gives_the_benchmarks_scores_and_an_architecture_that_cannot_pack_says_so(monkeypatch):
    golds = {row["prompt"]: row["answer"] for row in question_rows(None, "validation")}
    golds[next(iter(golds))] = "[E100]"
    monkeypatch.setattr(Generator, "shared", lambda self, prompts, pictures: [Reply(golds[p.text]) for p in prompts])
    drawn, save = [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda self, *to, **how: drawn.append(self) or save(self, *to, **how))
    done = cli("train", "--model", saved("gemma3", "model"), *OPTIONS, "--samples", 4)
    assert "Training on separate rows" in done.err and not record()["packed"]
    values = pd.read_csv("adapter/validation.csv").groupby("config")["value"].first()
    assert values.to_dict() == {"ladder_neighbors": 0.75, "ladder_path": 1, "ladder_edges": 1}
    lines = {line.get_label(): line.get_xydata().tolist() for line in drawn[-1].axes[0].lines}
    assert lines["ladder_neighbors"] == [[0, 75], [1, 75]]


def test_a_run_of_an_earlier_release_is_merged_if_it_was_finished():
    command = ("train", "--model", saved("internvl", "model"), *OPTIONS, "--samples", 4)
    succeeds(*command)
    later = ("pack", "tune", "curriculum", "weights", "base_model")
    earlier = {name: value for name, value in record().items() if name not in later} | {"model": "model"}
    Path("adapter/vgcure_training.json").write_text(json.dumps(earlier | {"batch_size": 1}))
    assert LocalModel("adapter").options["adapter"] == "adapter"
    with chdir(Path(saved("internvl", "other/model")).parent), pytest.raises(VGCureError, match="not known to be"):
        LocalModel("../adapter")
    succeeds(*command, "--merge")
    del earlier["steps"]
    Path("adapter/vgcure_training.json").write_text(json.dumps(earlier))
    assert "unfinished run of an earlier release" in refusal(*command)


@pytest.mark.usefixtures("_tasks")
def test_two_ranks_share_the_global_batch():
    command = ("-m", "vgcure_dataset", "train", "--model", saved("internvl", "model"), *OPTIONS)
    done = two_ranks(*command)
    assert done.returncode == 0, done.stderr
    assert (record()["gradient_accumulation"], record()["steps"]) == (1, 4)
    succeeds(*command[2:], "--out", "alone")
    assert record()["held_out_loss_after"] == pytest.approx(record("alone")["held_out_loss_after"], rel=1e-3)
    assert Path("adapter/validation.csv").read_text() == Path("alone/validation.csv").read_text()
    assert record()["held_out_loss_after"] < record()["held_out_loss_before"]


def test_bad_training_options():
    assert PRESETS["qwen2-vl"].accumulation(8) == 8
    assert "not a multiple" in refusal("train", "--model", saved("internvl", "model"), *OPTIONS, "--batch-size", 3)
    assert "not a training run" in refusal("train", "--model", "model", *OPTIONS, "--out", "model")
    assert "Unknown preset" in refusal("train", "--model", "model", "--preset", "tpu")
    assert "Unknown part 'eyes'" in refusal("train", "--model", "model", "--tune", "language,eyes")
    assert "no training rows here" in refusal("train", "--model", "model", "--weight", "twins=2")
    assert "a number from 0" in refusal("train", "--model", "model", "--weight", "mcdgraph=much")


def test_several_gpus_without_a_launcher_stop_before_the_model_is_loaded(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 4)
    assert "accelerate launch --num_processes 4" in refusal("train", "--model", "no such model")
