"""Two ways to run many questions on from one cached prefix. Each is fed tokens, and gives next-token logits."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import torch
from transformers import DynamicCache

Pending = Mapping[int, Sequence[int]]  # the tokens that the model has yet to see, for each unfinished question

_SHARED = -1
MOST_FINISHED = 0.2  # of the keys in a packed cache
MOST_WASTE = 8  # keys that a packed question attends over, for each that it needs
SHORT_REPLY = 48  # tokens, for which a change to a batch would cost more than it saves


@dataclass(frozen=True)
class Prefix:
    """The tokens that all the prompts about a picture start with, already run through the model."""

    tokens: list[int]
    cache: Any
    position_shift: int | None  # Qwen's multimodal positions run behind the token count


class Decoder:
    def __init__(self, model: Any, prefix: Prefix, cache: Any, seen: dict[int, int]) -> None:
        self.model, self.device, self.prefix, self.cache = model, model.device, prefix, cache
        self.seen = seen  # how many tokens of its own each question has in the cache

    def feed(self, pending: Pending) -> tuple[int | None, Any]:
        """How many of each question's tokens were taken (None for all), and each one's logits after those."""
        raise NotImplementedError

    def successor(self, pending: Pending) -> "Decoder":
        """The decoder for the next step."""
        return self

    def _positions(self, question: int, count: int) -> range:
        start = len(self.prefix.tokens) + (self.prefix.position_shift or 0) + self.seen[question]
        self.seen[question] += count
        return range(start, start + count)

    def _run(self, tokens: Sequence[Sequence[int]], positions: Sequence[Sequence[int]], mask: Any, keep: Any) -> Any:
        position_ids = torch.tensor(positions, device=self.device)
        return self.model(
            input_ids=torch.tensor(tokens, device=self.device),
            attention_mask=mask,
            position_ids=position_ids if self.prefix.position_shift is None else position_ids.expand(3, -1, -1),
            cache=self.cache,
            use_cache=True,
            logits_to_keep=keep,
        ).logits


class Batched(Decoder):
    """An ordinary batch, with a copy of the prefix for each question. It suits any kind of layer.

    Padding between the prefix and a question would upset sliding windows and linear attention. So every question takes
    the same number of tokens at each step, and a short one starts its reply while a long one is still being read.
    """

    def __init__(self, model: Any, prefix: Prefix, cache: Any, seen: dict[int, int], mask: Any) -> None:
        super().__init__(model, prefix, cache, seen)
        self.questions, self.mask = list(seen), mask

    @classmethod
    def of(cls, model: Any, prefix: Prefix, questions: int) -> "Batched":
        cache = copy.deepcopy(prefix.cache)
        cache.reorder_cache(torch.zeros(questions, dtype=torch.long))
        mask = torch.ones((questions, len(prefix.tokens)), dtype=torch.long, device=model.device)
        return cls(model, prefix, cache, dict.fromkeys(range(questions), 0), mask)

    def feed(self, pending: Pending) -> tuple[int, Any]:
        if len(pending) < len(self.questions):
            rows = torch.tensor([self.questions.index(question) for question in pending])
            self.cache.reorder_cache(rows)
            self.questions, self.mask = list(pending), self.mask[rows]
        count = min(map(len, pending.values()))
        self.mask = torch.cat([self.mask, self.mask.new_ones((len(pending), count))], 1)
        positions = [self._positions(question, count) for question in pending]
        return count, self._run([tokens[:count] for tokens in pending.values()], positions, self.mask, 1)[:, 0]


class Packed(Decoder):
    """All the questions in one sequence, where each token sees the prefix and its own question.

    That needs no copy of the prefix, and no padding. It suits only models whose every layer has full attention.
    """

    def __init__(self, model: Any, prefix: Prefix, questions: int) -> None:
        super().__init__(model, prefix, copy.deepcopy(prefix.cache), dict.fromkeys(range(questions), 0))
        self.owners = torch.full((len(prefix.tokens),), _SHARED, device=self.device)  # of each key
        self.steps = 0

    def _drop_finished(self, pending: Pending) -> None:
        wanted = len(self.prefix.tokens) + sum(self.seen[question] for question in pending)
        if wanted < (1 - MOST_FINISHED) * len(self.owners):
            kept = torch.isin(self.owners, torch.tensor([_SHARED, *pending], device=self.device))
            self.owners = self.owners[kept]
            for layer in self.cache.layers:
                here = kept.to(layer.keys.device)
                layer.keys, layer.values = layer.keys[:, :, here], layer.values[:, :, here]

    def feed(self, pending: Pending) -> tuple[None, Any]:
        self._drop_finished(pending)
        self.steps += 1
        mine = torch.tensor([question for question, tokens in pending.items() for _ in tokens], device=self.device)
        self.owners = torch.cat([self.owners, mine])
        order, dtype = torch.arange(len(self.owners), device=self.device), self.model.dtype
        visible = ((self.owners == mine[:, None]) | (self.owners == _SHARED)) & (order <= order[-len(mine) :, None])
        mask = torch.zeros(visible.shape, dtype=dtype, device=self.device).masked_fill(~visible, torch.finfo(dtype).min)
        positions = [place for question, tokens in pending.items() for place in self._positions(question, len(tokens))]
        # A list, as under device_map a tensor would be moved to the first GPU, and then index the last one's states.
        last_of_each = [end - 1 for end in accumulate(map(len, pending.values()))]
        in_line = [token for tokens in pending.values() for token in tokens]
        return None, self._run([in_line], [positions], mask[None, None], last_of_each)[0]

    def successor(self, pending: Pending) -> Decoder:
        """Once replies are long, each would mostly attend over the others' keys, so they go on as a padded batch."""
        own = [self.seen[question] for question in pending]
        shared = len(self.prefix.tokens)
        if not pending or self.steps < SHORT_REPLY or shared + sum(own) <= MOST_WASTE * (shared + max(own)):
            return self
        questions = torch.tensor(list(pending), device=self.device)[:, None]
        visible = ((self.owners == questions) | (self.owners == _SHARED)).long()
        places = visible.argsort(dim=1, stable=True)[:, -(shared + max(own)) :]  # padding first, then its keys in order
        cache = DynamicCache(config=self.model.config)
        for number, layer in enumerate(self.cache.layers):
            here = places.to(layer.keys.device)
            cache.update(*(states[0][:, here].transpose(0, 1) for states in (layer.keys, layer.values)), number)
            layer.keys = layer.values = None
        return Batched(self.model, self.prefix, cache, dict(zip(pending, own, strict=True)), visible.gather(1, places))
