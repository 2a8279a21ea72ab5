"""Second solvers for MCDGraph, sharing no code with its generator."""

import json
import re

from ...core.stored import NOT_IN_FORM, Stored, as_lists, differs, facts_of


def _after_instruction(stored: Stored) -> str | None:
    """What the question has after its instruction; None if it starts with none of the task's."""
    keys = stored.wording.keys(f"mcdgraph.{stored.row['task']}.instructions")
    fitting = [text for text in map(stored.wording.fill, keys) if stored.row["question"].startswith(text)]
    return stored.row["question"].removeprefix(max(fitting, key=len)).strip() if fitting else None


def _unmasked(stored: Stored, listed: list[list[str]]) -> list[str]:
    """Every name that could stand under the mask, going by the picture and the listed triples alone."""
    texts, directed = stored.geometry.get("texts", {}), stored.graph["directed"]
    seen = [
        (texts.get(edge["source"], edge["source"]), edge["text"], texts.get(edge["target"], edge["target"]))
        for edge in stored.geometry["edges"]
    ]

    def facts(edges: list[list[str]]) -> list[tuple[str, str, str]]:
        return sorted(facts_of({"directed": directed, "nodes": [], "edges": edges}))

    def restores(name: str) -> bool:
        return facts([[name if text == "[MASK]" else text for text in triple] for triple in seen]) == facts(listed)

    return sorted(filter(restores, {name for triple in listed for name in triple}))


def infilling(stored: Stored) -> str | None:
    listed = [list(triple) for triple in re.findall(r"\((E\d+), (R\d+), (E\d+)\)", stored.row["question"])]
    triples = ", ".join(f"({', '.join(triple)})" for triple in listed)
    if _after_instruction(stored) != stored.wording.fill("mcdgraph.infilling.triples", triples=triples):
        return NOT_IN_FORM
    return differs(as_lists(stored.row["answer"]), _unmasked(stored, listed))


def contrastive(stored: Stored) -> str | None:
    if _after_instruction(stored) != "":
        return NOT_IN_FORM
    graph, other, boxes = stored.graph, json.loads(stored.row["graph_b"] or ""), stored.geometry["nodes"]
    shifts = {
        (boxes[f"B:{n}"][0] - boxes[f"A:{n}"][0], boxes[f"B:{n}"][1] - boxes[f"A:{n}"][1]) for n in graph["nodes"]
    }
    if (len(shifts) == 1) != (stored.row["variant"] == "same_layout"):
        return f"its variant is {stored.row['variant']}, and the picture shows otherwise"
    same = set(graph["nodes"]) == set(other["nodes"]) and set(stored.facts) == set(facts_of(other))
    return stored.differs_from("Yes" if same else "No")


def description(stored: Stored) -> str | None:
    if _after_instruction(stored) != "":
        return NOT_IN_FORM
    nodes, edges = stored.graph["nodes"], stored.graph["edges"]
    names = f"[{', '.join(nodes)}]"
    return stored.differs_from(
        stored.wording.fill("mcdgraph.description.answer", nodes=len(nodes), edges=len(edges), names=names)
    )
