"""LoRA fine-tuning through TRL and peft."""

import json
import os
import re
from dataclasses import asdict, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..errors import VGCureError, first_line
from ..store.dataset import Dataset
from .examples import TrainingSet, training_split
from .models import load_model, load_processor
from .presets import PRESETS, Settings

RECORD = "vgcure_training.json"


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


def _earlier_record(out: Path, run: dict[str, Any]) -> dict[str, Any]:
    """What an interrupted run of the same training left in ``out``. Any other content is refused."""
    if (out / RECORD).is_file():
        record = json.loads((out / RECORD).read_text(encoding="utf-8"))
        if changed := [name for name in run if record.get(name) != run[name]]:
            raise VGCureError(f"{out} holds a run with another {changed[0]}; repeat its options, or use another --out.")
        return record
    if out.exists() and (out.is_file() or any(path.suffix != ".part" for path in out.iterdir())):
        raise VGCureError(f"{out} is not empty and is not a training run; give --out a new folder.")
    return run


def _save_record(out: Path, record: dict[str, Any]) -> None:
    draft = out / f"{RECORD}.part"
    draft.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
    draft.replace(out / RECORD)


def _last_checkpoint(out: Path) -> str | None:
    """The newest checkpoint that is whole. The trainer writes its state file last."""
    for path in sorted(out.glob("checkpoint-*"), key=lambda path: -int(re.sub(r"\D", "", path.name) or 0)):
        try:
            json.loads((path / "trainer_state.json").read_bytes())
        except (OSError, ValueError):
            continue
        return str(path)
    return None


def _language_layers(model: Any) -> list[str]:
    """The language model's linear layers. The vision encoder stays frozen, as in the paper's two trainers."""
    import torch

    inside = set(model.get_decoder().modules()) - {model.get_output_embeddings()}
    return [name for name, module in model.named_modules() if module in inside and isinstance(module, torch.nn.Linear)]


def train(
    model: str,
    out: Path,
    dataset: str | None = None,
    preset: str | None = None,
    merge: bool = False,
    save_steps: int = 25,
    **changes: Any,
) -> dict[str, Any] | None:
    """Train an adapter into ``out``, resuming if it was interrupted. The main process returns the run's record."""
    if preset not in (None, *PRESETS):
        raise VGCureError(f"Unknown preset {preset!r}; choose from {', '.join(PRESETS)}.")
    if not all(map(find_spec, ("torch", "trl", "peft"))):
        raise VGCureError('Training needs torch, TRL and peft; run pip install ".[train]" in the checkout.')
    source = TrainingSet.of(Dataset.open(dataset))

    import torch
    from peft import LoraConfig
    from transformers import set_seed
    from trl import SFTConfig, SFTTrainer

    if preset != "cpu" and (gpus := torch.cuda.device_count()) > 1 and "LOCAL_RANK" not in os.environ:
        raise VGCureError(
            f"There are {gpus} GPUs and no launcher; run `accelerate launch --num_processes {gpus} -m vgcure_dataset "
            "train ...`, or choose one with CUDA_VISIBLE_DEVICES=0."
        )
    preset, settings = _settings(model, preset, changes)
    accumulation = settings.accumulation(int(os.environ.get("WORLD_SIZE", "1")))
    record = _earlier_record(out, {"model": model, "dataset": source.fingerprint, **asdict(settings)})
    on_cpu = preset == "cpu" or not torch.accelerator.is_available()
    arguments = SFTConfig(
        output_dir=str(out),
        use_cpu=on_cpu,
        bf16=settings.dtype == "bfloat16",
        fp16=settings.dtype == "float16",
        activation_checkpointing=not on_cpu,
        per_device_train_batch_size=settings.batch_size,
        per_device_eval_batch_size=settings.batch_size,
        gradient_accumulation_steps=accumulation,
        learning_rate=settings.learning_rate,
        num_train_epochs=settings.epochs,
        lr_scheduler_type="cosine",
        warmup_steps=0.03,
        max_length=None,  # the default would cut picture tokens
        completion_only_loss=True,
        remove_unused_columns=False,
        ddp_find_unused_parameters=False,
        dataloader_pin_memory=not on_cpu,
        logging_steps=5,
        save_steps=save_steps,
        save_total_limit=2,
        seed=settings.seed,
        report_to="none",
    )
    with arguments.main_process_first():
        rows, held_out = training_split(source, settings.held_out, settings.samples, settings.seed)
    processor = load_processor(model, settings.processor_options)
    network = load_model(model, settings.dtype)
    set_seed(settings.seed)  # the adapter's first weights are drawn before the trainer seeds anything
    lora = LoraConfig(r=settings.lora_rank, lora_alpha=settings.lora_alpha, target_modules=_language_layers(network))
    trainer = SFTTrainer(
        network, arguments, train_dataset=rows, eval_dataset=held_out, processing_class=processor, peft_config=lora
    )

    def note(**facts: Any) -> None:
        record.update(facts)
        if trainer.is_world_process_zero():
            _save_record(out, record)

    checkpoint = _last_checkpoint(out)
    note(gradient_accumulation=accumulation, training_rows=len(rows))
    if held_out and "held_out_loss_before" not in record:
        note(held_out_loss_before=trainer.evaluate()["eval_loss"])
    if "steps" in record:  # finished earlier; only the merge may be left to do
        trainer.model.load_adapter(str(out), "default")
    else:
        trainer.train(resume_from_checkpoint=checkpoint)
        trainer.save_model()
        after = {"held_out_loss_after": trainer.evaluate()["eval_loss"]} if held_out else {}
        note(steps=trainer.state.global_step, resumed_from=checkpoint and Path(checkpoint).name, **after)
    if merge and trainer.is_world_process_zero():
        trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False).merge_and_unload().save_pretrained(
            out / "merged"
        )
        processor.save_pretrained(out / "merged")
    is_main = trainer.is_world_process_zero()
    trainer.accelerator.end_training()
    return record if is_main else None
