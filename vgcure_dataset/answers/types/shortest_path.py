"""One shortest path between two nodes."""

from itertools import pairwise

from ...core import Grade, Row, reasons
from ...core.lists import read_list
from ...core.row import drawn, is_directed
from ...core.stored import facts_of
from ..reading.route_reader import RouteAnswer, RouteReader
from .paths import RouteType


class ShortestPath(RouteType):
    """Any path that has the gold one's ends and length. A reply that lists several is right if they all are."""

    name = "shortest_path"

    def gold(self, row: Row) -> RouteAnswer:
        return [read_list(row["answer"])]

    def reader(self, row: Row) -> RouteReader:
        return RouteReader(row, shortest=True)

    def grade(self, parsed: RouteAnswer | None, gold: RouteAnswer, row: Row) -> Grade:
        if not parsed or parsed == "yes":
            return Grade(0.0)
        wanted, graph = gold[0], drawn(row)
        steps = {(source, target) for source, _, target in facts_of(graph)} if graph else set(pairwise(wanted))

        def is_shortest(path: list[str]) -> bool:
            path = path[::-1] if not is_directed(row) and path[0] != wanted[0] else path
            return (path[0], path[-1], len(path)) == (wanted[0], wanted[-1], len(wanted)) and {*pairwise(path)} <= steps

        return Grade(float(all(map(is_shortest, parsed))))

    def explain(self, parsed: RouteAnswer, gold: RouteAnswer, row: Row) -> str:
        reason = super().explain(parsed, gold, row)
        is_longer = parsed != "yes" and any(len(path) > len(gold[0]) for path in parsed)
        return "a path that is not the shortest" if reason == reasons.OTHER and is_longer else reason
