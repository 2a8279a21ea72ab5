"""Graphs in JSON: node-link, Cytoscape's, or a bare list of edges."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import networkx as nx

from ...core.support.errors import VGCureError
from ..edge_list import MOST_EDGES
from . import headings
from .attributes import HEADS, MULTIKEY, are_relations, label_of
from .diagram import Diagram
from .hints import Hints

JsonObject = dict[str, Any]
Ends = Callable[[JsonObject], tuple[str, str] | None]  # the keys of an edge's source and target

_NODE_KEYS = ("nodes", "vertices", "nodeDataArray")
_EDGE_KEYS = ("links", "edges", "relationships", "connections", "arrows", "transitions", "linkDataArray")
_NAMING_KEYS = ("id", "key", "name", "label", "text")


def _from_cytoscape(elements: Any) -> tuple[list[Any], list[Any]]:
    parts = [elements.get("nodes"), elements.get("edges")] if isinstance(elements, dict) else [elements]
    listed = [element for part in parts if isinstance(part, list) for element in part if isinstance(element, dict)]
    records = [data for element in listed if isinstance(data := element.get("data", element), dict)]
    return [data for data in records if "source" not in data], [data for data in records if "source" in data]


def nodes_and_edges(data: Any) -> tuple[list[JsonObject], list[Any]]:
    """Each node as an object, and each edge as it is written. Both are empty for JSON of any other form."""
    if isinstance(data, dict) and "elements" in data:
        return _from_cytoscape(data["elements"])
    if isinstance(data, list):
        is_cytoscape = all(isinstance(item, dict) and "data" in item and "source" not in item for item in data)
        return _from_cytoscape(data) if is_cytoscape else ([], data)
    if not isinstance(data, dict):
        return [], []
    nodes, edges = (next(filter(None, map(data.get, keys)), None) for keys in (_NODE_KEYS, _EDGE_KEYS))
    if isinstance(nodes, dict):
        nodes = [(node if isinstance(node, dict) else {"label": node}) | {"id": name} for name, node in nodes.items()]
    nodes, edges = (listed if isinstance(listed, list) else [] for listed in (nodes, edges))
    return [node if isinstance(node, dict) else {"id": node} for node in nodes], edges


def possible_ends(keys: Sequence[str]) -> list[tuple[str, str]]:
    found = [(keys[ends.source], keys[ends.target]) for ends in headings.possible_ends(keys)]
    return [("source", "target")] if ("source", "target") in found else found  # the format's own


def _id(value: Any) -> str:
    """d3 puts a node itself at an edge's end, and networkx writes a node that is a tuple as a list."""
    if isinstance(value, dict):
        value = next((value[key] for key in _NAMING_KEYS if key in value), "")
    return str(tuple(value) if isinstance(value, list) else "" if value is None else value)


def _by_what_edges_call_them(nodes: Sequence[JsonObject], ends: set[str]) -> dict[str, JsonObject]:
    """Edges may call nodes by their ids, by their names, or by their places in the list."""
    by_key = [{_id(node[key]): node for node in nodes if key in node} for key in _NAMING_KEYS]
    called = max(by_key, key=lambda named: len(ends & named.keys()))
    if ends and ends.isdisjoint(called) and ends <= set(map(str, range(len(nodes)))):
        return {str(place): {"name": node.get("id")} | node for place, node in enumerate(nodes)}
    return called


def _attributes(edge: JsonObject, ends: tuple[str, str]) -> JsonObject:
    attributes = {key: value for key, value in edge.items() if key not in ("key", *ends)}
    if edge.get("undirected") is True or edge.get("directed") is False:
        attributes[HEADS] = (False, False)
    elif isinstance(arrows := edge.get("arrows"), str):  # as in vis.js
        attributes[HEADS] = ("from" in arrows, "to" in arrows)
    elif isinstance(arrows, dict):
        heads = map(arrows.get, ("from", "to"))
        attributes[HEADS] = tuple(bool(head.get("enabled", True) if isinstance(head, dict) else head) for head in heads)
    elif edge.get("markerStart"):  # as in React Flow
        attributes[HEADS] = (True, bool(edge.get("markerEnd")))
    elif edge.get("bidirectional") is True:
        attributes[HEADS] = (True, True)
    return attributes


