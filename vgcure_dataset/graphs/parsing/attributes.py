"""From a networkx graph to an edge list: which attributes are names and relations, and which way edges run."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import networkx as nx

from ...core.namesakes import numbered
from ...core.support.errors import VGCureError
from ..edge_list import EdgeList, RawEdge
from . import headings
from .hints import Hints

# Parsers of drawings give each edge its arrowheads under this key, as a pair: at its source, and at its target.
HEADS = "vgcure:heads"
LEFT_OUT = "vgcure:left out"  # and the graph a list of what they did not read
DRAWN = "vgcure:drawn"  # and whether its format says what is drawn, so that no attribute but "label" is
MULTIKEY = "multikey"  # what --columns calls a multigraph's keys
_SHOWN = ("label", "name", "text", "title")  # the attributes that may hold a node's text
_NESTED = ("properties", "attributes", "data")


def _text(value: object) -> str:
    return " ".join(str(value).split("\n")).strip()


def texts_of(data: Mapping[Any, Any]) -> dict[str, str]:
    """The attributes that have a value, and any that are nested under a key such as "properties"."""
    nested = {key: value for name in _NESTED if isinstance(data.get(name), dict) for key, value in data[name].items()}
    given = {key: value for key, value in (nested | dict(data)).items() if value is not None and key != HEADS}
    return {str(key): text for key, value in given.items() if not isinstance(value, dict) and (text := _text(value))}


def _label_key(data: Mapping[Any, Any], keys: Sequence[str]) -> tuple[str, str | None]:
    """The first of the keys that a node has text under, and the text. It is empty if the node's label is blank."""
    texts = {key.lower(): text for key, text in texts_of(data).items()}
    nested = [key for name in _NESTED if isinstance(data.get(name), dict) for key in data[name]]
    is_blank = any(str(key).lower() in keys for key in (*data, *nested))
    return next(((key, texts[key]) for key in keys if key in texts), ("", "" if is_blank else None))


def label_of(node: Mapping[Any, Any]) -> str | None:
    """The text that a node shows, or None if it shows its id."""
    return _label_key(node, _SHOWN)[1] if node else None


def _names(graph: nx.Graph, title: str, hints: Hints) -> tuple[dict[Hashable, str], str]:
    """The nodes' names, and where those came from.

    Nodes go by their ``label`` or ``name``. If those repeat they are numbered for a picture, and else go by their ids.
    """
    names, used = {}, set()
    for node, data in graph.nodes(data=True):
        key, label = _label_key(data, _SHOWN if hints.of_a_picture else _SHOWN[:2])
        names[node] = label or _text(node)
        used.add(key or "id")
    how = " or ".join(sorted(used, reverse=True))
    if hints.of_a_picture:
        names = dict(zip(names, numbered(list(names.values())), strict=True))
    elif len(set(names.values())) < len(names):
        names, how = {node: _text(node) for node in graph}, "id, as their labels repeat"
    if len(set(names.values())) < len(names) or "" in names.values():
        raise VGCureError(f"{title} has nodes whose ids are empty or read alike; give each a distinct name.")
    return names, how


def _blank_nodes(graph: nx.Graph) -> list[Hashable]:
    """Those with an empty label. Among nodes with labels, so is one with none, if its id is no word such as "Start"."""
    if all(label is None for _, label in graph.nodes(data="label", default="")):  # as networkx reads GEXF with none
        return []
    labels = {node: label_of(data) for node, data in graph.nodes(data=True)}
    hides_ids = any(labels.values()) and not graph.graph.get(DRAWN)
    unshown = {node for node in graph if hides_ids and not re.fullmatch(r"\D{3,}", str(node))}
    return [node for node, label in labels.items() if label == "" or (label is None and node in unshown)]


def _refuse_other_names(graph: nx.Graph, title: str) -> None:
    """Nodes without labels go by their ids, unless they each have another text, which the picture may show instead."""
    nodes = [data for _, data in graph.nodes(data=True)]
    if graph.graph.get(DRAWN) or len(nodes) < 2:
        return
    texts, labels = list(map(texts_of, nodes)), set(map(label_of, nodes))
    most_kinds = 0.7 * len(nodes)  # the nodes' kinds repeat, and their names hardly do
    if any(labels):
        if len(labels) <= most_kinds and len({own.get("name") for own in texts}) == len(nodes):  # as from Neo4j
            raise VGCureError(
                f"The nodes of {title} have repeated labels and distinct names; keep only what the picture shows."
            )
        return
    for name in texts[0]:
        values = {own[name] for own in texts if name in own}
        if len(values) > most_kinds and headings.could_be_a_relation(name, values):
            raise VGCureError(
                f"The nodes of {title} have no label, and have text under {name}; "
                "put the text that the picture shows of each under label."
            )


