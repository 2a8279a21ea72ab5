"""A directed cycle through a given node, or No."""

from itertools import pairwise
from typing import cast

from ...core import Grade, Row
from ...core.lists import read_list
from ...core.row import drawn
from ..reading.route_reader import RouteAnswer, RouteReader
from .paths import RouteType


def _closed(ring: list[str]) -> list[str]:
    return ring if ring[0] == ring[-1] else [*ring, ring[0]]


class Cycle(RouteType):
    """Any cycle that follows the arrows through the gold answer's first node, from any starting point."""

    name = "cycle"

    def gold(self, row: Row) -> RouteAnswer:
        # One ring, where a reply may list several.
        return cast(RouteAnswer, [] if row["answer"] == "No" else read_list(row["answer"]))

    def reader(self, row: Row) -> RouteReader:
        return RouteReader(row, closed=True)

    def walks(self, parsed: list[list[str]]) -> list[list[str]]:
        return list(map(_closed, parsed))

    def grade(self, parsed: RouteAnswer | None, gold: RouteAnswer, row: Row) -> Grade:
        if not gold or not parsed or parsed == "yes":
            return Grade(float(parsed == [] and not gold))
        ring, graph = cast(list[str], gold), drawn(row)
        arcs = {(source, target) for source, _, target in graph["edges"]} if graph else set(pairwise(_closed(ring)))

        def is_valid(walk: list[str]) -> bool:
            repeats_no_node = len(set(walk)) == len(walk) - 1
            return ring[0] in walk and repeats_no_node and set(pairwise(walk)) <= arcs

        return Grade(float(all(map(is_valid, self.walks(parsed)))))
