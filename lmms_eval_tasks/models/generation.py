"""Answering many questions about one picture: plainly, or from one pass over what they share."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

import torch
from loguru import logger
from transformers import DynamicCache

from vgcure_dataset.analysis.endings import FINISHED, OUT_OF_TOKENS, Usage
from vgcure_dataset.analysis.logs import Attempt

# Model types whose shared-prefix logits are tested against plain generation.
SHARED_PREFIX_TYPES = ("idefics3", "smolvlm", "qwen2_vl", "qwen2_5_vl", "qwen3_vl", "internvl", "llava_onevision")
# Settings that would change greedy decoding, and that only ``generate`` implements.
_PLAIN_ONLY = (
    "no_repeat_ngram_size",
    "bad_words_ids",
    "suppress_tokens",
    "begin_suppress_tokens",
    "min_length",
    "min_new_tokens",
    "forced_bos_token_id",
    "forced_eos_token_id",
    "sequence_bias",
)


@dataclass(frozen=True)
class Prompt:
    text: str
    max_new_tokens: int
    options: Mapping[str, Any] = field(default_factory=dict)  # for ``generate``; empty means greedy
    repetition_penalty: float | None = None  # None leaves it to the checkpoint


def why_plain(model: Any) -> str | None:
    """Why this model cannot take the shared-prefix path; None if it can."""
    config, text_config = model.config, model.config.get_text_config()
    if config.model_type not in SHARED_PREFIX_TYPES:
        return f"the architecture {config.model_type} has not been tested with it"
    if text_config._attn_implementation not in ("sdpa", "eager"):
        return f"{text_config._attn_implementation} takes no attention mask of our own"
    layers = set(getattr(text_config, "layer_types", None) or ())
    if layers - {"full_attention"} or (not layers and getattr(text_config, "sliding_window", None)):
        return "the model has layers without full attention"
    if settings := [name for name in _PLAIN_ONLY if getattr(model.generation_config, name, None)]:
        return f"the model's generation config sets {settings[0]}"
    return None


def _out_of_memory(error: BaseException) -> bool:
    return isinstance(error, torch.OutOfMemoryError | MemoryError) or any(
        words in str(error) for words in ("out of memory", "can't allocate memory")
    )


@dataclass(frozen=True)
class Prefix:
    """The tokens that all the prompts about a picture start with, already run through the model."""

    tokens: list[int]
    cache: Any
    position_shift: int | None  # Qwen's multimodal positions run behind the token count


class Generator:
    def __init__(self, model: Any, processor: Any, batch_size: int, options: Mapping[str, Any] | None = None) -> None:
        self.model, self.processor, self.batch_size = model, processor, batch_size
        self.options = dict(options or {})
        self.tokenizer = processor.tokenizer
        ends = model.generation_config.eos_token_id
        ends = self.tokenizer.eos_token_id if ends is None else ends
        self.ends = list(ends) if isinstance(ends, list | tuple) else [ends]

    def _chat(self, text: str, pictures: Sequence[Any]) -> str:
        content = [*({"type": "image"} for _ in pictures), {"type": "text", "text": text}]
        return self.processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)

    def inputs(self, texts: Sequence[str], pictures: Sequence[Any]) -> Any:
        chats = [self._chat(text, pictures) for text in texts]
        has_start = bool(self.tokenizer.bos_token) and chats[0].startswith(self.tokenizer.bos_token)
        shown = {"images": [list(pictures)] * len(texts), **self.options} if pictures else {}
        inputs = self.processor(
            text=chats,
            return_tensors="pt",
            padding=True,
            padding_side="left",
            add_special_tokens=not has_start,
            **shown,
        )
        return inputs.to(self.model.device, self.model.dtype)

    def _penalty(self, prompt: Prompt) -> float:
        return prompt.repetition_penalty or self.model.generation_config.repetition_penalty or 1.0

    def _reply(self, input_tokens: int, generated: Sequence[int]) -> Attempt:
        said = list(takewhile(lambda token: token not in self.ends, generated))
        finished = len(said) < len(generated)
        usage = Usage(input_tokens, len(said) + finished, finish_reason=FINISHED if finished else OUT_OF_TOKENS)
        return Attempt(self.tokenizer.decode(said, skip_special_tokens=True).strip(), usage)

    def _halve(self, error: BaseException, size: int) -> None:
        if not _out_of_memory(error) or size == 1:
            raise error
        self.batch_size = size // 2
        logger.warning(f"Out of memory; going on with batches of {self.batch_size}.")

    @torch.inference_mode()
    def plain(self, prompts: Sequence[Prompt], pictures: Sequence[Any], together: bool = False) -> list[Attempt]:
        """One ``generate`` call a question or, if ``together``, a batch of questions with equal settings."""
        replies: list[Attempt] = []
        while len(replies) < len(prompts):
            first, *following = prompts[len(replies) : len(replies) + (self.batch_size if together else 1)]
            texts = [first.text]
            texts += [p.text for p in takewhile(lambda p: replace(p, text=first.text) == first, following)]  # noqa: B023
            try:
                inputs = self.inputs(texts, pictures)
                options = {"do_sample": False, "num_beams": 1, "eos_token_id": self.ends, **first.options}
                options["repetition_penalty"] = self._penalty(first)
                output = self.model.generate(**inputs, max_new_tokens=first.max_new_tokens, **options)
            except (RuntimeError, MemoryError) as error:
                self._halve(error, len(texts))
                continue
            start = 0 if self.model.config.is_encoder_decoder else inputs["input_ids"].shape[1]
            replies += map(self._reply, inputs["attention_mask"].sum(1).tolist(), output[:, start:].tolist())
        return replies

    @torch.inference_mode()
    def prefill(self, texts: Sequence[str], pictures: Sequence[Any]) -> tuple[Prefix, list[list[int]]] | None:
        """Run the shared start once, and give each prompt's own tokens. None if the picture is not in that start."""
        bare = self.tokenizer([self._chat(text, pictures) for text in texts], add_special_tokens=False)["input_ids"]
        common = takewhile(lambda column: len(set(column)) == 1, zip(*bare, strict=False))
        shared = min(len(list(common)), min(map(len, bare)) - 1)
        suffixes = [tokens[shared:] for tokens in bare]
        inputs = self.inputs(texts[:1], pictures)
        whole = inputs["input_ids"][0].tolist()
        cut = len(whole) - len(suffixes[0])
        picture_token = self.model.config.image_token_id
        if cut < 1 or whole[cut:] != suffixes[0] or any(picture_token in suffix for suffix in suffixes):
            return None
        by_token = ("input_ids", "attention_mask", "mm_token_type_ids", "token_type_ids")
        start = {name: value[:, :cut] if name in by_token else value for name, value in inputs.items()}
        cache = DynamicCache(config=self.model.config)
        self.model(**start, cache=cache, use_cache=True, logits_to_keep=1)
        shift = None
        if hasattr(self.model.base_model, "rope_deltas"):
            shift = int(self.model.base_model.rope_deltas) if pictures else 0
        return Prefix(whole[:cut], cache, shift), suffixes

    @torch.inference_mode()
    def steps(
        self, prefix: Prefix, suffixes: Sequence[list[int]], prompts: Sequence[Prompt]
    ) -> Iterator[tuple[list[int], list[int], Any]]:
        """Decode greedily, yielding the unfinished questions, their next tokens and their logits.

        The questions are packed into one sequence, in which each token sees the prefix and its own
        question. Unlike a padded batch, that needs no copy of the prefix's keys and values for each.
        """
        device, dtype = self.model.device, self.model.dtype
        cache = copy.deepcopy(prefix.cache)
        history: list[list[int]] = [[] for _ in suffixes]
        owners = torch.full((len(prefix.tokens),), -1, device=device)
        pending = dict(enumerate(suffixes))
        while pending:
            mine = torch.tensor([i for i, tokens in pending.items() for _ in tokens], device=device)
            start = len(prefix.tokens) + (prefix.position_shift or 0)
            positions = [start + len(history[i]) + k for i, tokens in pending.items() for k in range(len(tokens))]
            position_ids = torch.tensor([positions], device=device)
            owners = torch.cat([owners, mine])
            order = torch.arange(len(owners), device=device)
            visible = ((owners == mine[:, None]) | (owners < 0)) & (order <= order[-len(mine) :, None])
            mask = torch.zeros(visible.shape, dtype=dtype, device=device).masked_fill(~visible, torch.finfo(dtype).min)
            lengths = torch.tensor([len(tokens) for tokens in pending.values()], device=device)
            output = self.model(
                input_ids=torch.tensor([[token for tokens in pending.values() for token in tokens]], device=device),
                attention_mask=mask[None, None],
                position_ids=position_ids if prefix.position_shift is None else position_ids.expand(3, 1, -1),
                cache=cache,
                use_cache=True,
                logits_to_keep=lengths.cumsum(0) - 1,
            )
            logits = output.logits[0].float()
            scores = logits.clone()
            for row, (i, tokens) in enumerate(pending.items()):
                history[i] += tokens
                if (penalty := self._penalty(prompts[i])) != 1.0:
                    seen = torch.tensor(prefix.tokens + history[i], device=logits.device)
                    scores[row, seen] = torch.where(
                        logits[row, seen] < 0, logits[row, seen] * penalty, logits[row, seen] / penalty
                    )
            chosen = scores.argmax(-1).tolist()
            yield list(pending), chosen, logits
            pending = {
                i: [token]
                for i, token in zip(pending, chosen, strict=True)
                if token not in self.ends and len(history[i]) - len(suffixes[i]) + 1 < prompts[i].max_new_tokens
            }

    def shared(self, prompts: Sequence[Prompt], pictures: Sequence[Any]) -> list[Attempt]:
        """Greedy replies from one pass over the picture and the prompts' common start."""
        prepared = self.prefill([prompt.text for prompt in prompts], pictures)
        if prepared is None:
            logger.warning("These prompts do not share a start that holds the picture; taking the plain path.")
            return self.plain(prompts, pictures)
        prefix, suffixes = prepared
        replies: list[Attempt] = []
        while len(replies) < len(prompts):
            batch = slice(len(replies), len(replies) + self.batch_size)
            generated: list[list[int]] = [[] for _ in prompts[batch]]
            try:
                for questions, tokens, _ in self.steps(prefix, suffixes[batch], prompts[batch]):
                    for question, token in zip(questions, tokens, strict=True):
                        generated[question].append(token)
            except (RuntimeError, MemoryError) as error:
                self._halve(error, len(generated))
                continue
            replies += map(self._reply, [len(prefix.tokens) + len(own) for own in suffixes[batch]], generated)
        return replies
