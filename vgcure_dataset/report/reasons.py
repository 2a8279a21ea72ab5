"""Why an answer is wrong, from the edge list.

A wrong name is tried against the graph as a model might have misread it. Each row gets the first
reason that fits, so a reason says what the reply is consistent with, not what the model thought.
"""

import json
import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

from ..suites import CONFIGS
from ..verification.forms import Drawn, vgcure_slots
from ..verification.vgcure_answers import COUNTS, MEMBERS, SETS, as_lists, facts_of
from ..wording import Wording
from .scored import Scored

REVERSED = "direction reversed"
WRONG_RELATION = "wrong relation"
ONE_HOP = "stopped after one hop"
NOT_SHOWN = "a name not in the picture"
OFF_BY_ONE = "a count off by one"
OFF_BY_MORE = "a count off by more"
INCOMPLETE = "part of the answer left out"
NO_SUCH_EDGE = "an edge that is not there"
OTHER = "other"


def _count(errors: Iterable[float]) -> str:
    return {0: OTHER, 1: OFF_BY_ONE}.get(int(max(map(abs, errors))), OFF_BY_MORE)


def _misread(task: str, wrong: set[str], graph: Drawn, slots: Mapping[str, str]) -> str:
    facts = facts_of(graph)
    if task == "NN" and wrong & SETS["SRN"](facts, slots):
        return ONE_HOP
    if task == "NR" and slots["r1"] in wrong:
        return ONE_HOP
    if wrong & SETS[task](facts_of({**graph, "directed": False}), slots):
        return REVERSED
    blurred = {**slots, "r1": "", "r2": ""}
    if task == "NR" or wrong & SETS[task]([(s, "", o) for s, _, o in facts], blurred):
        return WRONG_RELATION
    return OTHER


def _steps(paths: Iterable[Iterable[str]], graph: Drawn) -> str | None:
    arcs = {(s, o) for s, _, o in facts_of(graph)}
    absent = {step for path in paths for step in pairwise(path)} - arcs
    return None if not absent else REVERSED if all(step[::-1] in arcs for step in absent) else NO_SUCH_EDGE


def _accepted_claim(task: str, graph: Drawn, slots: Mapping[str, str]) -> str:
    if "n" in slots:
        return _count([int(slots["n"]) - COUNTS[task](graph, slots)])
    if task == "CP":
        return _steps([as_lists(slots["path"])], graph) or OTHER
    if task == "CN":
        both_ways = facts_of({**graph, "directed": False})
        return REVERSED if SETS["NQ"](both_ways, slots) & SETS["NQ"](both_ways, {"a": slots["b"]}) else OTHER
    if task == "DC":
        return OTHER
    claimed = {slots[slot] for slot in MEMBERS.get(task, ("x",))}
    return _misread(task, claimed - SETS[task](facts_of(graph), slots), graph, slots)


def _names_in(parsed: Any, answer_type: str) -> set[str]:
    if answer_type == "triples":
        return {name for subject, _, target in parsed for name in (subject, target)}
    if answer_type == "max_degree":
        return set(parsed["nodes"] or ())
    if answer_type in ("paths", "cycle"):
        return set() if parsed == "yes" else {name for path in parsed for name in path}
    return set(parsed) if answer_type in ("nodes", "relations", "names") else set()


def _with_graph(item: Scored, graph: Drawn, wording: Wording) -> str | None:
    row, parsed, gold = item.row, item.score.parsed, item.score.gold
    config, kind = CONFIGS[row["config"]], row["answer_type"]
    shown = {edge[1] for edge in graph["edges"]} if kind == "relations" else set(graph["nodes"])
    if _names_in(parsed, kind) - shown:
        return NOT_SHOWN
    if kind in ("paths", "cycle") and parsed and parsed != "yes":
        closed = [[*path, path[0]] if kind == "cycle" and path[0] != path[-1] else path for path in parsed]
        return _steps(closed, graph)
    if kind == "triples":
        extra = [triple for triple in parsed if triple not in graph["edges"]]
        if any(triple[::-1] in graph["edges"] for triple in extra):
            return REVERSED
        return _steps([triple[::2] for triple in extra], graph) or (WRONG_RELATION if extra else None)
    if config.name == "vkgqa_direction":
        return REVERSED
    if config.name in ("vkgqa_one_hop", "vkgqa_multi_hop"):
        topic = re.findall(r'"([^"]+)"', row["question"])[0]
        nearby = SETS["NQ"](facts_of({**graph, "directed": False}), {"a": topic})
        return (
            (ONE_HOP if config.task == "multi_hop" else WRONG_RELATION) if (set(parsed) - set(gold)) & nearby else None
        )
    if config.suite != "vgcure":
        return None
    slots = vgcure_slots(wording, config.task, "claim" if kind == "truth" else "question", row["question"], graph)
    if slots is not None and kind == "truth" and parsed:
        return _accepted_claim(config.task, graph, slots)
    if slots is not None and kind in ("nodes", "relations") and (wrong := set(parsed) - set(gold)):
        return _misread(config.task, wrong, graph, slots)
    return None


def reason(item: Scored, wording: Wording) -> str:
    """The reason for a row that scored under 1."""
    row, parsed, gold = item.row, item.score.parsed, item.score.gold
    kind = row["answer_type"]
    if item.score.failed or parsed is None:
        return "the request failed" if item.score.failed else "no answer in the reply"
    if row.get("graph") and (found := _with_graph(item, json.loads(row["graph"]), wording)) not in (None, OTHER):
        return str(found)
    if kind == "count":
        return _count([parsed - gold])
    if kind in ("components", "max_degree"):
        return _count(value for name, value in item.score.parts.items() if name.endswith("error"))
    if kind == "truth":
        return "a false claim accepted" if parsed else "a true claim rejected"
    if kind in ("paths", "cycle") and bool(parsed) != bool(gold):
        return "a path claimed that is not there" if parsed else "a path missed"
    if parsed == "yes" or (isinstance(parsed, list) and all(part in gold for part in parsed)):
        return INCOMPLETE
    return OTHER
