"""A second solver for VGCure. It works from text and triples, and shares no code with the generator."""

from collections.abc import Callable, Mapping
from itertools import islice

import networkx as nx

from ...core.row import Drawn
from ...core.stored import NOT_IN_FORM, Fact, Slots, Stored, as_lists, differs, facts_of
from .forms import form_key

Facts = list[Fact]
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
_MEMBERS = {"NR": ("r2",), "SRN": ("x", "y")}


def claimed_members(task: str, q: Mapping[str, str]) -> set[str]:
    """The names that a claim puts in its task's set."""
    return {q[slot] for slot in _MEMBERS.get(task, ("x",))}


def paths(graph: Drawn, q: Mapping[str, str]) -> list[list[str]]:
    network = nx.DiGraph((s, o) for s, _, o in facts_of(graph))
    search = nx.shortest_simple_paths if graph["directed"] else nx.all_shortest_paths
    try:
        return list(islice(search(network, q["a"], q["b"]), MOST_PATHS))
    except (nx.NetworkXNoPath, nx.NodeNotFound):
        return []


def claim_holds(task: str, graph: Drawn, q: Mapping[str, str]) -> bool:
    """Whether a claim, of any task but DC, is true of a graph."""
    if "n" in q:
        return COUNTS[task](graph, q) == int(q["n"])
    if task == "CP":
        return as_lists(q["path"]) in paths(graph, q)
    facts = facts_of(graph)
    if task == "CN":
        return bool(SETS["NQ"](facts, q) & SETS["NQ"](facts, {"a": q["b"]}))
    return claimed_members(task, q) <= SETS[task](facts, q)


def slots_of(stored: Stored) -> Slots | None:
    """The slots of a question or claim; None if it is not in its form for this graph."""
    key = form_key(stored.wording, stored.row["task"], stored.row["format"], stored.graph["directed"])
    return stored.slots(key) if key in stored.wording else None


def fault(stored: Stored) -> str | None:
    """What is wrong with a row's answer; None if it is right."""
    task, answer, graph, q = stored.row["task"], stored.row["answer"], stored.graph, slots_of(stored)
    if q is None:
        return NOT_IN_FORM
    if any(q[slot] not in graph["nodes"] for slot in "abxy" if slot in q):
        return "it names a node that the graph does not have"
    if task == "DC":
        kind = stored.wording.fill("vgcure.kinds.directed" if graph["directed"] else "vgcure.kinds.undirected")
        return stored.differs_from(q["kind"] == kind)
    if stored.row["format"] == "fc":
        return stored.differs_from(claim_holds(task, graph, q))
    if task == "CP":
        wanted = sorted(paths(graph, q))
        return differs(sorted(as_lists(answer.removeprefix("Yes. "))), wanted) if wanted else stored.differs_from("No")
    if task in COUNTS:
        return stored.differs_from(COUNTS[task](graph, q))
    return differs(sorted(as_lists(answer)), sorted(SETS[task](stored.facts, q)))
