"""The claims on which two graphs disagree."""

from collections.abc import Callable, Iterable
from itertools import permutations

from ...core.graph import Graph
from ..vgcure.asking import Slots

Claim = tuple[str, ...]


def _walks(graph: Graph) -> list[tuple[str, str, str, str]]:
    """Each two steps to another node: the start, both relations, and the end."""
    return [(a, r1, r2, x) for a, r1, middle in graph.arcs for r2, x in graph.leaving[middle] if x != a]


def _meetings(graph: Graph) -> list[tuple[str, str, str, str, str]]:
    """Each two steps to one node: a start and a relation for both, and the end."""
    return [(a, r1, b, r2, x) for x, steps in graph.entering.items() for (r1, a), (r2, b) in permutations(steps, 2)]


def _analogies(graph: Graph) -> Iterable[Claim]:
    return ((a, b, x) for a, relation, b in graph.arcs for x in graph.into(a, relation) - {b})


def _sharing(graph: Graph) -> Iterable[Claim]:
    return ((a, relation, x, y) for a, relation, x in graph.arcs for y in graph.out(a, relation) - {x})


# For each VGCure task, the slots of its claim, and every way of filling them that is true of a graph.
TRUE_CLAIMS: dict[str, tuple[Claim, Callable[[Graph], Iterable[Claim]]]] = {
    "NQ": (("a", "x"), lambda graph: ((a, x) for a, _, x in graph.arcs)),
    "CN": (("a", "b"), lambda graph: ((a, b) for a, _, b, _, _ in _meetings(graph))),
    "NN": (("a", "r1", "r2", "x"), _walks),
    "CR": (("a", "r1", "b", "r2", "x"), _meetings),
    "RA": (("a", "b", "x"), _analogies),
    "SRN": (("a", "r1", "x", "y"), _sharing),
    "NR": (("a", "r1", "r2", "b"), _walks),
}


def true_of_one(code: str, true_of: Graph, false_of: Graph) -> list[Slots]:
    """The claims of a task that are true of one graph and false of another."""
    names, true_claims = TRUE_CLAIMS[code]
    claims = sorted(set(true_claims(true_of)) - set(true_claims(false_of)))
    found = [dict(zip(names, claim, strict=True)) for claim in claims]
    # "The relation that a has to b" must mean something in both.
    return [slots for slots in found if code != "RA" or slots["b"] in false_of.out(slots["a"])]
