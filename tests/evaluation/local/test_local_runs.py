"""`vgcure eval` on local weights, and the limit of a model that thinks."""

import json
from types import SimpleNamespace

import pytest
import torch
from helpers import succeeds
from peft import LoraConfig, get_peft_model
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


def test_a_loaded_model_is_another_after_any_change_to_its_weights_or_its_adapter():
    model, processor = tiny("llava")
    adapted = get_peft_model(model, LoraConfig(target_modules=["q_proj"]))
    seen = [LocalModel(adapted, processor).decides_replies for _ in "ab"]
    with adapted.disable_adapter():
        seen.append(LocalModel(adapted, processor).decides_replies)
    model.lm_head.weight.data.neg_()
    seen.append(LocalModel(adapted, processor).decides_replies)
    assert seen[0] == seen[1] and len(set(seen)) == 3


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
