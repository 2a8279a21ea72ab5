"""MCDGraph's rows in the form that TRL's trainer takes."""

from typing import Any

from ..errors import VGCureError
from ..store.dataset import Dataset, load
from ..suites import SUITES


def _conversations(rows: dict[str, list[Any]]) -> dict[str, list[Any]]:
    """Separate prompt and completion columns make TRL take the loss on the answer only."""
    return {
        "prompt": [[{"role": "user", "content": prompt}] for prompt in rows["prompt"]],
        "completion": [[{"role": "assistant", "content": answer}] for answer in rows["answer"]],
        "images": [[image.convert("RGB")] for image in rows["image"]],
    }


def training_split(dataset: Dataset, held_out: int, samples: int | None, seed: int) -> tuple[Any, Any]:
    """Shuffled training rows, and held-out ones (None if there are none). No graph is in both."""
    import datasets

    parts = [load(config.name, dataset.location, split="train") for config in SUITES["mcdgraph"].configs]
    rows = datasets.concatenate_datasets(parts).select_columns(["image", "prompt", "answer"]).shuffle(seed=seed)
    if held_out >= len(rows):
        raise VGCureError(f"--held-out {held_out} leaves none of the {len(rows)} rows to train on; lower it.")
    end = len(rows) if samples is None else min(len(rows), held_out + samples)
    train = rows.select(range(held_out, end)).with_transform(_conversations)
    return train, rows.select(range(held_out)).with_transform(_conversations) if held_out else None
