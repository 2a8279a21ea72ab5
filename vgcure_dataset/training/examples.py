"""A dataset's training rows, and the form in which TRL's trainer takes them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Self

from .. import registry
from ..errors import VGCureError
from ..store.dataset import Dataset
from ..store.schema import GRAPHS


@dataclass(frozen=True)
class TrainingSet:
    dataset: Dataset

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        if not dataset.training.suites:
            offered = next(suite.name for suite in registry.suites().values() if suite.split == "train")
            raise VGCureError(
                f"{dataset.location} has no training rows; run `vgcure build {offered}`, or build with --split train."
            )
        return cls(dataset.training)

    @property
    def name(self) -> str:
        return "_".join(self.dataset.suites)

    @property
    def fingerprint(self) -> str:
        return "+".join(record.fingerprint for record in self.dataset.suites.values())

    @property
    def configs(self) -> list[str]:
        return [config for config in self.dataset.files if config != GRAPHS]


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
    rows = datasets.concatenate_datasets(parts).select_columns(["image", "prompt", "answer", "graph_id"])
    rows = rows.shuffle(seed=seed)
    by_graph = defaultdict(list)
    for place, graph in enumerate(rows.with_format("arrow")["graph_id"].to_pylist()):
        by_graph[graph].append(place)
    aside: list[int] = []
    for places in by_graph.values():
        if len(aside) < held_out:
            aside += places
    kept = sorted(set(range(len(rows))).difference(aside))
    if not kept:
        raise VGCureError(f"--held-out {held_out} leaves none of the {len(rows)} rows to train on; lower it.")
    train, test = (rows.select(places).with_transform(_conversations) for places in (kept[:samples], aside[:held_out]))
    return train, test if held_out else None
