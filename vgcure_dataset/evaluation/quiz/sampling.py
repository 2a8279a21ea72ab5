"""Which rows a quiz asks, and in what order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import TypeVar

from ...core.row import config_of
from ...core.support.seeds import seeded
from ..protocol import EvalTask
from ..requests import Requests

T = TypeVar("T")
Stratum = dict[str, list[str]]  # the ids of the rows of one task and variant, by graph


def _strata(requests: Requests) -> Iterator[tuple[EvalTask, str, Stratum]]:
    for member in requests.members:
        by_variant: dict[str, Stratum] = defaultdict(lambda: defaultdict(list))
        for row in requests.dataset.rows(member.source, ["id", "graph_id", "variant"]):
            if config_of(row["id"]) == member.task.config:
                by_variant[row["variant"]][row["graph_id"]].append(row["id"])
        yield from ((member, variant, stratum) for variant, stratum in by_variant.items())


def _graphs_from(start: int, stratum: Stratum, *identity: str) -> list[str]:
    """A stratum's graphs in one fixed random order, from some place in it, and round again to that place."""
    graphs = seeded("quiz", *identity).sample(sorted(stratum), len(stratum))
    return graphs[start % len(graphs) :] + graphs[: start % len(graphs)]


def _in_rounds(lists: Iterable[Sequence[T]]) -> list[T]:
    """The first item of each list, then the second of each, and so on."""
    return [item for round_ in zip_longest(*lists) for item in round_ if item is not None]


def sample(requests: Requests, count: int, seed: int) -> dict[str, EvalTask]:
    """The ids of one question about each of ``count`` graphs of every task and variant, each with its task.

    Each seed takes up where the one before left off, so people get different pictures until all have been used. The
    questions come in rounds, with one of each stratum, so that a person who stops early leaves a balanced sample.
    """
    used: set[str] = set()
    each_stratum = []
    for member, variant, stratum in _strata(requests):
        in_turn = _graphs_from(seed * count, stratum, member.task.config, variant)
        graphs = sorted(in_turn, key=used.__contains__)[:count]  # a person remembers a picture, and a model does not
        used.update(graphs)
        if member.task.paired:  # a pair is scored only if both of its rows are asked
            ids = _in_rounds(stratum[graph] for graph in graphs)
        else:
            ids = [seeded("quiz", seed, graph).choice(stratum[graph]) for graph in graphs]
        each_stratum.append([(name, member) for name in ids])
    return dict(_in_rounds(each_stratum))
