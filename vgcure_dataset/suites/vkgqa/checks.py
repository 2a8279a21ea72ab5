"""A second solver for VKG-QA, sharing no code with its generator."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import networkx as nx

from ...core.row import Drawn
from ...core.stored import Slots, Stored, differs, facts_of

_FILM_RELATIONS = {"actor": "starring", "director": "directed by", "writer": "written by", "year": "release year"}


def _yes(condition: object) -> str:
    return "Yes" if condition else "No"


def _forms(stored: Stored) -> Iterator[tuple[str, Slots]]:
    """The kind and slots of each of the task's forms that the question fits, with the slots' words in standard form."""
    wording = stored.wording
    for key in wording.keys(f"vkgqa.forms.{stored.row['task']}"):
        if (slots := stored.slots(key, name='[^"]+')) is not None:
            for slot, word in slots.items():
                meanings = {wording[entry]: entry.split(".")[-1] for entry in wording.keys(f"vkgqa.words.{slot}")}
                slots[slot] = meanings.get(word, word)
            yield key.split(".")[3], slots


def _chain_ends(graph: Drawn, topic: str, chain: str) -> set[str]:
    kinds, here = chain.split("_to_"), {topic}
    for step, kind in enumerate(kinds[1:]):
        if kind == "movie":
            here = {s for s, r, o in graph["edges"] if o in here and r == _FILM_RELATIONS[kinds[step]]}
        else:
            here = {o for s, r, o in graph["edges"] if s in here and r == _FILM_RELATIONS.get(kind, kind)}
        here.discard(topic)
    return here


def _seen(kind: str, q: Mapping[str, str], geometry: Mapping[str, Any]) -> set[str]:
    """The nodes or colours that a perception question picks out."""
    colours = geometry["colours"]
    at = {name: ((x0 + x1) / 2, (y0 + y1) / 2) for name, (x0, y0, x1, y1) in geometry["nodes"].items()}
    if kind == "extreme":
        choose = min if q["side"] in ("left", "top") else max
        return {choose(at, key=lambda name: at[name][q["side"] in ("top", "bottom")])}
    if kind == "corner":
        x, y = at[q["a"]]
        corners = {
            name: f"{'upper' if p[1] < y else 'lower'} {'left' if p[0] < x else 'right'}" for name, p in at.items()
        }
        return {name for name in at if name != q["a"] and (colours[name], corners[name]) == (q["colour"], q["corner"])}
    if kind == "prefix":
        return {name for name in at if name.lower().startswith(q["prefix"].lower())}
    if kind == "every":
        return set(at)
    if kind == "colour":
        return {name for name in at if colours[name] == q["colour"]}
    return {colours[q["a"]]} if kind == "node" else set(colours.values())


def _reasoned(kind: str, q: Mapping[str, str], graph: Drawn) -> set[str]:
    facts = facts_of(graph)
    if kind in ("subject", "object"):
        counts = Counter(s if kind == "subject" else o for s, r, o in facts if r == q["r"])
        return {name for name, count in counts.items() if count == max(counts.values())}
    if kind == "choice":
        lead = sum((q["a"] in (s, o)) - (q["b"] in (s, o)) for s, r, o in facts if r == q["r"])
        return {q["a" if lead > 0 else "b"]} if lead else set()
    films = {s for s, r, o in facts if (r, o) == (q["r1"], q["a"])}
    if kind in ("both", "but_not"):
        return {film for film in films if ((film, q["r2"], q["b"]) in facts) == (kind == "both")}
    years = [(s, int(o) - int(q["year"])) for s, r, o in facts if s in films and r == "release year"]
    return {film for film, later in years if (later > 0 if q["when"] == "after" else later < 0)}


def _plain_answer(stored: Stored, kind: str, q: Mapping[str, str]) -> str:
    task, graph, network = stored.row["task"], stored.graph, stored.network
    if task == "existence":
        return _yes(q["a"] in network if kind == "node" else network.to_undirected().has_edge(q["a"], q["b"]))
    if task == "counting":
        return str(len(network.nodes if kind == "nodes" else network.edges))
    if task == "degree":
        return str(network.degree[q["a"]] if kind == "node" else max(degree for _, degree in network.degree))
    if task == "direction":
        return _yes([q["a"], q["r"], q["b"]] in graph["edges"])
    if kind == "strong":
        return _yes(any({q["a"], q["b"]} <= part for part in nx.strongly_connected_components(network)))
    return _yes(nx.has_path(network, q["a"], q["b"]))


def _cycle_fault(stored: Stored, start: str) -> str | None:
    answer = stored.row["answer"]
    rings = [ring for ring in nx.simple_cycles(nx.DiGraph(stored.network)) if start in ring]
    from_start = [ring[ring.index(start) :] + ring[: ring.index(start)] for ring in rings]
    is_right = not rings if answer == "No" else json.loads(answer) in from_start
    return None if is_right else differs(answer, from_start[:3] or "No")


def fault(stored: Stored) -> str | None:
    """What is wrong with a row's answer; None if it is right."""
    row, graph = stored.row, stored.graph
    task, answer = row["task"], row["answer"]
    if task in ("one_hop", "multi_hop"):
        return differs(set(json.loads(answer)), _chain_ends(graph, row["question"].split('"')[1], row["variant"]))
    forms = list(_forms(stored))
    if len(forms) != 1:
        return "its text is not in one of the task's forms"
    kind, q = forms[0]
    if (task, kind) == ("colour", "count"):
        return stored.differs_from(len(set(stored.geometry["colours"].values())))
    if task in ("colour", "spatial", "text"):
        return differs(set(json.loads(answer)), _seen(kind, q, stored.geometry))
    if task in ("superlative", "conditional"):
        return differs(set(json.loads(answer)), _reasoned(kind, q, graph))
    if task == "triples":
        wanted = [edge for edge in graph["edges"] if kind == "every" or q["a"] in edge[::2]]
        return differs(sorted(json.loads(answer)), sorted(wanted))
    if task == "cycle":
        return _cycle_fault(stored, q["a"])
    return stored.differs_from(_plain_answer(stored, kind, q))
