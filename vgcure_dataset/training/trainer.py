"""TRL's trainer, set up to follow a schedule with a LoRA adapter."""

import os
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

import datasets
from transformers import TrainerCallback, set_seed
from trl import SFTConfig, SFTTrainer
from trl.trainer.sft_trainer import DataCollatorForVisionLanguageModeling

from ..core.support.progress import note
from ..evaluation.local.loading import TRAINING_RECORD
from .cpu import PackedCpuTrainer
from .examples import row_facts
from .packing import PackingCollator, why_not_packed
from .parts import adapter_config, reuse_frozen_encoder
from .presets import Settings
from .schedule import Places, schedule


def processes() -> int:
    return int(os.environ.get("WORLD_SIZE", "1"))


def trainer_arguments(settings: Settings, out: Path, on_cpu: bool, save_steps: int) -> SFTConfig:
    """To the trainer, a run is one pass over the schedule, and each of its examples is a whole batch of rows."""
    return SFTConfig(
        output_dir=str(out),
        use_cpu=on_cpu,
        bf16=settings.dtype == "bfloat16",
        fp16=settings.dtype == "float16",
        activation_checkpointing=not on_cpu,
        num_train_epochs=1,
        train_sampling_strategy="sequential",
        per_device_train_batch_size=1,
        per_device_eval_batch_size=1,
        learning_rate=settings.learning_rate,
        lr_scheduler_type="cosine",
        warmup_steps=0.03,
        max_length=None,  # the default would cut picture tokens
        completion_only_loss=True,
        remove_unused_columns=False,
        ddp_find_unused_parameters="vision" in settings.tune,  # some models leave out their encoder's last layer
        dataloader_pin_memory=not on_cpu,
        logging_steps=5,
        save_steps=save_steps,
        save_total_limit=2,
        seed=settings.seed,
        report_to="none",
    )


class _TrueLogs(TrainerCallback):
    """Corrects what the trainer logs of a run whose epochs it cannot see, and whose mask is no count of tokens."""

    def __init__(self, epochs: float) -> None:
        self.epochs = epochs

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **others: Any) -> None:
        for name in ("num_tokens", "eval_num_tokens", "train_samples_per_second", "eval_samples_per_second"):
            logs.pop(name, None)
        if "epoch" in logs:
            logs["epoch"] *= self.epochs


class RecordInCheckpoints(TrainerCallback):
    """So that a checkpoint brings its base and its picture settings, wherever it is copied to."""

    def on_save(self, args: Any, state: Any, control: Any, **others: Any) -> None:
        if state.is_world_process_zero:
            shutil.copy(Path(args.output_dir, TRAINING_RECORD), f"{args.output_dir}/checkpoint-{state.global_step}")


def _batches_of(rows: Any, batches: list[Places]) -> Any:
    """A dataset of batches, whose column ``rows`` is read when it is needed."""

    def read(some: dict[str, list[Places]]) -> dict[str, list[Any]]:
        # TRL knows a dataset of pictures by a column named ``images``.
        return {"rows": [[rows[place] for place in batch] for batch in some["places"]], "images": some["places"]}

    return datasets.Dataset.from_dict({"places": batches}).with_transform(read)


def collator_for(model: Any, processor: Any, settings: Settings, arguments: Any) -> tuple[Any, bool]:
    """What makes a batch of some rows, and whether it packs them."""
    if settings.pack and not (reason := why_not_packed(model)):
        return PackingCollator(model, processor), True
    if settings.pack:
        note(f"Training on separate rows, which is slower, because {reason}.", show=arguments.process_index == 0)
    return DataCollatorForVisionLanguageModeling(processor, completion_only_loss=True), False


def make_trainer(
    model: Any, processor: Any, rows: Any, held_out: Any, settings: Settings, arguments: SFTConfig
) -> tuple[SFTTrainer, bool]:
    """A trainer for some rows of ``training_split``, and whether it packs them."""
    collator, is_packed = collator_for(model, processor, settings, arguments)
    settings = replace(settings, pack=is_packed)
    batches, arguments.gradient_accumulation_steps = schedule(row_facts(rows), settings, processes())
    set_seed(settings.seed)  # the adapter's first weights are drawn before the trainer seeds anything
    kind = PackedCpuTrainer if settings.pack and arguments.use_cpu else SFTTrainer
    trainer = kind(
        model,
        arguments,
        data_collator=lambda one_batch: collator(one_batch[0]["rows"]),
        train_dataset=_batches_of(rows, batches),
        eval_dataset=held_out and _batches_of(held_out, [[place] for place in range(len(held_out))]),
        processing_class=processor,
        callbacks=[_TrueLogs(settings.epochs)],
        peft_config=adapter_config(model, settings),
    )
    reuse_frozen_encoder(model)
    return trainer, settings.pack
