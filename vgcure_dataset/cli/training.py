"""Commands that fine-tune on the training rows, or hand them to another trainer."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from .arguments import named_values

DatasetOption = Annotated[
    str | None, Option(help="A dataset folder or Hub id. Default: VGCURE_DATASET, else ./vgcure.")
]
Count = Annotated[int | None, Option(min=1, help="Default: the preset's.")]
Amount = Annotated[float | None, Option(min=1e-12, help="Default: the preset's.")]


def train(
    model: Annotated[str, Option(help="The Hub id or folder of an image-text model.")],
    out: Annotated[Path, Option(help="Where the adapter goes. An interrupted run there is resumed.")] = Path("adapter"),
    dataset: DatasetOption = None,
    preset: Annotated[str | None, Option(help="qwen2-vl, internvl or cpu. Default: by machine and model.")] = None,
    merge: Annotated[bool, Option("--merge", help="Also save merged weights in OUT/merged.")] = False,
    samples: Annotated[int | None, Option(min=1, help="Train on this many rows. Default: the preset's.")] = None,
    held_out: Annotated[int | None, Option(min=0, help="Rows kept aside to measure the loss.")] = None,
    epochs: Amount = None,
    learning_rate: Amount = None,
    global_batch_size: Count = None,
    batch_size: Annotated[
        int | None, Option(min=1, help="Rows on each device at a time. Default: about one picture's.")
    ] = None,
    lora_rank: Count = None,
    lora_alpha: Count = None,
    dtype: Annotated[str | None, Option(help="float32, bfloat16 or float16. Default: the preset's.")] = None,
    processor_option: Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="May be repeated.")] = None,
    save_steps: Annotated[int, Option(min=1, help="Optimiser steps between checkpoints.")] = 25,
    seed: int = 0,
    tune: Annotated[str, Option(help="The parts that get an adapter: any of language,connector,vision.")] = "language",
    pack: Annotated[
        bool, Option(help="Take a picture's rows in one sequence. A batch then has fewer pictures.")
    ] = True,
    curriculum: Annotated[bool, Option("--curriculum", help="Go from the easiest graphs to the hardest.")] = False,
    weight: Annotated[
        list[str] | None, Option(metavar="NAME=TIMES", help="How often a config's or suite's rows come in an epoch.")
    ] = None,
    validation_steps: Annotated[
        int | None, Option(min=1, help="Steps between scorings of validation rows. Default: a fifth of all.")
    ] = None,
) -> None:
    """Fine-tune a model with LoRA on all of a dataset's training rows: MCDGraph, and any --split train."""
    from ..training.lora import train

    changes: dict[str, Any] = {
        "samples": samples,
        "held_out": held_out,
        "epochs": epochs,
        "learning_rate": learning_rate,
        "global_batch_size": global_batch_size,
        "batch_size": batch_size,
        "lora_rank": lora_rank,
        "lora_alpha": lora_alpha,
        "dtype": dtype,
        "seed": seed,
        "processor_options": named_values("--processor-option", processor_option),
        "tune": sorted({part.strip().lower() for part in tune.split(",")}),
        "pack": pack,
        "curriculum": curriculum,
        "weights": named_values("--weight", weight),
    }
    changes = {name: value for name, value in changes.items() if value is not None}
    if record := train(model, out, dataset, preset, merge, save_steps, validation_steps, **changes):
        if "held_out_loss_after" in record:
            print(
                f"Held-out loss: {record['held_out_loss_before']:.4f} before, {record['held_out_loss_after']:.4f} after"
            )
        if (out / "validation.csv").is_file():
            print(f"The validation scores are in {out / 'validation.csv'} and {out / 'validation.png'}")
        options = "".join(f",{name}={json.dumps(value)}" for name, value in record["processor_options"].items())
        print(f"Evaluate it with --model vgcure_hf --model_args 'pretrained={model},adapter={out}{options}'")
        if merge:
            print(f"Merged weights, for any other backend, are in {out / 'merged'}")


def export(
    form: Annotated[str, Option("--format", help="trl, verl, easyr1, llamafactory or internvl.")],
    out: Annotated[Path | None, Option(help="A new folder. Default: SUITE-FORMAT.")] = None,
    dataset: DatasetOption = None,
) -> None:
    """Write a dataset's training rows as the files that another trainer reads."""
    from ..store.dataset import Dataset
    from ..training.examples import TrainingSet
    from ..training.export import export

    source = TrainingSet.of(Dataset.open(dataset))
    out = out or Path(f"{source.name}-{form}")
    print(f"Exported {export(source, form, out):,} rows to {out}")
