"""LoRA fine-tuning through TRL and peft."""

import json
import os
import re
from dataclasses import asdict, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..core.support.errors import VGCureError, first_line
from ..dataset.store.dataset import Dataset
from ..evaluation.local.loading import load_model, load_processor, without_cudnn_attention
from .examples import TrainingSet, training_split
from .presets import PRESETS, Settings
from .record import earlier_record, save_record


def _settings(model: str, preset: str | None, changes: dict[str, Any]) -> tuple[str, Settings]:
    import torch
    from transformers import AutoConfig

    try:
        kind = AutoConfig.from_pretrained(model).model_type
    except (OSError, ValueError) as error:
        raise VGCureError(f"Cannot load {model} ({first_line(error)}); give --model a Hub id or a folder.") from error
    for_a_gpu = "internvl" if kind == "internvl" else "qwen2-vl"
    preset = preset or (for_a_gpu if torch.accelerator.is_available() else "cpu")
    if preset == "cpu" and kind in ("idefics3", "smolvlm"):  # 17 tiles a picture are too slow for a CPU
        changes = changes | {"processor_options": {"do_image_splitting": False} | changes.get("processor_options", {})}
    return preset, replace(PRESETS[preset], **changes)


def _last_checkpoint(out: Path) -> str | None:
    """The newest checkpoint that is whole. The trainer writes its state file last."""
    for path in sorted(out.glob("checkpoint-*"), key=lambda path: -int(re.sub(r"\D", "", path.name) or 0)):
        try:
            json.loads((path / "trainer_state.json").read_bytes())
        except (OSError, ValueError):
            continue
        return str(path)
    return None


def train(
    model: str,
    out: Path,
    dataset: str | None = None,
    preset: str | None = None,
    merge: bool = False,
    save_steps: int = 25,
    validation_steps: int | None = None,
    **changes: Any,
) -> dict[str, Any] | None:
    """Train an adapter into ``out``, resuming if it was interrupted. The main process returns the run's record."""
    if preset not in (None, *PRESETS):
        raise VGCureError(f"Unknown preset {preset!r}; choose from {', '.join(PRESETS)}.")
    if not all(map(find_spec, ("torch", "trl", "peft"))):
        raise VGCureError('Training needs torch, TRL and peft; run pip install ".[train]" in the checkout.')
    source = TrainingSet.of(Dataset.open(dataset))

    import torch

    from .trainer import make_trainer, processes, trainer_arguments
    from .validation import Validation

    if preset != "cpu" and (gpus := torch.cuda.device_count()) > 1 and "LOCAL_RANK" not in os.environ:
        raise VGCureError(
            f"There are {gpus} GPUs and no launcher; run `accelerate launch --num_processes {gpus} -m vgcure_dataset "
            "train ...`, or choose one with CUDA_VISIBLE_DEVICES=0."
        )
    preset, settings = _settings(model, preset, changes)
    settings.accumulation(processes())  # so that a batch size that does not fit is refused before the model is loaded
    source.check_names(settings.weights)
    record = earlier_record(out, {"model": model, "dataset": source.fingerprint, **asdict(settings)})
    arguments = trainer_arguments(settings, out, preset == "cpu" or not torch.accelerator.is_available(), save_steps)
    with arguments.main_process_first():
        rows, held_out = training_split(source, settings.held_out, settings.samples, settings.seed, settings.pack)
    processor = load_processor(model, settings.processor_options)
    network = load_model(model, settings.dtype)
    trainer, packed = make_trainer(network, processor, rows, held_out, settings, arguments)
    if source.validation.suites:
        options = settings.processor_options
        trainer.add_callback(Validation(source.validation, network, processor, options, out, validation_steps))

    is_main = trainer.is_world_process_zero()

    def note(**facts: Any) -> None:
        record.update(facts)
        if is_main:
            save_record(out, record)

    checkpoint = _last_checkpoint(out)
    note(packed=packed, gradient_accumulation=arguments.gradient_accumulation_steps, training_rows=len(rows))
    # Not trainer.evaluate(): accelerate would then take the model as prepared, and never join the processes' gradients.
    arguments.eval_on_start = bool(held_out) and not checkpoint
    if "steps" in record:  # finished earlier; only the merge may be left to do
        trainer.model.load_adapter(str(out), "default", strict_adapter_check="error")
    else:
        with without_cudnn_attention():
            trainer.train(resume_from_checkpoint=checkpoint)
        trainer.save_model()
        if held_out:
            before = trainer.state.log_history[0]["eval_loss"]  # a checkpoint keeps the history
            note(held_out_loss_before=before, held_out_loss_after=trainer.evaluate()["eval_loss"])
        note(steps=trainer.state.global_step, resumed_from=checkpoint and Path(checkpoint).name)
    if merge and is_main:
        tuned = trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False)
        tuned.merge_and_unload().save_pretrained(out / "merged")
        processor.save_pretrained(out / "merged")
    trainer.accelerator.end_training()
    return record if is_main else None
