"""The endless stream of problems, and training on it."""

import io
import json
import shutil
from itertools import islice
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pandas as pd
import pytest
import torch
from datasets.distributed import split_dataset_by_node
from helpers import cli, refusal, succeeds, two_ranks
from PIL import Image
from safetensors.torch import load_file
from tiny_models import saved, tiny
from torch.utils.data import DataLoader
from trl import SFTConfig, SFTTrainer

from vgcure_dataset import ValidationCallback, VGCureError, problems, strict_reward
from vgcure_dataset.core import Stored, registry
from vgcure_dataset.core.geometry import Geometry
from vgcure_dataset.core.graph import Graph, is_for_training
from vgcure_dataset.evaluation.local.model import LocalModel
from vgcure_dataset.graphs.drawing.legibility import faults
from vgcure_dataset.suites.ladder.checks import picture as traced
from vgcure_dataset.training import validation
from vgcure_dataset.training.curriculum import Curriculum
from vgcure_dataset.training.lora import _settings
from vgcure_dataset.training.stream import Level, Stream
from vgcure_dataset.training.stream_trainer import StreamTrainer, stream_arguments


def first(count, rows):
    return list(islice(rows, count))


def ids(count, rows):
    return [row["id"] for row in first(count, rows)]


def test_a_seed_gives_the_same_problems_and_another_gives_others():
    one, again, other = (first(40, problems("primer", seed=seed, levels=[1, 4])) for seed in (1, 1, 2))
    assert one == again and not {row["graph"] for row in one} & {row["graph"] for row in other}
    assert one[0]["image"].mode == "RGB" and one[0]["completion"][0]["content"] == one[0]["answer"]


@pytest.mark.parametrize("suite", [name for name, one in registry.suites().items() if one.can_train] + ["mcdgraph"])
def test_every_suite_with_a_training_split_gives_right_problems_on_training_graphs(suite):
    options = {"structures": "er"} if suite == "vgcure" else {}
    stream = Stream.of(suite, 0, [1, 2] if registry.suites()[suite].levels else None, **options)
    rows = [row for number in range(2) for level in stream.levels for row in stream.rows(level, level, number)]
    assert len({row["id"] for row in rows}) == len(rows) > 0
    for row in rows:
        assert is_for_training(Graph.from_json(row["graph"]))
        assert registry.tasks()[row["id"].split("-")[0]].check(Stored(row, registry.wording())) is None


def test_a_mix_has_each_task_and_level_and_can_ask_for_reasoning():
    rows = first(30, problems("primer_neighbors,ladder_path", levels=[1, 2], prompt="reason"))
    assert {row["task"] for row in rows} == {"neighbors", "path"}
    assert all("Answer:" in row["prompt"][0]["content"] for row in rows)
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    assert set(strict_reward(columns["completion"], **columns)) == {1}


@pytest.mark.parametrize("tasks", ["primer", "ladder_edges"])
def test_the_first_rows_of_a_stream_have_all_its_levels(tasks):
    assert len({row["variant"] for row in first(24, problems(tasks, levels=[1, 2, 3]))}) == 3


def test_processes_and_workers_share_no_problem():
    seen = []
    for rank in range(2):
        share = split_dataset_by_node(problems("primer", levels=[1]).select_columns("id"), rank, 2)
        seen += ids(32, DataLoader(share, batch_size=None, num_workers=2))
    assert len(set(seen)) == 64


def test_unchecked_pictures_are_legible():
    for row in Stream.of("primer", 0, None).sample(3):
        assert not list(faults(Geometry.from_json(row["geometry"])))
    for row in Stream.of("ladder_edges", 0, [1, 2, 3]).sample(3):
        assert not list(traced(row))


@pytest.mark.parametrize(
    ("tasks", "options", "cause"),
    [
        ("primmer", {}, "did you mean primer"),
        ("vna", {}, "no training split"),
        ("primer", {"levels": [10]}, "from 1 to 9"),
        ("twins", {"levels": [1]}, "Levels are"),
        ([], {}, "no tasks"),
        ("primer", {"prompt": "think"}, "direct, reason"),
    ],
)
def test_a_bad_stream_is_refused_at_once(tasks, options, cause):
    with pytest.raises(VGCureError, match=cause):
        problems(tasks, **options)


def test_the_ladders_own_option_holds_out_its_other_rungs():
    assert {row["variant"] for row in problems("ladder_edges", rungs="1-2").take(4)} == {"rung_1", "rung_2"}


