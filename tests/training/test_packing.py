from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch
from PIL import Image
from tiny_models import ARCHITECTURES, saved, tiny
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.modeling_utils import ALL_ATTENTION_FUNCTIONS
from trl.trainer.sft_trainer import DataCollatorForVisionLanguageModeling

from vgcure_dataset import PackingCollator, VGCureError
from vgcure_dataset.evaluation.local.loading import load_processor
from vgcure_dataset.training import cpu, parts
from vgcure_dataset.training.examples import chat
from vgcure_dataset.training.packing import PACKED_TYPES
from vgcure_dataset.training.presets import PARTS, PRESETS

WIDE, TALL = Image.radial_gradient("L").resize((140, 60)), Image.linear_gradient("L").resize((60, 90))
SAID = [
    (WIDE, "Is E1 joined to E2?", "True"),
    (TALL, "Is E1 joined to E2?", "False"),
    (WIDE, "Is E1 joined to E3?", "False"),
    (WIDE, "Is E1 joined to E3?", "False, I think"),
    (WIDE, "Count.", "7"),
    (TALL, "Is", "[E1, E2]"),
]


def rows(said=SAID):
    return [
        {"prompt": chat("user", question), "completion": chat("assistant", answer), "images": [picture.convert("RGB")]}
        for picture, question, answer in said
    ]


def usual_loss(model, batch):
    return model(**batch, use_cache=False).loss


def cpu_trainers_loss(model, batch):
    return cpu.PackedCpuTrainer.compute_loss(SimpleNamespace(args=SimpleNamespace(bf16=False)), model, batch)


def loss_and_gradients(model, batches, mean_loss=usual_loss):
    """Of the summed loss of every answer's tokens."""
    model.zero_grad()
    total = sum(mean_loss(model, batch) * (batch["labels"] >= 0).sum() for batch in batches)
    total.backward()
    return total.item(), torch.cat([one.grad.flatten() for one in model.parameters() if one.grad is not None])


@pytest.mark.parametrize("architecture", PACKED_TYPES)
@pytest.mark.parametrize("mean_loss", [usual_loss, cpu_trainers_loss])
def test_packed_rows_have_the_loss_and_gradients_of_separate_ones(architecture, mean_loss, monkeypatch):
    monkeypatch.setattr(cpu, "QUERIES_AT_ONCE", 7)
    model, processor = tiny(architecture)
    separately = DataCollatorForVisionLanguageModeling(processor, completion_only_loss=True)
    each = [separately([row]) for row in rows()]
    packed = PackingCollator(model, processor)(rows())
    loss, gradients = loss_and_gradients(model, [packed], mean_loss)
    assert ALL_ATTENTION_FUNCTIONS["sdpa"] is sdpa_attention_forward
    wanted_loss, wanted = loss_and_gradients(model, each)
    assert loss == pytest.approx(wanted_loss, rel=1e-5)
    assert (gradients - wanted).norm() < 1e-4 * wanted.norm()
    picture_tokens = [(batch["input_ids"] == model.config.image_token_id).sum() for batch in (packed, *each[:2])]
    assert picture_tokens[0] == picture_tokens[1] + picture_tokens[2]


@pytest.mark.parametrize("architecture", sorted(set(ARCHITECTURES) - set(PACKED_TYPES)))
def test_other_architectures_are_refused(architecture):
    with pytest.raises(VGCureError, match="cannot be packed"):
        PackingCollator(*tiny(architecture))


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_frozen_encoder_sees_each_picture_once_and_gives_the_same_logits(architecture):
    model, processor = tiny(architecture)
    model.requires_grad_(False)
    collate = DataCollatorForVisionLanguageModeling(processor)
    batches = [collate(rows(said)) for said in (SAID[:2], SAID[1:2], SAID[2:3])]
    wanted = [model(**batch).logits for batch in batches]
    encoder, calls = model.get_encoder(modality="image"), []
    forward = encoder.forward
    encoder.forward = lambda *given, **options: calls.append(1) or forward(*given, **options)
    parts.reuse_frozen_encoder(model)
    counts = []
    for batch, logits in zip(batches, wanted, strict=True):
        torch.testing.assert_close(model(**batch).logits, logits, atol=1e-4, rtol=1e-4)
        counts.append(len(calls))
    assert counts[0] == counts[2] > 0


def test_the_encoders_memory_is_bounded(monkeypatch):
    monkeypatch.setattr(parts, "REMEMBERED_BYTES", 100)
    remembering = parts.RememberingEncoder(lambda pixels: {"states": pixels * 2})
    pixels = torch.arange(50.0).reshape(5, 10)
    assert torch.equal(remembering(pixels)["states"], pixels * 2)
    assert (len(remembering.outputs), remembering.bytes) == (2, 80)


@pytest.mark.parametrize("architecture", ["idefics3", "internvl", "qwen2_vl", "qwen3_vl"])
def test_each_layer_is_in_one_part(architecture):
    model, _ = tiny(architecture)
    language, connector, vision = (
        parts.adapter_config(model, replace(PRESETS["cpu"], tune=[part])).target_modules for part in PARTS
    )
    assert all("language_model" in name or "text_model" in name for name in language)
    assert all(any(word in name for word in ("connector", "projector", "merger")) for name in connector)
    assert all("vis" in name and "merger" not in name for name in vision)


@pytest.mark.parametrize("architecture", ["idefics3", "smolvlm"])
def test_a_tile_of_another_size_has_as_many_tokens_as_the_encoder_gives(architecture):
    folder, (model, _) = saved(architecture, "model"), tiny(architecture)
    processor = load_processor(folder, {"do_image_splitting": False, "max_image_size": {"longest_edge": 84}})
    batch = PackingCollator(model, processor)(rows(SAID[:1]))
    assert (batch["input_ids"] == model.config.image_token_id).sum() == 9
    assert usual_loss(model, batch).isfinite()
    for size in (84, {"longest_edge": 80}):
        with pytest.raises(VGCureError, match="multiple of 28"):
            load_processor(folder, {"max_image_size": size})