def parse_json(nodes: list[JsonObject], edges: list[Any], ends_of: Ends, most_links: int = MOST_EDGES) -> Diagram:
    """The diagram of ``nodes_and_edges``. An id that only edges have is not among its nodes."""
    diagram = Diagram(most_links)
    for number, edge in enumerate(edges, 1):
        ends = ends_of(edge) if isinstance(edge, dict) else None
        if ends and all(names := [_id(edge.get(end)) for end in ends]):
            diagram.join(names[:1], names[1:], _attributes(edge, ends))
        else:
            diagram.faults.append(f"edge {number} lacks its source or its target")
    diagram.nodes = _by_what_edges_call_them(nodes, {end for link in diagram.links for end in link[:2]})
    if any(node.get("parent") for node in nodes) and not any("parent" in link.attributes for link in diagram.links):
        diagram.obstacles.append("has nested graphs (nodes with a parent); ungroup them, and export it again")
    if len(diagram.nodes) < len(nodes):
        diagram.obstacles.append("has nodes that its edges cannot tell apart; give each an id of its own")
    return diagram


def _keys_of_ends(edge: JsonObject, title: str, hints: Hints) -> tuple[str, str]:
    if hints.named and {hints.named.source, hints.named.target} <= edge.keys():
        return hints.named.source, hints.named.target
    found = [("1", "2")] if list(edge) == ["1", "2"] else possible_ends(list(edge))
    if len(found) != 1:
        raise VGCureError(
            f"Cannot tell which keys are nodes in {title}; give --columns SOURCE,RELATION,TARGET or SOURCE,TARGET, "
            f"from its edges' keys ({', '.join(edge)[:200]})."
        )
    head, tail = found[0]
    is_knowledge = any(map(headings.is_surely_a_relation, edge)) and not hints.of_a_picture
    if headings.key_of(head).startswith("head") and not is_knowledge:
        raise VGCureError(
            f"The edges of {title} have a {head} and a {tail}, and may run either way; give --columns "
            f"'{tail},{head}' if they point to the head, as in drawings, or else --columns '{head},{tail}'."
        )
    return head, tail


def _stated_direction(data: Any) -> bool | None:
    if not isinstance(data, dict):
        return None
    if isinstance(data.get("directed"), bool):
        return data["directed"]
    kind = data["options"].get("type") if isinstance(data.get("options"), dict) else None  # graphology's
    return kind != "undirected" if kind in ("directed", "mixed", "undirected") else None


def _check_ids(diagram: Diagram, nodes: list[JsonObject], end: object, title: str, hints: Hints) -> None:
    """``end`` is one of the ends as it is written. One that is a text is not the id that is a number."""
    undeclared = [end for link in diagram.links for end in link[:2] if end not in diagram.nodes]
    is_mistyped = isinstance(end, str) and all(isinstance(node.get("id"), int) and len(node) == 1 for node in nodes)
    if nodes and (len(undeclared) == 2 * len(diagram.links) or is_mistyped):
        raise VGCureError(f"The edges of {title} name none of its nodes; call each node by its id.")
    would_show = hints.of_a_picture or (hints.keep_names and any(label_of(node) for node in nodes))
    if nodes and undeclared and would_show:
        raise VGCureError(f"{title} has an edge at the id {undeclared[0]}, which is not declared; add it to the nodes.")


def read_json(text: str, title: str, hints: Hints) -> nx.Graph:
    data = json.loads(text)
    if "\\ud" in text.lower():
        json.dumps(data, ensure_ascii=False).encode()  # raises for half of a surrogate pair, which cannot be stored
    if isinstance(data, dict) and isinstance(data.get("graph"), dict) and "edges" in data["graph"]:
        data = data if "nodes" in data else {"directed": True} | data["graph"]  # the JSON Graph Format
    nodes, edges = nodes_and_edges(data)
    edges = [{str(n): item for n, item in enumerate(edge, 1)} if isinstance(edge, list) else edge for edge in edges]
    if not edges or not all(isinstance(edge, dict) for edge in edges):
        raise VGCureError(
            f"{title} is JSON, but not node-link, Cytoscape's, or a list of pairs or of objects with a source and a "
            "target; convert it to a CSV of source,relation,target."
        )
    stated = _stated_direction(data)
    directed = hints.direction(title, None) if stated is None else stated
    ends = _keys_of_ends(edges[0], title, hints)
    if are_relations([edge.get("key") for edge in edges]):
        edges = [edge | {MULTIKEY: edge["key"]} for edge in edges]
    if not nodes and any(isinstance(edge.get(end), list) for edge in edges for end in ends):
        raise VGCureError(f"{title} has an edge with a list for an end; write one edge for each pair of nodes.")
    diagram = parse_json(nodes, edges, lambda edge: ends)
    if not diagram.faults:
        _check_ids(diagram, nodes, edges[0][ends[0]], title, hints)
    diagram.directed = directed
    return diagram.as_networkx(title, is_drawn=False)
