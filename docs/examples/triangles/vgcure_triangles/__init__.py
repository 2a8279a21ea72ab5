"""A suite that asks how many triangles a graph has."""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from random import Random

import networkx as nx

from vgcure_dataset import Ask, Count, Graph, Item, Options, Recipe, Stored, Suite, Task, arrange, seeded


def plan(recipe: Recipe[Options]) -> range:
    """One job for each picture."""
    return range(recipe.graphs or 100)


def make(recipe: Recipe[Options], number: int) -> list[Item]:
    """A random graph, and a legible drawing of it."""
    rng = seeded(recipe.seed, "triangles", number)
    nodes = tuple(f"E{i + 1}" for i in range(rng.randint(5, 8)))
    edges = tuple((a, "", b) for a, b in combinations(nodes, 2) if rng.random() < 0.5)
    graph = Graph(directed=False, nodes=nodes, edges=edges)
    return [Item(graph_id=f"graph-{number:04}", structure="er", graph=graph, geometry=arrange(graph, rng))]


def ask(graph: Graph, rng: Random) -> Iterator[Ask]:
    """The questions about a graph, with their gold answers."""
    closed = [(a, b, c) for a, b, c in combinations(graph.nodes, 3) if {b, c} <= graph.out(a) and c in graph.out(b)]
    yield Ask(answer=str(len(closed)))


def count_another_way(stored: Stored) -> str | None:
    """The second solver, which ``vgcure verify`` runs on each stored row."""
    corners = sum(nx.triangles(nx.Graph(stored.network)).values())
    return stored.differs_from(corners // 3)


SUITE = Suite(
    name="triangles",
    title="Triangles",
    plan=plan,
    make=make,
    tasks=[Task("count", answer=Count(of="triangles"), ask=ask, check=count_another_way)],
    wording=Path(__file__).with_name("wording.yaml"),
)
