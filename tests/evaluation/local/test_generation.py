"""The shared-prefix path against plain generation."""

import io

import pytest
import torch
from PIL import Image
from tiny_models import tiny

from vgcure_dataset.dataset.store.dataset import Dataset
from vgcure_dataset.evaluation.local import decoding
from vgcure_dataset.evaluation.local.generation import SHARED_PREFIX_TYPES, Generator, Prompt, why_plain
from vgcure_dataset.evaluation.local.model import LocalModel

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


@pytest.mark.parametrize("architecture", ["qwen2_5_vl", "internvl"])
@pytest.mark.parametrize("most_waste", [1.2, 100])
def test_logits_match_as_finished_questions_leave_and_long_ones_become_a_batch(
    architecture, most_waste, pictures, monkeypatch
):
    monkeypatch.setattr(decoding, "MOST_WASTE", most_waste)
    monkeypatch.setattr(decoding, "SHORT_REPLY", 4)
    generator, caches = Generator(*tiny(architecture), 40), []
    generator.chat.ends = generator.model.generation_config.eos_token_id = [generator.tokenizer.pad_token_id]

    def watch(module, arguments, options):
        if "position_ids" in options and options["cache"].get_seq_length():
            caches.append(tuple(options["cache"].layers[0].keys.shape[::2]))

    watching = generator.model.register_forward_pre_hook(watch, with_kwargs=True)
    list(generator.steps(*generator.prefill(TEXTS, pictures[:1]), list(map(Prompt, TEXTS, (30, 12, 20)))))
    watching.remove()
    assert max(rows for rows, _ in caches) == (3 if most_waste < 2 else 1)
    assert caches[-1][0] == 1 and caches[-1][0] * caches[-1][1] < max(rows * keys for rows, keys in caches)
    assert_same_logits(generator, pictures[:1], (30, 12, 20), 1e-3)


def test_template_options_opened_thoughts_special_marks_and_both_ends():
    model, processor = tiny("qwen3_5")
    tokenizer = processor.tokenizer
    tokenizer.add_tokens(["<|channel>", "<channel|>", "<|begin_of_box|>", "<|im_end|>"], special_tokens=True)
    processor.chat_template = processor.chat_template.replace("</s>", "<|im_end|>")

    def reply(text, **options):
        return Generator(model, processor, 1, {}, options).chat.reply(0, tokenizer.encode(text))

    assert (
        reply("<|channel>a<channel|><pad><|begin_of_box|>3<|im_end|>4").text == "<|channel>a<channel|><|begin_of_box|>3"
    )
    assert reply("3</s>4").text == reply("3</s>4", enable_thinking=False).text == "3"
    thinking = reply("Answer: 3. But", enable_thinking=True)
    assert (thinking.text, thinking.usage.cut_off) == ("<think>\nAnswer: 3. But", True)


def test_the_default_dtype_on_a_cpu_is_float32():
    model, processor = tiny("llava")
    for part in (model.to(torch.float16), processor):
        part.save_pretrained("model")
    assert LocalModel("model", device="cpu").dtype == "float32"


def test_logits_match_with_smolvlms_real_weights(pictures):
    options = {"do_image_splitting": False, "max_image_size": {"longest_edge": 256}}
    loaded = LocalModel("HuggingFaceTB/SmolVLM-256M-Instruct", device="cpu", **options).generator
    parts = loaded.model, loaded.processor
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
    generator.chat.ends = tokens[-1:]
    replies = getattr(generator, path)([Prompt(TEXTS[0], budget) for budget in (3, 4, 9)], pictures[:1])
    endings = [(reply.usage.output_tokens, reply.usage.finish_reason) for reply in replies]
    assert endings == [(3, "length"), (4, "stop"), (4, "stop")]


def test_another_architecture_takes_the_plain_path(pictures, monkeypatch):
    generator, prompts = Generator(*tiny("llava"), 40), [Prompt(text, 6) for text in TEXTS]
    monkeypatch.setattr(generator.model.config, "model_type", "another")
    assert "another has not been tested" in why_plain(generator.model)
    assert generator.plain(prompts, pictures[:1], together=True) == generator.plain(prompts, pictures[:1])


@pytest.mark.parametrize(
    "error",
    [
        torch.OutOfMemoryError(),
        MemoryError(),
        RuntimeError("CUDA error: out of memory"),
        RuntimeError("DefaultCPUAllocator: can't allocate memory: you tried to allocate 1 bytes."),
    ],
)
def test_running_out_of_memory_halves_the_batch(pictures, error):
    generator, prompts = Generator(*tiny("internvl"), 40), [Prompt(f"Question {i}?", 4) for i in range(9)]
    wanted = generator.shared(prompts, pictures[:1])

    def small_memory(module, arguments, options):
        if isinstance(options["logits_to_keep"], list) and len(options["logits_to_keep"]) > 2:
            raise error

    generator.model.register_forward_pre_hook(small_memory, with_kwargs=True)
    assert generator.shared(prompts, pictures[:1]) == wanted
    assert generator.batch_size == 2
