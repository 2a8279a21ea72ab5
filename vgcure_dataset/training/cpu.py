"""A faster step for packed rows on a CPU. It computes the same loss as TRL's, and skips what the loss does not need."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from peft.helpers import disable_input_dtype_casting
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.modeling_utils import ALL_ATTENTION_FUNCTIONS
from trl import SFTTrainer

from .packing import NO_LOSS

QUERIES_AT_ONCE = 128


def _attention_in_blocks(
    module: Any, query: Any, key: Any, value: Any, attention_mask: Any, **options: Any
) -> tuple[Any, None]:
    """Each block of queries meets only the keys that one of them may see, which in packed rows are few.

    Tensors have the axes batch, head, token and feature.
    """
    is_packed = attention_mask is not None and attention_mask.is_floating_point() and len(query) == 1
    is_encoder = attention_mask is None and not getattr(module, "is_causal", True)
    if not (is_packed or is_encoder) or options.get("dropout"):
        return sdpa_attention_forward(module, query, key, value, attention_mask, **options)
    query = query * (options.get("scaling") or query.shape[-1] ** -0.5)
    query = query.unflatten(1, (key.shape[1], -1))  # several query heads may share a key head
    outputs = []
    for number, block in enumerate(query.split(QUERIES_AT_ONCE, dim=-2)):
        keys, values, bias = key, value, 0
        if is_packed:
            rows = attention_mask[0, 0].split(QUERIES_AT_ONCE)[number]
            seen = (rows.amax(0) == 0).nonzero()[:, 0]
            keys, values, bias = key.index_select(2, seen), value.index_select(2, seen), rows[:, seen]
        scores = (block.flatten(2, 3) @ keys.mT).unflatten(2, block.shape[2:4])
        weights = (scores + bias if is_packed else scores).softmax(-1)
        outputs.append((weights.flatten(2, 3) @ values).unflatten(2, block.shape[2:4]))
    return torch.cat(outputs, dim=-2).flatten(1, 2).transpose(1, 2).contiguous(), None


@contextmanager
def quickly(model: Any, arguments: Any) -> Iterator[None]:
    """Surround a forward pass over packed rows."""
    ALL_ATTENTION_FUNCTIONS["sdpa"] = _attention_in_blocks
    try:
        # peft would copy each layer's input to float32, only for autocast to copy it back.
        with disable_input_dtype_casting(model, active=arguments.bf16):
            yield
    finally:
        del ALL_ATTENTION_FUNCTIONS["sdpa"]


class PackedCpuTrainer(SFTTrainer):
    """Takes logits only where there is a label. TRL does that only on a GPU, and most packed tokens have none."""

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        next_tokens = inputs["labels"][0, 1:]
        places = (next_tokens != NO_LOSS).nonzero()[:, 0]
        given = {name: value for name, value in inputs.items() if name != "labels"}
        with quickly(model, self.args):
            logits = model(**given, logits_to_keep=places, use_cache=False).logits[0]
        loss = torch.nn.functional.cross_entropy(logits.float(), next_tokens[places], reduction="sum")
        if num_items_in_batch is None:
            return loss / len(places)
        # That counts the labels of all processes, whose gradients will be averaged.
        return loss / num_items_in_batch * self.accelerator.num_processes
