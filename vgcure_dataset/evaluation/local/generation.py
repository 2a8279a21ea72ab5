"""Answering many questions about one picture: plainly, or from one pass over what they share."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any, Self

import torch
from transformers import DynamicCache, RepetitionPenaltyLogitsProcessor, StoppingCriteriaList

from ...core.reply import Reply
from ...core.support.progress import note
from ..protocol import API_BUDGET
from .chat import Chat
from .decoding import Batched, Decoder, Packed, Prefix

# Model types whose shared-prefix logits are tested against plain generation.
SHARED_PREFIX_TYPES = (
    *("idefics3", "smolvlm", "internvl", "llava", "llava_onevision", "gemma3", "glm4v"),
    *("qwen2_vl", "qwen2_5_vl", "qwen3_vl", "qwen3_vl_moe", "qwen3_5"),
)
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
_BY_TOKEN = ("input_ids", "attention_mask", "mm_token_type_ids", "token_type_ids")  # of a processor's outputs


@dataclass(frozen=True)
class Prompt:
    text: str
    max_new_tokens: int
    options: Mapping[str, Any] = field(default_factory=dict)  # for ``generate``; empty means greedy
    repetition_penalty: float | None = None  # None leaves it to the checkpoint
    may_think_longer: bool = False  # whether ``max_new_tokens`` is only our default, and starts after any thought

    @classmethod
    def of(cls, text: str, settings: Mapping[str, Any]) -> Self:
        """From generation settings as lmms-eval writes them."""
        options = dict(settings)
        limit, may_think_longer = int(options.pop("max_new_tokens", 256)), options.pop("may_think_longer", False)
        if (options.pop("do_sample", False) and "temperature" not in options) or options.get("temperature"):
            options["do_sample"] = True
        else:
            options = {name: value for name, value in options.items() if name not in ("temperature", "top_p", "top_k")}
        if options.get("num_beams") == 1:
            del options["num_beams"]
        penalty = options.pop("repetition_penalty", None)
        return cls(text, limit, options, penalty and float(penalty), may_think_longer)


class TokenLimit:
    """When one reply has had its tokens. A model that is still thinking at its limit may get more, up to the API's."""

    def __init__(self, prompt: Prompt, chat: Chat, room: int) -> None:
        self.tokens = self._step = prompt.max_new_tokens
        self._chat, self._was_thinking = chat, False
        self.most = max(self._step, min(API_BUDGET, room)) if prompt.may_think_longer else self._step

    def is_reached(self, generated: Sequence[int]) -> bool:
        if len(generated) == self.tokens < self.most:
            is_thinking = self._chat.is_thinking(generated)
            if (is_thinking or self._was_thinking) and not is_looping(generated):  # once more, for the answer
                self.tokens = min(self.most, self.tokens + self._step)
            self._was_thinking = is_thinking
        return len(generated) >= self.tokens


def is_looping(tokens: Sequence[int], window: int = 512, phrase: int = 16) -> bool:
    """Whether nearly every phrase of a reply's end has been said before.

    >>> is_looping([1, 2, 3] * 400), is_looping(range(1200))
    (True, False)
    """
    phrases = [tuple(tokens[at : at + phrase]) for at in range(len(tokens) - phrase + 1)]
    new = set(phrases[-window:]).difference(phrases[:-window])
    return len(new) < len(phrases[-window:]) / 10


def why_plain(model: Any) -> str | None:
    """Why this model cannot take the shared-prefix path; None if it can."""
    if model.config.model_type not in SHARED_PREFIX_TYPES:
        return f"the architecture {model.config.model_type} has not been tested with it"
    if settings := [name for name in _PLAIN_ONLY if getattr(model.generation_config, name, None)]:
        return f"the model's generation config sets {settings[0]}"
    return None


