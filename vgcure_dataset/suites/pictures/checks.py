"""The second solver for the list of every edge, with or without labels. The other tasks have VGCure's."""

import re
from collections.abc import Iterable, Sequence

from ...core.row import config_of
from ...core.stored import NOT_IN_FORM, Stored, as_lists, differs


def edges(stored: Stored) -> str | None:
    suite, _, code = config_of(stored.row["id"]).partition("_")
    if stored.slots(f"{suite}.{code}.question") is None:
        return NOT_IN_FORM

    def ordered(rows: Iterable[Sequence[str]]) -> list[list[str]]:
        return sorted([*(row[:2] if stored.graph["directed"] else sorted(row[:2])), *row[2:]] for row in rows)

    shown = {name: re.sub(r" ‹\d+›$", "", name) for name in stored.network}  # nodes with one text are numbered
    wanted = [[shown[a], shown[b], label] for a, b, label in stored.network.edges(data="label")]
    width = 3 if code == "labelled_edges" else 2
    return differs(ordered(as_lists(stored.row["answer"])), ordered(row[:width] for row in wanted))
