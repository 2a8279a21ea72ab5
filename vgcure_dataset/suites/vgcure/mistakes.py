"""Why a VGCure answer is wrong: a wrong name is tried against the graph as a model might have misread it."""

from collections.abc import Mapping
from typing import cast

from ...core import Score, Stored, reasons
from ...core.row import Drawn
from ...core.stored import as_lists, facts_of
from .checks import COUNTS, SETS, claimed_members, slots_of


def _undirected(graph: Drawn) -> Drawn:
    return {**graph, "directed": False}


def _misread(task: str, wrong: set[str], graph: Drawn, slots: Mapping[str, str]) -> str | None:
    facts = facts_of(graph)
    if task == "NN" and wrong & SETS["SRN"](facts, slots):
        return reasons.ONE_HOP
    if task == "NR" and slots["r1"] in wrong:
        return reasons.ONE_HOP
    if wrong & SETS[task](facts_of(_undirected(graph)), slots):
        return reasons.REVERSED
    unlabelled = [(source, "", target) for source, _, target in facts]
    if task == "NR" or wrong & SETS[task](unlabelled, {**slots, "r1": "", "r2": ""}):
        return reasons.WRONG_RELATION
    return reasons.NOT_A_NEIGHBOR if task == "NQ" else None


def accepted_claim(task: str, graph: Drawn, slots: Mapping[str, str]) -> str | None:
    """Why a false claim might have been called true."""
    if "n" in slots:
        return reasons.miscount(int(slots["n"]) - COUNTS[task](graph, slots))
    if "path" in slots:
        return reasons.wrong_step([as_lists(slots["path"])], graph)
    if task == "CN":
        both_ways = facts_of(_undirected(graph))
        return reasons.REVERSED if SETS["NQ"](both_ways, slots) & SETS["NQ"](both_ways, {"a": slots["b"]}) else None
    if task in SETS:
        return _misread(task, claimed_members(task, slots) - SETS[task](facts_of(graph), slots), graph, slots)
    return None


def about(stored: Stored) -> list[str]:
    """The names in a question or claim, which a count in it might be taken for."""
    slots = slots_of(stored) or {}
    names = [value for slot, value in slots.items() if slot not in ("n", "kind", "path")]
    return names + (as_lists(slots["path"]) if "path" in slots else [])


def explain(stored: Stored, score: Score) -> str | None:
    task, slots = stored.row["task"], slots_of(stored)
    if slots is None:
        return None
    if stored.row["format"] == "fc":
        return accepted_claim(task, stored.graph, slots) if score.parsed else None
    if task in SETS and (wrong := set(cast(list[str], score.parsed)) - set(cast(list[str], score.gold))):
        return _misread(task, wrong, stored.graph, slots)
    return None
