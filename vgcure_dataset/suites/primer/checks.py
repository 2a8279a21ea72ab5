"""The primer's second solver."""

from ...core.stored import NOT_IN_FORM, Stored, as_lists, differs


def neighbors(stored: Stored) -> str | None:
    slots = stored.slots("primer.neighbors.question")
    if not slots:
        return NOT_IN_FORM
    return differs(sorted(as_lists(stored.row["answer"])), sorted(stored.network[slots["a"]]))
