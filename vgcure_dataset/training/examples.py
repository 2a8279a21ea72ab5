"""A dataset's training rows, and the form in which TRL's trainer takes them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

from ..core import Condition, Row, registry
from ..core.row import config_of
from ..core.support.errors import VGCureError
from ..core.support.seeds import seeded
from ..dataset.store.dataset import Dataset
from ..dataset.store.schema import GRAPHS

_FACTS = ["id", "graph_id", "num_edges"]  # what a schedule needs


def question_configs(dataset: Dataset) -> list[str]:
    return [config for config in dataset.files if config != GRAPHS]


def difficulty(row: Row) -> int:
    """How hard a row's picture is, within its suite: its number of edges, which rises with the ladder's rungs."""
    return row["num_edges"]


def chat(role: str, text: str) -> list[dict[str, str]]:
    return [{"role": role, "content": text}]


def may_reason(row: Row, condition: Condition) -> bool:
    return condition.asks_for_reasoning or registry.tasks()[config_of(row["id"])].invites_reasoning


def taught_reply(row: Row, condition: Condition) -> str:
    """The right reply, in the form that is asked for. We have no reasoning to put before it."""
    return f"Answer: {row['answer']}" if may_reason(row, condition) else row["answer"]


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
        return question_configs(self.dataset)

    @property
    def validation(self) -> Dataset:
        return self.dataset.in_split("validation")

    def check_names(self, names: Iterable[str]) -> None:
        """Raise unless each is a config or a suite with training rows."""
        for name in names:
            if name not in (*self.configs, *self.dataset.suites):
                raise VGCureError(
                    f"--weight names {name!r}, which has no training rows here; give one of the suites "
                    f"{', '.join(self.dataset.suites)}, or a config that `vgcure show` lists."
                )


def _conversations(rows: dict[str, list[Any]]) -> dict[str, list[Any]]:
    """Separate prompt and completion columns make TRL take the loss on the answer only."""
    answers = zip(rows["id"], rows["answer"], strict=True)
    replies = (taught_reply({"id": name, "answer": answer}, Condition()) for name, answer in answers)
    return {
        "prompt": [chat("user", prompt) for prompt in rows["prompt"]],
        "completion": [chat("assistant", reply) for reply in replies],
        "images": [[image.convert("RGB")] for image in rows["image"]],
    }


def row_facts(rows: Any) -> list[Row]:
    """The columns of some rows of ``training_split`` that say what each is, without its picture."""
    return list(rows.select_columns(_FACTS).with_format("arrow")[:].to_pylist())


def training_split(
    source: TrainingSet, held_out: int, samples: int | None, seed: int, whole_graphs: bool = False
) -> tuple[Any, Any]:
    """Shuffled training rows, and held-out ones (None if there are none). No graph is in both.

    With ``whole_graphs``, ``samples`` rows are all the rows of a few graphs, and not a few rows of many.
    """
    import datasets

    parts = [source.dataset.load(config, split="train") for config in source.configs]
    rows = datasets.concatenate_datasets(parts).select_columns(["image", "prompt", "answer", *_FACTS])
    rows = rows.shuffle(seed=seed)
    by_graph = defaultdict(list)
    for place, row in enumerate(row_facts(rows)):
        by_graph[row["graph_id"]].append(place)
    graphs = list(by_graph.values())
    seeded(seed, "graphs").shuffle(graphs)  # or those with many rows would tend to come first
    aside: list[int] = []
    for places in by_graph.values():
        if len(aside) < held_out:
            aside += places
    is_aside = set(aside)
    kept = [place for place in (chain(*graphs) if whole_graphs else range(len(rows))) if place not in is_aside]
    if not kept:
        raise VGCureError(f"--held-out {held_out} leaves none of the {len(rows)} rows to train on; lower it.")
    train, test = (rows.select(places).with_transform(_conversations) for places in (kept[:samples], aside[:held_out]))
    return train, test if held_out else None
