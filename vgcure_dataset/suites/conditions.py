"""What a model is given: the picture, the graph as text, both, or neither."""

from collections.abc import Mapping
from typing import Any

from ..errors import VGCureError
from ..graphs.graph import Graph
from ..scoring.gold import write_list
from ..wording import Wording

CONDITIONS = ("image", "text", "both", "none")


def parse_condition(value: str | None) -> str:
    condition = (value or "image").strip().lower()
    if condition not in CONDITIONS:
        raise VGCureError(f"VGCURE_INPUT is {value!r}; set it to one of {', '.join(CONDITIONS)}.")
    return condition


def shows_picture(condition: str) -> bool:
    return condition in ("image", "both")


def _written_out(graph: Graph, wording: Wording) -> list[str]:
    tip = ">" if graph.directed else ""
    edges = [f"{a} -[{relation}]-{tip} {b}" if relation else f"{a} -- {b}" for a, relation, b in graph.edges]
    # Sorted, as the stored order of a sampled graph starts from its centre.
    nodes = wording.fill("text.nodes", nodes=write_list(sorted(graph.nodes, key=lambda node: (len(node), node))))
    return [nodes, wording.fill("text.edges" if edges else "text.no_edges"), *edges]


def prompt_under(condition: str, row: Mapping[str, Any], wording: Wording, suite: str) -> str:
    """A row's prompt. ``none`` keeps it as it is, so that only the picture is missing."""
    if condition in ("image", "none"):
        return row["prompt"]
    description, rest = row["prompt"].split("\n", 1)
    notation = wording.fill("text.description")
    if condition == "both":
        opening = f"{description}\n{notation}"
    else:
        opening = f"{notation} {wording.fill('text.reading')}" if suite == "vgcure" else notation
    return "\n".join([opening, *_written_out(Graph.from_json(row["graph"]), wording), rest])
