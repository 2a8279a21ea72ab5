"""The shared-prefix path against plain generation."""

import io

import pytest
import torch
from PIL import Image
from tiny_models import tiny

from lmms_eval_tasks.models import loading
from lmms_eval_tasks.models.generation import SHARED_PREFIX_TYPES, Generator, Prompt, why_plain
from vgcure_dataset.store.dataset import Dataset

TEXTS = ["A graph. How many nodes?", "A graph. Is E1 a neighbor of E10? Say True or False.", "A graph. Why?"]


@pytest.fixture
def pictures(small):
    rows = list(Dataset.open(small).rows("graphs"))[:2]
    return [Image.open(io.BytesIO(row["image"]["bytes"])).convert("RGB") for row in rows]


def assert_same_logits(generator, pictures, budgets=(5, 3, 4), tolerance=1e-4):
    shared = [[] for _ in TEXTS]
    for questions, _, logits in generator.steps(*generator.prefill(TEXTS, pictures), list(map(Prompt, TEXTS, budgets))):
        for question, row in zip(questions, logits, strict=True):
            shared[question].append(row)
    for text, budget, rows in zip(TEXTS, budgets, shared, strict=True):
        options = {"do_sample": False, "output_logits": True, "return_dict_in_generate": True}
        plain = generator.model.generate(**generator.inputs([text], pictures), max_new_tokens=budget, **options)
        torch.testing.assert_close(torch.stack(rows), torch.cat(plain.logits), atol=tolerance, rtol=0)
    return shared[0][0]


@pytest.mark.parametrize("architecture", SHARED_PREFIX_TYPES)
def test_logits_match_plain_generation(architecture, pictures):
    generator = Generator(*tiny(architecture), 40)
    assert generator.model.config.model_type == architecture
    assert why_plain(generator.model) is None
    first, second, _ = (assert_same_logits(generator, shown) for shown in (pictures[:1], pictures[1:], []))
    assert (first - second).abs().max() > 1e-3  # or the comparison would say nothing about the picture


def test_logits_match_with_smolvlms_real_weights(pictures):
    options = {"do_image_splitting": False}
    parts = loading.load("HuggingFaceTB/SmolVLM-256M-Instruct", None, "float32", torch.device("cpu"), options)
    assert_same_logits(Generator(*parts, 40, options), pictures[:1], tolerance=2e-3)


def test_a_repetition_penalty_is_applied_alike(pictures):
    generator, prompts = Generator(*tiny("qwen2_vl"), 2), [Prompt(text, 12) for text in TEXTS]
    without = generator.shared(prompts, pictures[:1])
    generator.model.generation_config.repetition_penalty = 3.0
    assert without != generator.shared(prompts, pictures[:1]) == generator.plain(prompts, pictures[:1])
    as_our_tasks_ask = [Prompt(text, 12, repetition_penalty=1.0) for text in TEXTS]
    assert (
        without == generator.shared(as_our_tasks_ask, pictures[:1]) == generator.plain(as_our_tasks_ask, pictures[:1])
    )


@pytest.mark.parametrize("path", ["shared", "plain"])
def test_a_reply_says_whether_it_was_cut_off(pictures, path):
    generator = Generator(*tiny("qwen2_vl"), 40)
    steps = generator.steps(*generator.prefill(TEXTS[:1], pictures[:1]), [Prompt(TEXTS[0], 4)])
    tokens = [chosen[0] for _, chosen, _ in steps]
    assert len(set(tokens)) == 4
    generator.ends = tokens[-1:]
    replies = getattr(generator, path)([Prompt(TEXTS[0], budget) for budget in (3, 4, 9)], pictures[:1])
    endings = [(reply.usage.output_tokens, reply.usage.finish_reason) for reply in replies]
    assert endings == [(3, "length"), (4, "stop"), (4, "stop")]


def test_another_architecture_takes_the_plain_path(pictures):
    generator, prompts = Generator(*tiny("llava"), 40), [Prompt(text, 6) for text in TEXTS]
    assert "llava has not been tested" in why_plain(generator.model)
    assert generator.plain(prompts, pictures[:1], together=True) == generator.plain(prompts, pictures[:1])


def test_running_out_of_memory_halves_the_batch(pictures):
    generator, prompts = Generator(*tiny("internvl"), 40), [Prompt(f"Question {i}?", 4) for i in range(9)]
    wanted = generator.shared(prompts, pictures[:1])

    def small_memory(module, arguments, options):
        if torch.is_tensor(options["logits_to_keep"]) and len(options["logits_to_keep"]) > 2:
            raise torch.OutOfMemoryError

    generator.model.register_forward_pre_hook(small_memory, with_kwargs=True)
    assert generator.shared(prompts, pictures[:1]) == wanted
    assert generator.batch_size == 2
