"""Graphs in JSON: node-link, Cytoscape's, or a bare list of edges."""

import json
from typing import Any

import networkx as nx

from ...core.support.errors import VGCureError
from . import headings
from .attributes import HEADS, MULTIKEY, are_relations
from .hints import Hints

JsonObject = dict[str, Any]

_EDGE_KEYS = ("links", "edges", "relationships")


def _from_cytoscape(elements: Any, title: str) -> tuple[list[JsonObject], list[JsonObject]]:
    listed = elements if isinstance(elements, list) else [*elements.get("nodes", []), *elements.get("edges", [])]
    records = [element["data"] for element in listed]
    nodes, edges = [data for data in records if "source" not in data], [data for data in records if "source" in data]
    if any(node.get("parent") for node in nodes):
        raise VGCureError(f"{title} has nested graphs (nodes with a parent); ungroup them, and export it again.")
    return nodes, edges


def _nodes_and_edges(data: Any, title: str) -> tuple[list[JsonObject], list[JsonObject]]:
    if isinstance(data, dict) and "elements" in data:
        return _from_cytoscape(data["elements"], title)
    if isinstance(data, list) and all(isinstance(item, dict) and "data" in item for item in data):
        return _from_cytoscape(data, title)
    nodes, edges = (
        ([], data)
        if isinstance(data, list)
        else (data.get("nodes", []), next(filter(None, map(data.get, _EDGE_KEYS)), None))
    )
    if not isinstance(edges, list) or not all(isinstance(edge, dict) for edge in edges):
        raise VGCureError(
            f"{title} is JSON, but not node-link, Cytoscape's or a list of objects with a source and a target; "
            "convert it to a CSV of source,relation,target."
        )
    if isinstance(nodes, dict):
        nodes = [node | {"id": name} for name, node in nodes.items()]
    return [node if isinstance(node, dict) else {"id": node} for node in nodes], edges


def _keys_of_ends(edge: JsonObject, title: str, hints: Hints) -> tuple[str, str]:
    keys = list(edge)
    if hints.named and {hints.named.source, hints.named.target} <= edge.keys():
        return hints.named.source, hints.named.target
    found = [(keys[ends.source], keys[ends.target]) for ends in headings.possible_ends(keys)]
    if ("source", "target") in found:  # the format's own
        return "source", "target"
    if len(found) != 1:
        raise VGCureError(
            f"Cannot tell which keys are nodes in {title}; give --columns SOURCE,RELATION,TARGET or SOURCE,TARGET, "
            f"from its edges' keys ({', '.join(keys)[:200]})."
        )
    return found[0]


def _as_edges_call_them(nodes: list[JsonObject], ends: set[Any], title: str) -> list[JsonObject]:
    """Edges may call nodes by their ids, by their names, or by their places in the list."""
    for key in ("id", "key", "name", "label"):
        called = [node.get(key) for node in nodes]
        if not ends.isdisjoint(name for name in called if isinstance(name, str | int)):
            return [node | {"id": name} for node, name in zip(nodes, called, strict=True)]
    if nodes and not ends <= set(range(len(nodes))):
        raise VGCureError(f"The edges of {title} name none of its nodes; call each node by its id.")
    return [{"name": node.get("id")} | node | {"id": place} for place, node in enumerate(nodes)]


def _stated_direction(data: Any) -> bool | None:
    if not isinstance(data, dict):
        return None
    if isinstance(data.get("directed"), bool):
        return data["directed"]
    kind = data["options"].get("type") if isinstance(data.get("options"), dict) else None  # graphology's
    return kind != "undirected" if kind in ("directed", "mixed", "undirected") else None


def _link(edge: JsonObject, source: str, target: str) -> JsonObject:
    link = {key: value for key, value in edge.items() if key not in ("key", source, target)}
    for role, end in (("source", edge[source]), ("target", edge[target])):
        link[role] = end["id"] if isinstance(end, dict) else end  # d3 puts the nodes themselves there
    if edge.get("undirected") is True or edge.get("directed") is False:
        link[HEADS] = (False, False)
    elif isinstance(edge.get("arrows"), str):  # as in vis.js
        link[HEADS] = ("from" in edge["arrows"], "to" in edge["arrows"])
    return link


def read_json(text: str, title: str, hints: Hints) -> nx.Graph:
    data = json.loads(text)
    if isinstance(data, dict) and isinstance(data.get("graph"), dict) and "edges" in data["graph"]:
        data = data if "nodes" in data else {"directed": True} | data["graph"]  # the JSON Graph Format
    nodes, edges = _nodes_and_edges(data, title)
    stated = _stated_direction(data)
    directed = hints.direction(title, None) if stated is None else stated
    source, target = _keys_of_ends(edges[0], title, hints) if edges else ("source", "target")
    links = [_link(edge, source, target) for edge in edges]
    if are_relations([edge.get("key") for edge in edges]):
        links = [link | {MULTIKEY: edge["key"]} for link, edge in zip(links, edges, strict=True)]
    ends = [link[end] for link in links for end in ("source", "target")]
    if not any(isinstance(end, list) for end in ends):  # networkx writes a node that is a tuple as a list
        nodes = _as_edges_call_them(nodes, set(ends), title)
    return nx.node_link_graph({"directed": directed, "multigraph": True, "nodes": nodes, "links": links}, edges="links")
