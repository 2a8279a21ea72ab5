"""One shortest path between two nodes."""

from itertools import pairwise

from ..core import Grade, Row, reasons
from ..core.lists import read_list
from ..core.row import drawn
from ..core.stored import facts_of
from .paths import Routes
from .reading.routes import Found, RouteReader
from .reading.vocabulary import node_names


class ShortestPath(Routes):
    """Any path that has the gold one's ends and length. A reply that lists several is right if they all are."""

    name = "shortest_path"

    def gold(self, row: Row) -> Found:
        return [read_list(row["answer"])]

    def reader(self, row: Row) -> RouteReader:
        return RouteReader(node_names(row), row.get("question") or "", shortest=True)

    def grade(self, parsed: Found | None, gold: Found, row: Row) -> Grade:
        if not parsed or parsed == "yes":
            return Grade(0.0)
        wanted, graph = gold[0], drawn(row)
        steps = {(source, target) for source, _, target in facts_of(graph)} if graph else set(pairwise(wanted))
        may_run_backwards = not (graph["directed"] if graph else row.get("directed"))

        def is_shortest(path: list[str]) -> bool:
            path = path[::-1] if may_run_backwards and path[0] != wanted[0] else path
            return (path[0], path[-1], len(path)) == (wanted[0], wanted[-1], len(wanted)) and {*pairwise(path)} <= steps

        return Grade(float(all(map(is_shortest, parsed))))

    def explain(self, parsed: Found, gold: Found, row: Row) -> str:
        reason = super().explain(parsed, gold, row)
        is_longer = parsed != "yes" and any(len(path) > len(gold[0]) for path in parsed)
        return "a path that is not the shortest" if reason == reasons.OTHER and is_longer else reason