def _relation_keys(edges: Sequence[Mapping[str, str]], title: str, hints: Hints) -> tuple[list[str], list[str]]:
    """The attributes that hold the relation, the likeliest first, and the others."""
    values = defaultdict(list)
    for edge in edges:
        for key, text in edge.items():
            values[key].append(text)
    if hints.named:
        wanted = hints.named.relation
        keys = [key for key in values if key == wanted] or [key for key in values if key.lower() == wanted.lower()]
        if wanted and not keys:
            known = ", ".join(values) or "they have none"
            raise VGCureError(
                f"The edges of {title} have no attribute {wanted}; give --columns one of theirs ({known})."
            )
    else:
        keys = _known_keys(edges, values, title)
    others = [key for key in values if key not in keys]
    if not keys:
        unused = [key for key in others if headings.could_be_a_relation(key, values[key])]
        hints.allow_made_up_relations(title, unused, "source", "target")
    return keys, others


def _shown_keys(
    graph: nx.Graph, edges: Sequence[Mapping[str, str]], title: str, hints: Hints
) -> tuple[list[str], list[str]]:
    """As ``_relation_keys``, for a picture. Only a label is surely in it, and other text needs the user's word."""
    present = list(dict.fromkeys(key for edge in edges for key in edge))
    wanted = hints.named.relation.lower() if hints.named else "label"
    if graph.graph.get(DRAWN) and wanted not in map(str.lower, present):
        wanted = "label"
    keys = [key for key in present if key.lower() == wanted]
    others = [key for key in present if key not in keys]
    is_blank = any(str(key).lower() == wanted for _, _, data in graph.edges(data=True) for key in data)
    texts = [key for key in others if headings.could_be_a_relation(key, (edge.get(key, "") for edge in edges))]
    if wanted and texts and not (keys or is_blank or graph.graph.get(DRAWN)):
        raise VGCureError(
            f"The edges of {title} have no {wanted}, and have text under {', '.join(texts)}; give --columns "
            "'source,NAME,target' with the one that the picture shows, or --columns 'source,target' if none."
        )
    return keys, others


def _known_keys(edges: Sequence[Mapping[str, str]], values: Mapping[str, list[str]], title: str) -> list[str]:
    """Edges that lack the likeliest attribute may have another."""
    keys: list[str] = []
    while edges:
        present = [key for key in values if any(key in edge for edge in edges)]
        if not (found := headings.possible_relations(present, lambda key: headings.has_words(values[key]))):
            break
        if any(len({edge[key] for key in found if key in edge}) > 1 for edge in edges):
            raise VGCureError(
                f"Cannot tell whether the relation is {' or '.join(found)} in {title}; "
                f"give --columns 'source,{found[0]},target' or the like."
            )
        keys += found
        edges = [edge for edge in edges if edge.keys().isdisjoint(found)]
    return keys


def are_relations(keys: Sequence[object]) -> bool:
    """A multigraph's keys are numbers or ids, unless they are words that repeat."""
    return all(isinstance(key, str) for key in keys) and len(set(keys)) < len(keys)


def from_networkx(graph: nx.Graph, title: str, hints: Hints) -> EdgeList:
    names, named_by = _names(graph, title, hints)
    drawn = list(graph.edges(data=True))
    attributes = [texts_of(data) for _, _, data in drawn]
    if graph.is_multigraph():
        names_of_edges = [key for _, _, key in graph.edges(keys=True)]
        if are_relations(names_of_edges):
            attributes = [texts | {MULTIKEY: key} for texts, key in zip(attributes, names_of_edges, strict=True)]
    if hints.of_a_picture:
        _refuse_other_names(graph, title)
        keys, unused = _shown_keys(graph, attributes, title, hints)
    else:
        keys, unused = _relation_keys(attributes, title, hints)
    heads = [data.get(HEADS, (False, graph.is_directed())) for _, _, data in drawn]
    has_arrows = set(map(any, heads)) or {graph.is_directed()}
    if len(has_arrows) > 1:
        hints.allow_mixed(title)
    stated_by = "its edges' lack of arrowheads" if graph.is_directed() else ""
    directed = hints.direction(title, any(has_arrows), stated_by)

    def edges() -> Iterator[RawEdge]:
        for (a, b, _), texts, (at_source, at_target) in zip(drawn, attributes, heads, strict=True):
            relation = next((texts[key] for key in keys if key in texts), "")
            if at_target or not at_source:
                yield names[a], relation, names[b]
            if at_source:
                yield names[b], relation, names[a]

    taken = [f"names: {named_by}", f"relation: {'attribute ' + ' or '.join(keys) if keys else 'none'}"]
    left_out = [f"attribute {key}" for key in unused] + graph.graph.get(LEFT_OUT, [])
    listed = EdgeList.of(title, directed, edges(), names.values())
    blank = _blank_nodes(graph) if hints.of_a_picture else []
    unlike = f"the node {blank[0]}, which shows no text" if blank else ""
    return replace(listed, taken=taken, left_out=left_out, unlike_its_drawing=unlike)
