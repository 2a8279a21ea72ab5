"""`vgcure eval` on local weights, and the limit of a model that thinks."""

import json
from importlib.util import find_spec
from types import SimpleNamespace

import pytest
import torch
from helpers import refusal, succeeds
from peft import LoraConfig, PromptTuningConfig, get_peft_model
from tiny_models import saved, tiny

import vgcure_dataset
from vgcure_dataset.evaluation.local import generation
from vgcure_dataset.evaluation.local.generation import Prompt, TokenLimit
from vgcure_dataset.evaluation.local.model import LocalModel

TASKS = "vgcure_en_qa,vgcure_dc_fc"
CLOSE = -1


@pytest.fixture(autouse=True)
def _dataset(small, monkeypatch):
    monkeypatch.setenv("VGCURE_DATASET", str(small))


def test_saved_replies_serve_the_same_weights_only_and_a_loaded_model_gives_the_same():
    command = ("eval", saved("smolvlm", "weights"), "--tasks", TASKS, "--limit", 2, "--max-tokens", 3)
    printed = succeeds(*command)
    found = json.loads(succeeds("score", "runs/weights", "--json"))["provenance"]
    assert (found["rows"], found["settings"]["dtype"], found["settings"]["max_new_tokens"]) == (4, "float32", 3)
    assert "Report: runs/weights/report.html" in printed and "as with --max-tokens" in printed
    assert "Requests:       0" in succeeds(*command)

    model, processor = (generator := LocalModel("weights").generator).model.train(), generator.processor
    loaded = vgcure_dataset.evaluate(model, TASKS, processor=processor, limit=2, max_tokens=3)
    assert list(loaded.rows.reply) == list(vgcure_dataset.results("runs/weights").rows.reply) and model.training
    with torch.no_grad():
        model.lm_head.weight.mul_(-1)
    model.save_pretrained("weights")
    assert "Requests:       4" in succeeds(*command, "--dry-run")


def test_a_loaded_model_is_unwrapped_and_never_gets_an_old_score():
    model, processor = tiny("llava")
    options = {"tasks": "vgcure_en_qa", "processor": processor, "limit": 1, "max_tokens": 1, "out": "run"}
    wrapped = torch.nn.Module()
    wrapped.module = get_peft_model(model, LoraConfig(target_modules=["q_proj"]))  # as under DDP
    assert len(vgcure_dataset.evaluate(wrapped, **options).rows) == 1
    prompted = get_peft_model(
        tiny("llava")[0],
        PromptTuningConfig(
            task_type="CAUSAL_LM", num_virtual_tokens=2, token_dim=32, num_layers=2, num_attention_heads=2
        ),
    )
    for given, changes, words in [
        (wrapped.module, {}, "may have changed"),
        (prompted, {"out": None}, "only through peft"),
        (model, {"processor": processor.tokenizer}, "AutoProcessor"),
        (model, {"dtype": "bfloat16"}, "Set dtype as you load"),
    ]:
        with pytest.raises(vgcure_dataset.VGCureError, match=words):
            vgcure_dataset.evaluate(given, **options | changes)


def test_a_loaded_model_is_another_after_a_step_of_training():
    model, processor = tiny("llava")
    before = LocalModel(model, processor).decides_replies
    assert LocalModel(model, processor).decides_replies == before
    model.lm_head.weight.data.neg_()
    assert LocalModel(model, processor).decides_replies != before


def test_a_device_or_a_package_that_is_missing_stops_in_one_line():
    command = ("eval", saved("llava", "weights"), "--tasks", TASKS, "--limit", 1, "--option")
    for device in ("gpu", "cuda:99"):
        assert f"Cannot use the device {device}" in refusal(*command, f"device={device}")
    if not find_spec("flash_attn"):
        assert "install that" in refusal(*command, "attn_implementation=flash_attention_2")


def test_cudnns_attention_is_off_while_a_model_answers():
    model, processor = tiny("llava")
    seen = []
    model.register_forward_pre_hook(lambda *_: seen.append(torch.backends.cuda.cudnn_sdp_enabled()))
    LocalModel(model, processor).answer([("Hello", {"max_new_tokens": 2})], [])
    assert set(seen) == {False} and torch.backends.cuda.cudnn_sdp_enabled()


@pytest.mark.parametrize(
    ("tokens", "is_default", "length"),
    [
        (range(20_000), True, 16_384),  # it thinks for ever
        ([*range(3000), CLOSE, *range(3000, 20_000)], True, 4096),  # it has its limit again for the answer
        ([CLOSE, *range(20_000)], True, 1024),  # it is not thinking
        ([1, 2, 3] * 7000, True, 1024),  # it only repeats itself
        ([*range(1500), *[1, 2, 3] * 7000], True, 2048),
        (range(20_000), False, 1024),  # the limit is the user's
    ],
)
def test_only_a_model_that_is_still_thinking_gets_more_than_the_default_limit(tokens, is_default, length):
    chat = SimpleNamespace(is_thinking=lambda generated: CLOSE not in generated)
    limit = TokenLimit(Prompt("", 1024, may_think_longer=is_default), chat, room=100_000)
    assert next(count for count in range(1024, 20_000, 1024) if limit.is_reached(tokens[:count])) == length


@pytest.mark.parametrize("shared_prefix", [True, False])
def test_both_paths_let_a_thought_go_on(shared_prefix, monkeypatch):
    monkeypatch.setattr(generation, "API_BUDGET", 12)
    local = LocalModel(*tiny("qwen3_5"), shared_prefix=shared_prefix, batch_size=2, enable_thinking=True)
    asked = [(text, {"max_new_tokens": 4, "may_think_longer": text != "C"}) for text in "ABC"]
    replies = local.answer(asked, [])
    assert [(reply.usage.output_tokens, reply.usage.cut_off) for reply in replies] == [
        (12, True),
        (12, True),
        (4, True),
    ]
