"""LoRA fine-tuning through TRL and peft."""

import json
import os
import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import asdict, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from ..core import Row
from ..core.support.errors import VGCureError, first_line
from ..dataset.store.dataset import Dataset
from ..evaluation.local import loading
from ..evaluation.saved_replies import in_use
from .examples import TrainingSet, question_configs, training_split
from .presets import PRESETS, SMOLVLM_PICTURES, Settings
from .record import earlier_record, save_record
from .stream import Stream

_Loader = Callable[[], tuple[Any, Any]]  # of the model and its processor


def _settings(model: str, preset: str | None, changes: dict[str, Any]) -> tuple[str, Settings]:
    import torch
    from transformers import AutoConfig

    try:
        kind = AutoConfig.from_pretrained(model).model_type
    except (OSError, ValueError) as error:
        raise VGCureError(f"Cannot load {model} ({first_line(error)}); give --model a Hub id or a folder.") from error
    for_a_gpu = "internvl" if kind == "internvl" else "qwen2-vl"
    preset = preset or (for_a_gpu if torch.accelerator.is_available() else "cpu")
    if changes.get("tasks") not in (None, PRESETS[preset].tasks):  # a preset's levels are those of its own tasks
        changes = {"levels": None} | changes
    pictures = SMOLVLM_PICTURES.get(preset, {}) if kind in ("idefics3", "smolvlm") else {}
    settings = replace(
        PRESETS[preset], **changes | {"processor_options": pictures | changes.get("processor_options", {})}
    )
    if settings.dtype == "auto":  # on a CPU without instructions for it, bfloat16 is several times slower
        capabilities = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}
        has_units = capabilities.get("amx_bf16") or capabilities.get("avx512_bf16")
        settings = replace(settings, dtype="bfloat16" if has_units or torch.accelerator.is_available() else "float32")
    return preset, settings


class _Prepared(NamedTuple):
    trainer: Any
    validation: Sequence[Row]
    facts: dict[str, Any]  # for the run's record


def _on_a_stream(stream: Stream, load: _Loader, settings: Settings, arguments: Any) -> _Prepared:
    from .stream_trainer import StreamTrainer
    from .validation import USUAL_PICTURES

    trainer = StreamTrainer(*load(), stream, settings, arguments)
    return _Prepared(trainer, stream.sample(USUAL_PICTURES), {"packed": trainer.is_packed})


def _on_a_dataset(source: TrainingSet, load: _Loader, settings: Settings, arguments: Any) -> _Prepared:
    from .trainer import make_trainer

    with arguments.main_process_first():
        rows, held_out = training_split(source, settings.held_out, settings.samples, settings.seed, settings.pack)
    trainer, packed = make_trainer(*load(), rows, held_out, settings, arguments)
    validation = [row for config in question_configs(source.validation) for row in source.validation.rows(config)]
    return _Prepared(trainer, validation, {"packed": packed, "training_rows": len(rows)})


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
    is_a_stream = bool(changes.get("tasks") or (preset and PRESETS[preset].tasks))
    if is_a_stream and (dataset or changes.keys() & {"samples", "held_out", "epochs"} or changes.get("weights")):
        raise VGCureError("A stream has no --dataset, --samples, --held-out, --epochs or --weight; leave those out.")
    source = None if is_a_stream else TrainingSet.of(Dataset.open(dataset))

    import torch

    from .stream_trainer import stream_arguments
    from .trainer import processes, trainer_arguments
    from .validation import refuse_sharded_weights

    refuse_sharded_weights()
    if preset != "cpu" and (gpus := torch.cuda.device_count()) > 1 and "LOCAL_RANK" not in os.environ:
        raise VGCureError(
            f"There are {gpus} GPUs and no launcher; run `accelerate launch --num_processes {gpus} -m vgcure_dataset "
            "train ...`, or choose one with CUDA_VISIBLE_DEVICES=0."
        )
    preset, settings = _settings(model, preset, changes)
    settings.accumulation(processes())  # so that a batch size that does not fit is refused before the model is loaded
    model = loading.name_or_folder(model)
    revision = loading.trained_revision(loading.how_trained(str(out.resolve())), model)
    base = {"model": model, "base_model": loading.content_id(model, "config.json", revision)}
    arguments = trainer_arguments(settings, out, preset == "cpu" or not torch.accelerator.is_available(), save_steps)
    record = earlier_record(out, {**base, "dataset": source.fingerprint if source else None, **asdict(settings)})

    def load() -> tuple[Any, Any]:
        processor = loading.load_processor(model, settings.processor_options, revision=revision)
        return loading.load_model(model, settings.dtype, revision=revision), processor

    with in_use(out) if arguments.process_index == 0 else nullcontext():
        if source:
            source.check_names(settings.weights)
            prepared = _on_a_dataset(source, load, settings, arguments)
        else:
            stream = Stream.of(settings.tasks or "", settings.seed, settings.levels)
            prepared = _on_a_stream(stream, load, settings, stream_arguments(settings, arguments, processes()))
        return _finish(prepared, record, out, merge, validation_steps)


def _finish(
    prepared: _Prepared, record: dict[str, Any], out: Path, merge: bool, validation_steps: int | None
) -> dict[str, Any] | None:
    """Do whatever of the run its record does not show as done."""
    from .trainer import RecordInCheckpoints
    from .validation import ValidationCallback

    trainer, validation, facts = prepared
    trainer.add_callback(RecordInCheckpoints())
    if validation:
        trainer.add_callback(ValidationCallback(trainer, validation, every=validation_steps))
    held_out, is_main = trainer.eval_dataset, trainer.is_world_process_zero()

    def note(**facts: Any) -> None:
        record.update(facts)
        if is_main:
            save_record(out, record)

    checkpoint = _last_checkpoint(out)
    note(gradient_accumulation=trainer.args.gradient_accumulation_steps, **facts)
    # Not trainer.evaluate(): accelerate would then take the model as prepared, and never join the processes' gradients.
    trainer.args.eval_on_start = bool(held_out) and not checkpoint
    if "steps" in record:  # finished earlier; only the merge may be left to do
        trainer.model.load_adapter(str(out), "default", strict_adapter_check="error")
    else:
        with loading.without_cudnn_attention():
            trainer.train(resume_from_checkpoint=checkpoint)
        trainer.save_model()
        if held_out:
            history = trainer.state.log_history  # a checkpoint keeps it
            before = next(log["eval_loss"] for log in history if "eval_loss" in log)
            note(held_out_loss_before=before, held_out_loss_after=trainer.evaluate()["eval_loss"])
        note(steps=trainer.state.global_step, resumed_from=checkpoint and Path(checkpoint).name)
    if merge and is_main:
        tuned = trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False)
        tuned.merge_and_unload().save_pretrained(out / "merged")
        trainer.processing_class.save_pretrained(out / "merged")
    trainer.accelerator.end_training()
    return record if is_main else None
