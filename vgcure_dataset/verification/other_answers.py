"""Second solvers for MCDGraph, VNA and VKG-QA, sharing no code with their generators."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import networkx as nx

from ..wording import Wording
from .forms import Drawn, vkgqa_forms
from .vgcure_answers import as_lists, facts_of

Row = Mapping[str, Any]
_FILM_RELATIONS = {"actor": "starring", "director": "directed by", "writer": "written by", "year": "release year"}


def _network(graph: Drawn) -> nx.MultiGraph:
    network = nx.MultiDiGraph() if graph["directed"] else nx.MultiGraph()
    network.add_nodes_from(graph["nodes"])
    network.add_edges_from((s, o) for s, _, o in graph["edges"])
    return network


def _yes(condition: object) -> str:
    return "Yes" if condition else "No"


def _differs(stored: Any, wanted: Any) -> str | None:
    return None if stored == wanted else f"its answer is {stored}, and the picture gives {wanted}"


def _unmasked(row: Row, graph: Drawn) -> list[str]:
    """Every name that could stand under the mask, going by the picture and the listed triples alone."""
    geometry = json.loads(row["geometry"])
    texts = geometry.get("texts", {})
    seen = [
        (texts.get(e["source"], e["source"]), e["text"], texts.get(e["target"], e["target"])) for e in geometry["edges"]
    ]
    listed = re.findall(r"\((E\d+), (R\d+), (E\d+)\)", row["question"])
    wanted = sorted(facts_of({"directed": graph["directed"], "edges": listed}))
    return [
        name
        for name in sorted({name for triple in listed for name in triple})
        for filled in [[[name if text == "[MASK]" else text for text in triple] for triple in seen]]
        if sorted(facts_of({"directed": graph["directed"], "edges": filled})) == wanted
    ]


def mcdgraph(row: Row, graph: Drawn, wording: Wording) -> str | None:
    if row["task"] == "infilling":
        return _differs(as_lists(row["answer"]), _unmasked(row, graph))
    if row["task"] == "contrastive":
        other = json.loads(row["graph_b"])
        boxes = json.loads(row["geometry"])["nodes"]
        shifts = {
            (boxes[f"B:{n}"][0] - boxes[f"A:{n}"][0], boxes[f"B:{n}"][1] - boxes[f"A:{n}"][1]) for n in graph["nodes"]
        }
        if (len(shifts) == 1) != (row["variant"] == "same_layout"):
            return f"its variant is {row['variant']}, and the picture shows otherwise"
        return _differs(
            row["answer"],
            _yes(set(graph["nodes"]) == set(other["nodes"]) and set(facts_of(graph)) == set(facts_of(other))),
        )
    names = f"[{', '.join(graph['nodes'])}]"
    wanted = wording.fill(
        "mcdgraph.description.answer", nodes=len(graph["nodes"]), edges=len(graph["edges"]), names=names
    )
    return _differs(row["answer"], wanted)


def vna(row: Row, graph: Drawn, wording: Wording) -> str | None:
    network = _network(graph)
    if row["task"] == "balance":
        red = sum(edge["colour"] == "red" for edge in json.loads(row["geometry"])["edges"])
        return _differs(row["answer"], _yes(red in (0, 2)))
    if row["task"] == "components":
        wanted: dict[str, Any] = {
            "components": nx.number_connected_components(network),
            "isolates": nx.number_of_isolates(network),
        }
    else:
        most = max(degree for _, degree in network.degree)
        wanted = {"max_degree": most, "nodes": [node for node, degree in network.degree if degree == most]}
    return _differs(json.loads(row["answer"]), wanted)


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
    if kind == "colour":
        return {name for name in at if colours[name] == q["colour"]}
    return {colours[q["a"]]} if kind == "node" else set(colours.values())


def _reasoned(kind: str, q: Mapping[str, str], graph: Drawn) -> set[str]:
    facts = facts_of(graph)
    if kind in ("subject", "object"):
        counts = Counter(s if kind == "subject" else o for s, r, o in facts if r == q["r"])
        return {name for name, count in counts.items() if count == max(counts.values())}
    films = {s for s, r, o in facts if (r, o) == (q["r1"], q["a"])}
    if kind == "both":
        return {film for film in films if (film, q["r2"], q["b"]) in facts}
    years = [(s, int(o) - int(q["year"])) for s, r, o in facts if s in films and r == "release year"]
    return {film for film, later in years if (later > 0 if q["when"] == "after" else later < 0)}


def _plain_answer(task: str, kind: str, q: Mapping[str, str], graph: Drawn) -> str:
    network = _network(graph)
    if task == "existence":
        return _yes(q["a"] in network if kind == "node" else network.to_undirected().has_edge(q["a"], q["b"]))
    if task == "counting":
        return str(len(network.nodes if kind == "nodes" else network.edges))
    if task == "degree":
        return str(network.degree[q["a"]] if kind == "node" else max(degree for _, degree in network.degree))
    if task == "direction":
        return _yes([q["a"], q["r"], q["b"]] in graph["edges"])
    return _yes(nx.has_path(network, q["a"], q["b"]))


def vkgqa(row: Row, graph: Drawn, wording: Wording) -> str | None:
    task, answer = row["task"], row["answer"]
    if task in ("one_hop", "multi_hop"):
        return _differs(set(json.loads(answer)), _chain_ends(graph, row["question"].split('"')[1], row["variant"]))
    forms = list(vkgqa_forms(wording, task, row["question"]))
    if len(forms) != 1:
        return "its text is not in one of the task's forms"
    kind, q = forms[0]
    if task in ("colour", "spatial", "text"):
        return _differs(set(json.loads(answer)), _seen(kind, q, json.loads(row["geometry"])))
    if task in ("superlative", "conditional"):
        return _differs(set(json.loads(answer)), _reasoned(kind, q, graph))
    if task == "triples":
        return _differs(
            sorted(json.loads(answer)), sorted(edge for edge in graph["edges"] if q["a"] in (edge[0], edge[2]))
        )
    if task == "cycle":
        rings = [ring for ring in nx.simple_cycles(nx.DiGraph(_network(graph))) if q["a"] in ring]
        from_a = [ring[ring.index(q["a"]) :] + ring[: ring.index(q["a"])] for ring in rings]
        right = not rings if answer == "No" else json.loads(answer) in from_a
        return None if right else f"its answer is {answer}, and the picture gives {from_a[:3] or 'No'}"
    return _differs(answer, _plain_answer(task, kind, q, graph))
