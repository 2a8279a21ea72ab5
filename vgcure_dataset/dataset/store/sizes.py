"""What it takes to run each of a dataset's groups."""

from collections.abc import Iterator
from functools import cache
from itertools import starmap
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ...core import registry
from ...core.subset import subset_group
from .dataset import Dataset

PIXELS_A_TOKEN = 28 * 28  # as in Qwen2-VL; other models take from a quarter to twice as many tokens
CHARACTERS_A_TOKEN = 4


class Size(NamedTuple):
    group: str
    requests: int
    pictures: int
    input_tokens: float  # roughly


def group_sizes(dataset: Dataset) -> Iterator[Size]:
    @cache
    def measured(suite: str, config: str) -> tuple[int, set[int], float]:
        """A suite's rows in a config, a hash of each of their pictures, and their input tokens."""
        batches = dataset.of_suite(suite).batches(config, ["graph_id", "graph", "structure", "prompt"])
        table, statistics = pa.Table.from_batches(batches), dataset.suites[suite].statistics
        pixels = sum(statistics[structure]["mean_pixels"] for structure in table["structure"].to_pylist())
        characters = pc.sum(pc.utf8_length(table["prompt"])).as_py()
        pictures = set(map(hash, zip(table["graph_id"].to_pylist(), table["graph"].to_pylist(), strict=True)))
        return len(table), pictures, pixels / PIXELS_A_TOKEN + characters / CHARACTERS_A_TOKEN

    groups = {subset_group(subset): [subset] for subset in registry.subsets()}
    for suite in registry.suites().values():
        if suite.name in dataset.suites and not dataset.suites[suite.name].full_counts:
            groups |= {group: [task.config for task in suite.picked(picks)] for group, picks in suite.groups.items()}
    for group, configs in groups.items():
        held = [
            (name, config) for name, build in dataset.suites.items() for config in configs if config in build.configs
        ]
        if held:
            requests, pictures, tokens = zip(*starmap(measured, held), strict=True)
            yield Size(group, sum(requests), len(set().union(*pictures)), sum(tokens))
