"""A diagram written in each form that a model may reply in. Its edges are (source id, target id, label)."""

import json
from random import Random

from vgcure_dataset.core.namesakes import numbered, shown


def as_mermaid(nodes, edges):
    def quoted(text):
        return '"' + text.replace("#", "#35;").replace("&", "#amp;").replace('"', "#quot;").replace("<", "#lt;") + '"'

    lines = [f"{node}[{quoted(text)}]" for node, text in nodes.items()]
    lines += [f"{a} -->{f'|{quoted(label)}|' if label else ''} {b}" for a, b, label in edges]
    return "```mermaid\nflowchart TD\n  " + "\n  ".join(lines) + "\n```"


def as_dot(nodes, edges):
    def quoted(text):
        return json.dumps(text, ensure_ascii=False)

    lines = [f'"{node}" [label={quoted(text)}];' for node, text in nodes.items()]
    lines += [f'"{a}" -> "{b}" [label={quoted(label)}];' for a, b, label in edges]
    return "digraph G {\n" + "\n".join(lines) + "\n}"


def as_json(nodes, edges):
    listed = [{"id": node, "label": text} for node, text in nodes.items()]
    links = [{"source": a, "target": b, "label": label} for a, b, label in edges]
    return json.dumps({"nodes": listed, "edges": links}, indent=2)


def as_pairs(nodes, edges):
    rows = (json.dumps([nodes[a], nodes[b], *filter(None, [label])]) for a, b, label in edges)
    return "[\n" + ",\n".join(rows) + "\n]"


def as_arrows(nodes, edges):
    return "\n".join(f"{nodes[a]} {f'-[{label}]->' if label else '->'} {nodes[b]}" for a, b, label in edges)


WITH_IDS = (as_mermaid, as_dot, as_json)
FORMS = (*WITH_IDS, as_pairs, as_arrows)


def shuffled(nodes, edges, seed=0):
    rng = Random(seed)
    return dict(rng.sample(list(nodes.items()), len(nodes))), rng.sample(list(edges), len(edges))


def row_of(nodes, edges, labelled=False, directed=True):
    """The row that a build gives: namesakes are numbered, self-loops dropped, and parallel edges joined."""
    names, labels = dict(zip(nodes, numbered(list(nodes.values())), strict=True)), {}
    for a, b, label in edges:
        if a != b:
            labels.setdefault((names[a], names[b]), set()).add(label)
    triples = [[a, " / ".join(sorted(own - {""})), b] for (a, b), own in labels.items()]
    return {
        "answer_type": "labelled_edges" if labelled else "edges",
        "question": "Which edges does this graph have?",
        "answer": json.dumps([[shown(a), shown(b), label][: 2 + labelled] for a, label, b in triples]),
        "graph": json.dumps({"directed": directed, "nodes": list(names.values()), "edges": triples}),
    }
