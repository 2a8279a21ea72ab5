"""Second solvers, on SciPy and the graph's matrix of weights, where the first are on networkx."""

import re
from typing import Any

import numpy as np
import scipy  # it loads its slow parts only when they are used

from ...core.stored import NOT_IN_FORM, Stored, as_lists, differs


def _weights(stored: Stored) -> Any:
    nodes = stored.graph["nodes"]
    weights = np.zeros((len(nodes), len(nodes)), np.int32)
    for source, label, target in stored.facts:
        weights[nodes.index(source), nodes.index(target)] = int(label or 1)
    return scipy.sparse.csr_matrix(weights)


def _ends(stored: Stored) -> list[int]:
    slots = stored.slots(f"algorithms.{stored.row['task']}.question")
    if slots is None:
        raise ValueError(NOT_IN_FORM)
    return [stored.graph["nodes"].index(slots[slot]) for slot in sorted(slots)]


def _listed(stored: Stored) -> list[int]:
    """The nodes of the answer, of which none may come twice."""
    _ends(stored)
    nodes = [stored.graph["nodes"].index(name) for name in re.findall(r"\w+", stored.row["answer"])]
    if len(set(nodes)) < len(nodes):
        raise ValueError("it names a node twice")
    return nodes


def _along(stored: Stored, sources: list[int], targets: list[int]) -> Any:
    """The weight of each of these steps, which is 0 where there is no edge."""
    return _weights(stored).toarray()[sources, targets]


def connectivity(stored: Stored) -> str | None:
    (start, end), (_, labels) = _ends(stored), scipy.sparse.csgraph.connected_components(_weights(stored))
    return stored.differs_from("Yes" if labels[start] == labels[end] else "No")


def cycle(stored: Stored) -> str | None:
    ring = _listed(stored)
    return None if len(ring) > 2 and _along(stored, ring, ring[1:] + ring[:1]).all() else "its answer is no cycle"


def topological_order(stored: Stored) -> str | None:
    order, weights = _listed(stored), _weights(stored).toarray()
    is_right = len(order) == len(weights) and not np.tril(weights[order][:, order]).any()
    return None if is_right else "its answer is no topological order"


def shortest_path(stored: Stored) -> str | None:
    path, (start, end) = _listed(stored), _ends(stored)
    steps = _along(stored, path[:-1], path[1:])
    if (path[0], path[-1]) != (start, end) or not steps.all():
        return "its answer is no path between the two nodes"
    return differs(steps.sum(), scipy.sparse.csgraph.floyd_warshall(_weights(stored))[start, end])


def max_flow(stored: Stored) -> str | None:
    return stored.differs_from(scipy.sparse.csgraph.maximum_flow(_weights(stored), *_ends(stored)).flow_value)


def matching(stored: Stored) -> str | None:
    """The whole matrix of a bipartite graph holds the graph twice, so its matching has a row for each matched node."""
    nodes = _listed(stored)
    if not _along(stored, nodes[::2], nodes[1::2]).all():
        return "its answer has a pair that is no edge"
    return differs(len(nodes), (scipy.sparse.csgraph.maximum_bipartite_matching(_weights(stored)) >= 0).sum())


def hamilton_path(stored: Stored) -> str | None:
    path = _listed(stored)
    is_right = len(path) == len(stored.graph["nodes"]) and _along(stored, path[:-1], path[1:]).all()
    return None if is_right else "its answer is no Hamilton path"


def edges(stored: Stored) -> str | None:
    wanted = [list(filter(None, (source, target, label))) for source, label, target in stored.graph["edges"]]
    return differs(as_lists(stored.row["answer"]), wanted)
