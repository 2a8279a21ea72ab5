"""The second solver for the list of every edge. The other tasks have VGCure's."""

from collections.abc import Iterable, Sequence

from ...core.row import config_of
from ...core.stored import NOT_IN_FORM, Stored, as_lists, differs


def edges(stored: Stored) -> str | None:
    suite = config_of(stored.row["id"]).removesuffix("_edges")
    if stored.slots(f"{suite}.edges.question") is None:
        return NOT_IN_FORM

    def ordered(pairs: Iterable[Sequence[str]]) -> list[list[str]]:
        return sorted(list(pair) if stored.graph["directed"] else sorted(pair) for pair in pairs)

    return differs(ordered(as_lists(stored.row["answer"])), ordered(stored.network.edges()))