def test_harder_levels_come_in_with_success_and_easy_ones_stay():
    curriculum, rng = Curriculum([Level("primer", number) for number in (1, 2, 3)], [None] * 3), Random(0)
    curriculum.update([(0, 0.1)] * 200, progress=0)
    assert {curriculum.choose(rng) for _ in range(100)} == {0}
    curriculum.update([(0, 1.0)] * 200, progress=0)
    chosen = [curriculum.choose(rng) for _ in range(200)]
    assert 0 == chosen.count(2) < chosen.count(0) < chosen.count(1)


def test_trl_trains_on_the_stream_and_the_callback_logs_our_metrics():
    model, processor = tiny("qwen2_vl")
    options = {"max_steps": 2, "use_cpu": True, "bf16": False, "report_to": "none", "save_strategy": "no"}
    arguments = SFTConfig("out", per_device_train_batch_size=2, max_length=None, **options)
    trainer = SFTTrainer(model, arguments, train_dataset=problems("primer", levels=[1]), processing_class=processor)
    trainer.add_callback(ValidationCallback(trainer, "primer", levels=[1], pictures=1, every=2))
    assert trainer.train().training_loss > 0
    logged = [log["step"] for log in trainer.state.log_history if "validation/primer_neighbors/accuracy" in log]
    assert logged == [0, 2]


TRAIN = ("train", "--preset", "primer", "--levels", "1-2", "--steps", 4, "--dtype", "float32", "--save-steps", 2)
TILE = ("--processor-option", 'max_image_size={"longest_edge":56}', "--processor-option", 'size={"longest_edge":56}')


def test_training_on_a_stream_resumes_to_the_same_weights_and_the_adapter_carries_its_settings(monkeypatch):
    monkeypatch.setattr(validation, "USUAL_PICTURES", 1)
    command = (*TRAIN, *TILE, "--model", saved("idefics3", "model"), "--validation-steps", 4)
    succeeds(*command, "--out", "whole")
    real = StreamTrainer.training_step

    def step(self, *arguments, **options):
        if self.state.global_step == 3:
            raise OSError("the power went")
        return real(self, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(StreamTrainer, "training_step", step)
        assert "the power went" in cli(*command).err
    succeeds(*command)
    assert json.loads(Path("adapter/vgcure_training.json").read_text())["resumed_from"] == "checkpoint-2"
    torch.testing.assert_close(*(load_file(f"{out}/adapter_model.safetensors") for out in ("whole", "adapter")))
    assert set(pd.read_csv("adapter/validation.csv")["step"]) == {0, 4}
    picture = Image.open(io.BytesIO(Stream.of("primer", 0, [1]).sample(1)[0]["image"]["bytes"])).convert("RGB")
    assert LocalModel("adapter").generator.inputs(["?"], [picture])["pixel_values"].shape[1:] == (1, 3, 56, 56)
    shutil.copytree("adapter/checkpoint-2", "kept")
    Path("adapter/checkpoint-2/vgcure_training.json").unlink()  # as from an earlier release
    for model in (LocalModel("kept"), LocalModel("adapter/checkpoint-2"), LocalModel("model", adapter="kept")):
        assert model.options["size"] == {"longest_edge": 56}
    with pytest.raises(VGCureError, match="an adapter too"):
        LocalModel("adapter", adapter="kept")


def test_other_tasks_drop_a_presets_levels_and_any_global_batch_fits():
    settings = _settings(saved("idefics3", "model"), "primer", {"tasks": "twins_all", "global_batch_size": 6})[1]
    arguments = stream_arguments(settings, SimpleNamespace(), 1)
    assert (settings.levels, arguments.per_device_train_batch_size, arguments.gradient_accumulation_steps) == (
        None,
        3,
        2,
    )


def test_two_ranks_train_on_a_stream():
    done = two_ranks(
        "-m", "vgcure_dataset", *TRAIN, *TILE, "--model", saved("idefics3", "model"), "--levels", 1, "--steps", 1
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(Path("adapter/vgcure_training.json").read_text())["steps"] == 1


@pytest.mark.parametrize("variable", ["ACCELERATE_USE_FSDP=true", "ACCELERATE_DEEPSPEED_ZERO_STAGE=3"])
def test_sharded_weights_are_refused(variable, monkeypatch):
    monkeypatch.setenv(*variable.split("="))
    assert "would hang" in refusal(*TRAIN, "--model", "model")
