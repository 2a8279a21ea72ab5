"""A dataset's training rows, and the form in which TRL's trainer takes them."""

from dataclasses import dataclass
from typing import Any, Self

from .. import registry
from ..errors import VGCureError
from ..store.dataset import Dataset
from ..store.manifest import Manifest, data_files


@dataclass(frozen=True)
class TrainingSet:
    dataset: Dataset
    builds: Manifest

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        builds = {name: record for name, record in dataset.suites.items() if record.files[0].split == "train"}
        if not builds:
            offered = next(suite.name for suite in registry.suites().values() if suite.split == "train")
            raise VGCureError(f"{dataset.location} has no training rows; run `vgcure build {offered}`.")
        return cls(dataset, builds)

    @property
    def name(self) -> str:
        return "_".join(self.builds)

    @property
    def fingerprint(self) -> str:
        return "+".join(record.fingerprint for record in self.builds.values())

    @property
    def configs(self) -> list[str]:
        return list(data_files(self.builds))


def _conversations(rows: dict[str, list[Any]]) -> dict[str, list[Any]]:
    """Separate prompt and completion columns make TRL take the loss on the answer only."""
    return {
        "prompt": [[{"role": "user", "content": prompt}] for prompt in rows["prompt"]],
        "completion": [[{"role": "assistant", "content": answer}] for answer in rows["answer"]],
        "images": [[image.convert("RGB")] for image in rows["image"]],
    }


def training_split(source: TrainingSet, held_out: int, samples: int | None, seed: int) -> tuple[Any, Any]:
    """Shuffled training rows, and held-out ones (None if there are none). No graph is in both."""
    import datasets

    parts = [source.dataset.load(config, split="train") for config in source.configs]
    rows = datasets.concatenate_datasets(parts).select_columns(["image", "prompt", "answer"]).shuffle(seed=seed)
    if held_out >= len(rows):
        raise VGCureError(f"--held-out {held_out} leaves none of the {len(rows)} rows to train on; lower it.")
    end = len(rows) if samples is None else min(len(rows), held_out + samples)
    train = rows.select(range(held_out, end)).with_transform(_conversations)
    return train, rows.select(range(held_out)).with_transform(_conversations) if held_out else None
