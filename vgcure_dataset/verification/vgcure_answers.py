"""A second solver for VGCure. It works from text and triples, and shares no code with the generator."""

import json
import re
from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any

import networkx as nx

from ..wording import Wording
from .forms import Drawn, vgcure_slots

Facts = list[tuple[str, str, str]]
MOST_PATHS = 1000  # enough to show that a stored answer is wrong

# Each solver takes the facts, with an undirected edge present both ways, and the slots.
SETS: dict[str, Callable[[Facts, Mapping[str, str]], set[str]]] = {
    "NQ": lambda facts, q: {o for s, _, o in facts if s == q["a"]},
    "NN": lambda facts, q: {
        o2 for s, r, o in facts if (s, r) == (q["a"], q["r1"]) for s2, r2, o2 in facts if (s2, r2) == (o, q["r2"])
    },
    "CR": lambda facts, q: {o for s, r, o in facts if (s, r) == (q["a"], q["r1"]) and (q["b"], q["r2"], o) in facts},
    "RA": lambda facts, q: {s for s, r, o in facts if o == q["a"] and s != q["b"] and (q["a"], r, q["b"]) in facts},
    "SRN": lambda facts, q: {o for s, r, o in facts if (s, r) == (q["a"], q["r1"])},
    "NR": lambda facts, q: {r for s, r, o in facts if o == q["b"] and (q["a"], q["r1"], s) in facts},
}
COUNTS: dict[str, Callable[[Drawn, Mapping[str, str]], int]] = {
    "NNu": lambda graph, q: len(set(graph["nodes"])),
    "EN": lambda graph, q: len(graph["edges"]),
    "DQ": lambda graph, q: sum(q["a"] in (s, o) for s, _, o in graph["edges"]),
    "CP": lambda graph, q: len(paths(graph, q)),
}
MEMBERS = {"NR": ("r2",), "SRN": ("x", "y")}


def facts_of(graph: Drawn) -> Facts:
    forward = [(s, r, o) for s, r, o in graph["edges"]]
    return forward if graph["directed"] else forward + [(o, r, s) for s, r, o in forward]


def paths(graph: Drawn, q: Mapping[str, str]) -> list[list[str]]:
    network = nx.DiGraph((s, o) for s, _, o in facts_of(graph))
    search = nx.shortest_simple_paths if graph["directed"] else nx.all_shortest_paths
    try:
        return list(islice(search(network, q["a"], q["b"]), MOST_PATHS))
    except (nx.NetworkXNoPath, nx.NodeNotFound):
        return []


def as_lists(text: str) -> Any:
    """A bracketed list, or a list of them, whether or not its names are quoted."""
    if '"' not in text:
        text = re.sub(r"[^\[\],\s][^\[\],]*", lambda name: json.dumps(name[0]), text)
    return json.loads(text)


def _claim_holds(task: str, graph: Drawn, q: Mapping[str, str]) -> bool:
    if "n" in q:
        return COUNTS[task](graph, q) == int(q["n"])
    if task == "DC":
        return q["kind"] == ("directed" if graph["directed"] else "undirected")
    if task == "CP":
        return as_lists(q["path"]) in paths(graph, q)
    facts = facts_of(graph)
    if task == "CN":
        return bool(SETS["NQ"](facts, q) & SETS["NQ"](facts, {"a": q["b"]}))
    return {q[slot] for slot in MEMBERS.get(task, ("x",))} <= SETS[task](facts, q)


def fault(row: Mapping[str, Any], graph: Drawn, wording: Wording) -> str | None:
    """What is wrong with a row's answer; None if it is right."""
    task, answer = row["task"], row["answer"]
    q = vgcure_slots(wording, task, "claim" if row["format"] == "fc" else "question", row["question"], graph)
    if q is None:
        return "its text is not in the task's form"
    if any(q[slot] not in graph["nodes"] for slot in "abxy" if slot in q):
        return "it names a node that the graph does not have"
    stored: Any = answer
    wanted: Any
    if row["format"] == "fc":
        wanted = str(_claim_holds(task, graph, q))
    elif task == "CP":
        wanted = sorted(paths(graph, q))
        stored = [] if answer == "No" else sorted(as_lists(answer.removeprefix("Yes. "))) or answer
    elif task in COUNTS:
        wanted = str(COUNTS[task](graph, q))
    else:
        stored, wanted = sorted(as_lists(answer)), sorted(SETS[task](facts_of(graph), q))
    return None if stored == wanted else f"its answer is {answer}, and the graph gives {str(wanted)[:200]}"
