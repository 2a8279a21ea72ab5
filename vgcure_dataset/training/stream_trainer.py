"""Training on a stream of problems. Each batch is made when it is due, so that the curriculum can follow success."""

import io
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import torch
from accelerate.utils import gather_object
from peft import get_peft_model
from PIL import Image
from transformers import Trainer, TrainingArguments, set_seed

from ..core import Condition, Row
from ..core.support.seeds import seeded
from .cpu import quickly
from .curriculum import Curriculum
from .examples import chat, taught_reply
from .packing import NO_LOSS
from .parts import adapter_config, parameter_groups, reuse_frozen_encoder
from .presets import Settings
from .stream import Stream
from .trainer import collator_for

SUCCESS = "vgcure_success"  # the curriculum's entry in the trainer's state, which checkpoints keep


def _examples(rows: Sequence[Row], condition: Condition) -> list[dict[str, Any]]:
    pictures = {png: Image.open(io.BytesIO(png)).convert("RGB") for png in {row["image"]["bytes"] for row in rows}}
    return [
        {
            "prompt": chat("user", row["prompt"]),
            "completion": chat("assistant", taught_reply(row, condition)),
            "images": [pictures[row["image"]["bytes"]]],
        }
        for row in rows
    ]


def rows_right(is_answer: Any, is_right: Any) -> list[bool]:
    """Whether each row's every token was the likeliest. A row's answer is a run of tokens that have labels.

    >>> rows_right(torch.tensor([[0, 1, 1, 0, 1]]).bool(), torch.tensor([True, False, True]))
    [False, True]
    """
    starts = is_answer & ~torch.nn.functional.pad(is_answer, (1, -1))
    lengths = starts.flatten().cumsum(0)[is_answer.flatten()].bincount()[1:]
    return [bool(row.all()) for row in is_right.split(lengths.tolist())]


class StreamTrainer(Trainer):
    """Its dataset has only the number of each picture in the run. ``is_packed`` says whether rows are packed."""

    def __init__(self, model: Any, processor: Any, stream: Stream, settings: Settings, arguments: TrainingArguments):
        self.stream = stream
        self._outcomes: list[tuple[int, float]] = []
        self._collator, self.is_packed = collator_for(model, processor, settings, arguments)
        set_seed(settings.seed)  # the adapter's first weights are drawn before the trainer seeds anything
        adapted = get_peft_model(model, adapter_config(model, settings))
        for weights in (weights for weights in adapted.parameters() if weights.requires_grad):
            weights.data = weights.data.float()  # a small step would be rounded away in 16 bits
        optimizer = torch.optim.AdamW(parameter_groups(model, settings), betas=(0.9, 0.98), weight_decay=0, fused=True)
        pictures = range(arguments.max_steps * settings.global_batch_size)
        super().__init__(
            adapted,
            arguments,
            data_collator=lambda numbers: {"numbers": numbers},
            train_dataset=pictures,
            processing_class=processor,
            optimizers=(optimizer, None),
        )
        self.model_accepts_loss_kwargs = False  # so each batch's mean loss is averaged over the step
        reuse_frozen_encoder(model)

    @property
    def curriculum(self) -> Curriculum:
        levels = self.stream.levels
        return Curriculum(levels, self.state.stateful_callbacks.setdefault(SUCCESS, [None] * len(levels)))

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        curriculum = self.curriculum
        places = [curriculum.choose(seeded(self.args.seed, "level", number)) for number in inputs["numbers"]]
        pictures = [
            self.stream.rows(self.stream.levels[at], number)
            for at, number in zip(places, inputs["numbers"], strict=True)
        ]
        examples = _examples([row for rows in pictures for row in rows], self.stream.condition)
        batch = self._prepare_inputs(dict(self._collator(examples)))
        next_tokens = batch.pop("labels")[:, 1:]
        is_answer = next_tokens != NO_LOSS
        kept = is_answer.any(0).nonzero()[:, 0]
        with quickly(model, self.args) if self.is_packed and self.args.use_cpu else nullcontext():
            logits = model(**batch, logits_to_keep=kept, use_cache=False).logits[is_answer[:, kept]].float()
        right = iter(rows_right(is_answer, logits.argmax(-1) == next_tokens[is_answer]))
        self._outcomes += [
            (at, sum(next(right) for _ in rows) / len(rows)) for at, rows in zip(places, pictures, strict=True)
        ]
        if self.accelerator.sync_gradients:  # the step's last batch
            curriculum.update(gather_object(self._outcomes), (self.state.global_step + 1) / self.state.max_steps)
            self._outcomes.clear()
        return torch.nn.functional.cross_entropy(logits, next_tokens[is_answer])

    def log(self, logs: dict[str, float], *others: Any) -> None:
        """With the loss goes each level's running success."""
        for level, success in zip(self.stream.levels, self.curriculum.success, strict=True):
            if "loss" in logs and success is not None:
                logs[f"success/{level.suite}_{level.number}".removesuffix("_0")] = round(success, 3)
        super().log(logs, *others)


def stream_arguments(settings: Settings, usual: Any, processes: int) -> Any:
    """The ``usual`` arguments of a run, for ``settings.max_steps`` steps of whole pictures."""
    steps = settings.max_steps or 0
    each = settings.batch_size or max(
        size for size in (1, 2, 3, 4) if settings.global_batch_size // processes % size == 0
    )
    usual.max_steps, usual.per_device_train_batch_size = steps, each
    usual.gradient_accumulation_steps = replace(settings, batch_size=each).accumulation(processes)
    # A steady rate, which falls over the last quarter.
    usual.lr_scheduler_type, usual.warmup_steps = "warmup_stable_decay", min(20, steps // 4)
    usual.lr_scheduler_kwargs = {"num_decay_steps": steps // 4, "decay_type": "linear"}
    usual.logging_steps = 25
    return usual
