"""Commands that fine-tune on the training rows, or hand them to another trainer."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..core.recipe import numbers_in
from .arguments import named_values

DatasetOption = Annotated[
    str | None, Option(help="A dataset folder or Hub id. Default: VGCURE_DATASET, else ./vgcure.")
]
HIGHEST_LEVEL = 99
ABOVE_ZERO = 1e-12
PRESET = " Default: the preset's."


def train(
    model: Annotated[str, Option(help="The Hub id or folder of an image-text model.")],
    out: Annotated[Path, Option(help="Where the adapter goes. An interrupted run there is resumed.")] = Path("adapter"),
    dataset: DatasetOption = None,
    preset: Annotated[
        str | None,
        Option(help="The first settings: primer, qwen2-vl, internvl or cpu. Default: one for the machine and model."),
    ] = None,
    tasks: Annotated[
        str | None,
        Option(metavar="NAME,...", help="Train on an endless stream of these tasks, with nothing built first."),
    ] = None,
    levels: Annotated[str | None, Option(help="The stream's rungs or steps, such as 1-3. Default: all.")] = None,
    steps: Annotated[int | None, Option(min=1, help="How many optimiser steps to train on a stream." + PRESET)] = None,
    merge: Annotated[bool, Option("--merge", help="Also save merged weights in OUT/merged.")] = False,
    samples: Annotated[int | None, Option(min=1, help="Train on only this many rows." + PRESET)] = None,
    held_out: Annotated[
        int | None, Option(min=0, help="How many rows to keep aside to measure the loss." + PRESET)
    ] = None,
    epochs: Annotated[float | None, Option(min=ABOVE_ZERO, help="How often to go through the rows." + PRESET)] = None,
    learning_rate: Annotated[float | None, Option(min=ABOVE_ZERO, help="The peak learning rate." + PRESET)] = None,
    global_batch_size: Annotated[
        int | None, Option(min=1, help="Rows in one step, on all devices together; pictures on a stream." + PRESET)
    ] = None,
    batch_size: Annotated[
        int | None, Option(min=1, help="Rows on each device at a time. Default: about one picture's.")
    ] = None,
    lora_rank: Annotated[int | None, Option(min=1, help="The rank of the adapter." + PRESET)] = None,
    lora_alpha: Annotated[int | None, Option(min=1, help="The scale of the adapter." + PRESET)] = None,
    dtype: Annotated[str | None, Option(help="float32, bfloat16 or float16." + PRESET)] = None,
    processor_option: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=VALUE", help="An option of the picture processor, such as max_pixels=802816; may be repeated."
        ),
    ] = None,
    save_steps: Annotated[int, Option(min=1, help="Optimiser steps between checkpoints.")] = 25,
    seed: Annotated[int, Option(help="Decides the order of the rows and the adapter's first weights.")] = 0,
    tune: Annotated[str | None, Option(help="The parts that learn: any of language,connector,vision." + PRESET)] = None,
    pack: Annotated[
        bool, Option(help="Put a picture's rows in one sequence, which is faster. A batch then has fewer pictures.")
    ] = True,
    curriculum: Annotated[bool, Option("--curriculum", help="Go from the easiest graphs to the hardest.")] = False,
    weight: Annotated[
        list[str] | None,
        Option(metavar="NAME=TIMES", help="How often a config's or suite's rows come in an epoch; may be repeated."),
    ] = None,
    validation_steps: Annotated[
        int | None, Option(min=1, help="Steps between scorings of the validation rows. Default: a fifth of the run.")
    ] = None,
) -> None:
    """Fine-tune a model with LoRA, on a stream of problems or on all of a dataset's training rows."""
    import datasets

    from ..training.lora import train

    datasets.disable_progress_bars()  # it would draw one for each config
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
        "tune": None if tune is None else sorted({part.strip().lower() for part in tune.split(",")}),
        "tasks": tasks,
        "levels": None if levels is None else list(numbers_in("--levels", levels, HIGHEST_LEVEL)),
        "max_steps": steps,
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
        print(
            f"Evaluate it with `vgcure eval {out}`, or give lmms-eval --model vgcure_hf --model_args pretrained={out}"
        )
        if merge:
            print(f"Merged weights, for any other backend, are in {out / 'merged'}")


def export(
    form: Annotated[str, Option("--format", help="The trainer: trl, verl, easyr1, llamafactory or internvl.")],
    out: Annotated[Path | None, Option(help="A new folder. Default: SUITE-FORMAT.")] = None,
    dataset: DatasetOption = None,
    prompt: Annotated[
        str | None, Option(help="direct (the default), or reason, which asks for reasoning first.")
    ] = None,
) -> None:
    """Write a dataset's training rows as the files that another trainer reads, with its settings for them."""
    from ..core import Condition
    from ..dataset.store.dataset import Dataset
    from ..training.examples import TrainingSet
    from ..training.export import export

    source = TrainingSet.of(Dataset.open(dataset))
    out = out or Path(f"{source.name}-{form}")
    count = export(source, form, out, Condition.from_environment(prompt=prompt))
    print(f"Exported {count:,} rows to {out}, where README.md has the trainer's settings")
