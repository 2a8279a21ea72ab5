"""Forms that only some pictures get: about the whole picture, strong connectivity, a choice, and a negation."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import permutations
from random import Random

from ...core.graph import Graph
from ..vgcure.solvers import distances_to
from .asking import FormAsk, View, as_answer

TURNS = 3  # each form about the whole picture is asked of one picture in so many


def _strong(graph: Graph, rng: Random) -> list[FormAsk]:
    """A Yes and a No, or neither. The No has a way in one direction, and a node on a cycle."""
    reach = {node: distances_to(graph, node) for node in graph.nodes}
    pairs = [(a, b) for a, b in permutations(graph.nodes, 2) if a in reach[b] or b in reach[a]]
    mutual = [(a, b) for a, b in pairs if a in reach[b] and b in reach[a]]
    on_cycles = {a for a, _ in mutual}
    one_way = [pair for pair in pairs if pair not in mutual and on_cycles.intersection(pair)]
    if not one_way:
        return []
    chosen = {"Yes": rng.choice(mutual), "No": rng.choice(one_way)}
    return rng.sample([FormAsk("strong", {"a": a, "b": b}, verdict) for verdict, (a, b) in chosen.items()], 2)


def of_survey(view: View, number: int, rng: Random) -> Iterator[tuple[str, FormAsk]]:
    """Each with its task."""
    whole = (
        ("colour", FormAsk("count", {}, str(len(view.colours)))),
        ("text", FormAsk("every", {}, as_answer(view.graph.nodes))),
        ("triples", FormAsk("every", {}, json.dumps(view.graph.edges, ensure_ascii=False))),
    )
    yield whole[number % TURNS]
    yield from (("connectivity", ask) for ask in _strong(view.graph, rng))


def _choices(graph: Graph) -> Iterator[FormAsk]:
    """Both nodes have the relation, at the same end of it, and their counts are close."""
    for relation in graph.relations:
        facts = [edge for edge in graph.edges if edge[1] == relation]
        counts = Counter(node for a, _, b in facts for node in (a, b))
        for end in (0, 2):
            for a, b in permutations(sorted({edge[end] for edge in facts}), 2):
                if 1 <= abs(counts[a] - counts[b]) <= 2:
                    yield FormAsk(
                        "choice", {"r": relation, "a": a, "b": b}, as_answer([max(a, b, key=counts.__getitem__)])
                    )


def _negations(graph: Graph) -> Iterator[FormAsk]:
    """The second condition rules out some of the films, and not all."""
    films = {(relation, value): graph.into(value, relation) for _, relation, value in graph.edges}
    for one, other in permutations(films, 2):
        if films[one] & films[other] and (left := films[one] - films[other]):
            yield FormAsk("but_not", {"r1": one[0], "a": one[1], "r2": other[0], "b": other[1]}, as_answer(left))


def of_film(graph: Graph, task: str, rng: Random) -> list[FormAsk]:
    """One more superlative or conditional, if the graph offers any."""
    possible = list(_choices(graph) if task == "superlative" else _negations(graph))
    return [rng.choice(possible)] if possible else []
