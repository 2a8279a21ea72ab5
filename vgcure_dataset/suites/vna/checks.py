"""Second solvers for VNA, sharing no code with its generator."""

import json

import networkx as nx

from ...core.stored import NOT_IN_FORM, Stored, differs
from .forms import question_text


def _misworded(stored: Stored) -> str | None:
    wanted = question_text(stored.row["task"], stored.row["variant"], stored.wording)
    return None if stored.row["question"] == wanted else NOT_IN_FORM


def degree(stored: Stored) -> str | None:
    degrees = dict(stored.network.degree)
    most = max(degrees.values())
    wanted = {"max_degree": most, "nodes": [node for node in degrees if degrees[node] == most]}
    return _misworded(stored) or differs(json.loads(stored.row["answer"]), wanted)


def balance(stored: Stored) -> str | None:
    red = sum(edge["colour"] == "red" for edge in stored.geometry["edges"])
    return _misworded(stored) or stored.differs_from("Yes" if red in (0, 2) else "No")


def components(stored: Stored) -> str | None:
    network = stored.network
    wanted = {"components": nx.number_connected_components(network), "isolates": nx.number_of_isolates(network)}
    return _misworded(stored) or differs(json.loads(stored.row["answer"]), wanted)
