"""What it takes to run each of a dataset's groups."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from .. import registry
from .dataset import Dataset
from .schema import MINI

PIXELS_A_TOKEN = 28 * 28  # as in Qwen2-VL; other models take from a quarter to twice as many tokens
CHARACTERS_A_TOKEN = 4


class Size(NamedTuple):
    group: str
    requests: int
    pictures: int
    input_tokens: float  # roughly


def group_sizes(dataset: Dataset) -> Iterator[Size]:
    @cache
    def measured(config: str) -> tuple[set[int], float]:
        """A hash of each of a config's pictures, and its input tokens."""
        table = pa.Table.from_batches(dataset.batches(config, ["graph_id", "graph", "structure", "prompt"]))
        statistics, counts = dataset.record(config).statistics, table["structure"].value_counts().to_pylist()
        pixels = sum(statistics[count["values"]]["mean_pixels"] * count["counts"] for count in counts)
        characters = pc.sum(pc.utf8_length(table["prompt"])).as_py()
        pictures = set(map(hash, zip(table["graph_id"].to_pylist(), table["graph"].to_pylist(), strict=True)))
        return pictures, pixels / PIXELS_A_TOKEN + characters / CHARACTERS_A_TOKEN

    def size(group: str, configs: Sequence[str]) -> Size:
        pictures, tokens = zip(*map(measured, configs), strict=True)
        return Size(group, sum(map(dataset.count, configs)), len(set().union(*pictures)), sum(tokens))

    for suite in registry.suites().values():
        if suite.mini and MINI in dataset.files:
            yield size(suite.mini_group, [MINI])
        for group, picks in suite.groups.items():
            if configs := [task.config for task in suite.picked(picks) if task.config in dataset.files]:
                yield size(group, configs)