def takes_a_packed_mask(model: Any) -> bool:
    text_config = model.config.get_text_config()
    layers = set(getattr(text_config, "layer_types", None) or ())
    is_all_full = layers == {"full_attention"} or not (layers or getattr(text_config, "sliding_window", None))
    return is_all_full and text_config._attn_implementation in ("sdpa", "eager") and model.config.model_type != "gemma3"


def _out_of_memory(error: BaseException) -> bool:
    """Torch has a class for this, but drivers and its CPU allocator say it only in their messages."""
    said = any(words in str(error) for words in ("out of memory", "can't allocate memory"))
    return said or isinstance(error, torch.OutOfMemoryError | MemoryError)


class Generator:
    def __init__(
        self,
        model: Any,
        processor: Any,
        batch_size: int,
        options: Mapping[str, Any] | None = None,
        template_options: Mapping[str, Any] | None = None,
    ) -> None:
        self.model, self.processor, self.batch_size = model, processor, batch_size
        self.options, self.tokenizer = dict(options or {}), processor.tokenizer
        self.chat = Chat(processor, model.generation_config.eos_token_id, template_options)

    def inputs(self, texts: Sequence[str], pictures: Sequence[Any]) -> Any:
        chats = [self.chat.prompt(text, len(pictures)) for text in texts]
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

    def _halve(self, error: BaseException, size: int) -> None:
        if not _out_of_memory(error) or size == 1:
            raise error
        self.batch_size = size // 2
        note(f"Out of memory; going on with batches of {self.batch_size}.")

    def _limit(self, prompt: Prompt, input_tokens: int) -> TokenLimit:
        context = getattr(self.model.config.get_text_config(), "max_position_embeddings", None)
        return TokenLimit(prompt, self.chat, context - input_tokens if context else API_BUDGET)

    def _generated(self, inputs: Any, prompt: Prompt, options: Mapping[str, Any]) -> list[Reply]:
        """One ``generate`` call, on a batch of prompts with equal settings."""
        start = 0 if self.model.config.is_encoder_decoder else inputs["input_ids"].shape[1]
        limits = [self._limit(prompt, start) for _ in inputs["input_ids"]]

        def are_reached(tokens: Any, scores: Any, **others: Any) -> Any:
            reached = [limit.is_reached(row) for limit, row in zip(limits, tokens[:, start:].tolist(), strict=True)]
            return torch.tensor(reached, device=tokens.device)

        may_go_on = limits[0].most > prompt.max_new_tokens and options["num_beams"] == 1
        criteria = StoppingCriteriaList([are_reached] if may_go_on else [])
        most = limits[0].most if may_go_on else prompt.max_new_tokens
        output = self.model.generate(**inputs, max_new_tokens=most, stopping_criteria=criteria, **options)
        # A row that reached its limit is padded, perhaps with a token that would pass for its end.
        generated = [row[: limit.tokens] for limit, row in zip(limits, output[:, start:].tolist(), strict=True)]
        return list(map(self.chat.reply, inputs["attention_mask"].sum(1).tolist(), generated))

    @torch.inference_mode()
    def plain(self, prompts: Sequence[Prompt], pictures: Sequence[Any], together: bool = False) -> list[Reply]:
        """One ``generate`` call a question or, if ``together``, a batch of questions with equal settings."""
        replies: list[Reply] = []
        while len(replies) < len(prompts):
            first, *following = prompts[len(replies) : len(replies) + (self.batch_size if together else 1)]
            texts = [first.text]
            texts += [p.text for p in takewhile(lambda p: replace(p, text=first.text) == first, following)]  # noqa: B023
            try:
                inputs = self.inputs(texts, pictures)
                options = {"do_sample": False, "num_beams": 1, "eos_token_id": self.chat.ends, **first.options}
                options["repetition_penalty"] = self._penalty(first)
                replies += self._generated(inputs, first, options)
            except (RuntimeError, MemoryError) as error:
                self._halve(error, len(texts))
        return replies

    @torch.inference_mode()
    def prefill(self, texts: Sequence[str], pictures: Sequence[Any]) -> tuple[Prefix, list[list[int]]] | None:
        """Run the shared start once, and give each prompt's own tokens. None if the picture is not in that start."""
        chats = [self.chat.prompt(text, len(pictures)) for text in texts]
        bare = self.tokenizer(chats, add_special_tokens=False)["input_ids"]
        common = takewhile(lambda column: len(set(column)) == 1, zip(*bare, strict=False))
        shared = min(len(list(common)), min(map(len, bare)) - 1)
        suffixes = [tokens[shared:] for tokens in bare]
        inputs = self.inputs(texts[:1], pictures)
        whole = inputs["input_ids"][0].tolist()
        cut = len(whole) - len(suffixes[0])
        picture_token = self.model.config.image_token_id
        if cut < 1 or whole[cut:] != suffixes[0] or any(picture_token in suffix for suffix in suffixes):
            return None
        start = {name: value[:, :cut] if name in _BY_TOKEN else value for name, value in inputs.items()}
        cache = DynamicCache(config=self.model.config)
        self.model(**start, cache=cache, use_cache=True, logits_to_keep=1)
        shift = None
        if hasattr(self.model.base_model, "rope_deltas"):
            shift = int(self.model.base_model.rope_deltas) if pictures else 0
        return Prefix(whole[:cut], cache, shift), suffixes

    def _greediest(self, logits: Any, prompts: Sequence[Prompt], earlier: Sequence[Sequence[list[int]]]) -> list[int]:
        """The next token of each question, from its logits and the tokens that came before."""
        scores = logits.clone()
        for row, (prompt, parts) in enumerate(zip(prompts, earlier, strict=True)):
            if (penalty := self._penalty(prompt)) != 1.0:
                seen = torch.tensor([[token for part in parts for token in part]], device=logits.device)
                scores[row] = RepetitionPenaltyLogitsProcessor(penalty)(seen, logits[row : row + 1])[0]
        return scores.argmax(-1).tolist()

    @torch.inference_mode()
    def steps(
        self, prefix: Prefix, suffixes: Sequence[list[int]], prompts: Sequence[Prompt]
    ) -> Iterator[tuple[list[int], list[int], Any]]:
        """Decode greedily. Each step yields the questions that got a token, those tokens, and their logits."""
        start = Packed if takes_a_packed_mask(self.model) else Batched.of
        decoder: Decoder = start(self.model, prefix, len(suffixes))
        generated: list[list[int]] = [[] for _ in suffixes]
        limits = [
            self._limit(prompt, len(prefix.tokens) + len(own)) for prompt, own in zip(prompts, suffixes, strict=True)
        ]
        pending = dict(enumerate(suffixes))
        while pending:
            taken, logits = decoder.feed(pending)
            pending = {question: tokens[taken:] if taken else [] for question, tokens in pending.items()}
            ready = [question for question, unseen in pending.items() if not unseen]
            logits = logits[[row for row, unseen in enumerate(pending.values()) if not unseen]].float()
            earlier = [(prefix.tokens, suffixes[question], generated[question]) for question in ready]
            chosen = self._greediest(logits, [prompts[question] for question in ready], earlier)
            yield ready, chosen, logits
            for question, token in zip(ready, chosen, strict=True):
                generated[question].append(token)
                pending[question] = [token]
                if token in self.chat.ends or limits[question].is_reached(generated[question]):
                    del pending[question]
            decoder = decoder.successor(pending)

    def shared(self, prompts: Sequence[Prompt], pictures: Sequence[Any]) -> list[Reply]:
        """Greedy replies from one pass over the picture and the prompts' common start."""
        prepared = self.prefill([prompt.text for prompt in prompts], pictures)
        if prepared is None:
            note("These prompts do not share a start that holds the picture; taking the plain path.")
            return self.plain(prompts, pictures)
        prefix, suffixes = prepared
        replies: list[Reply] = []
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
            replies += map(self.chat.reply, [len(prefix.tokens) + len(own) for own in suffixes[batch]], generated)
        return replies
