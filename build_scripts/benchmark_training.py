"""Measure the rows a second that `vgcure train` takes on VGCure's tasks, packed and separate, in CPU time.

The separate rows encode their picture each time, as in an ordinary trainer. They all take about as long, so a few do.
"""

import argparse
import json
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import vgcure_dataset
from vgcure_dataset.dataset.store.dataset import Dataset
from vgcure_dataset.evaluation.local.loading import load_model, load_processor
from vgcure_dataset.training.examples import TrainingSet, training_split
from vgcure_dataset.training.presets import PRESETS, Settings
from vgcure_dataset.training.trainer import make_trainer, trainer_arguments


def rows_a_second(name: str, source: TrainingSet, settings: Settings, out: Path) -> float:
    rows, _ = training_split(source, 0, settings.samples, settings.seed, settings.pack)
    model, processor = load_model(name, settings.dtype), load_processor(name, settings.processor_options)
    arguments = trainer_arguments(settings, out, on_cpu=True, save_steps=len(rows))
    trainer, _ = make_trainer(model, processor, rows, None, settings, arguments)
    if not settings.pack:
        del model.get_encoder(modality="image").forward  # the one that remembers
    start = time.process_time()
    trainer.train()
    return len(rows) / (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolVLM-256M-Instruct")
    parser.add_argument("--no-tiling", action="store_true", help="SmolVLM's do_image_splitting=False")
    parser.add_argument("--separate-rows", type=int, default=2)
    arguments = parser.parse_args()
    options = {"do_image_splitting": False} if arguments.no_tiling else {}
    usual = replace(PRESETS["qwen2-vl"], epochs=1, dtype="float32", processor_options=options)
    with tempfile.TemporaryDirectory() as scratch:
        folder = vgcure_dataset.build(out=Path(scratch, "vgcure"), split="train", graphs=1, structures="er", jobs=1)
        source = TrainingSet.of(Dataset.open(folder))
        packed, separate = (
            rows_a_second(arguments.model, source, settings, Path(scratch, "adapter"))
            for settings in (usual, replace(usual, pack=False, samples=arguments.separate_rows))
        )
    figures = {"packed_rows_a_second": packed, "separate_rows_a_second": separate, "times_faster": packed / separate}
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}, indent=2))


if __name__ == "__main__":
    main()
