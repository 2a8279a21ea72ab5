"""VNA's pictures, with their questions under each condition."""

import json
from collections.abc import Iterator, Sequence
from itertools import combinations
from random import Random

from ...core import Item, Options, Question, Recipe
from ...core.graph import Edge, Graph
from ...core.support.seeds import seeded
from ...core.wording import Wording
from ...graphs.drawing.arrange import arrange
from ...graphs.drawing.compose import packed
from ...graphs.drawing.scene import Look
from ...graphs.drawing.styles import BOLD, DOTS, SIGNED
from ...graphs.names import letters
from .forms import frame, question_text
from .tasks import TASKS

PAPER_GRAPHS = {"degree": 20, "balance": 80, "components": 100}
LEGEND = {"blue": "like", "red": "dislike"}
DEFINITIONS = ("no_definition", "definition")
# The eight triads as the edges that are "like", balanced and unbalanced in turn.
TRIADS = ((0, 1, 2), (), (0,), (1, 2), (1,), (0, 2), (2,), (0, 1))


def _random_edges(nodes: list[str], density: float, rng: Random) -> tuple[Edge, ...]:
    return tuple((a, "", b) for a, b in combinations(nodes, 2) if rng.random() < density)


def questions(wording: Wording, code: str, answer: str, variants: Sequence[str] = DEFINITIONS) -> list[Question]:
    found = []
    for variant in variants:
        text = question_text(code, variant, wording)
        prompt = frame(TASKS[code], {"variant": variant}, wording).around(text)
        found.append(Question(f"vna_{code}", text, prompt, answer, variant))
    return found


def degree(wording: Wording, number: int, rng: Random) -> Iterator[Item]:
    """One drawing twice, with numbers and with letters. Every 20 graphs have each size from 1 to 20."""
    nodes = [str(node) for node in range(1, (number * 7 + 9) % 20 + 2)]
    geometry, replaced = None, -1
    while geometry is None:
        graph = Graph(False, tuple(nodes), _random_edges(nodes, 0.2, rng))
        geometry, replaced = arrange(graph, rng, Look(BOLD, "kamada-kawai")), replaced + 1
    most = max(map(graph.degree, nodes))
    for naming, shown in (("numbers", nodes), ("letters", letters(len(nodes)))):
        names = dict(zip(nodes, shown, strict=True))
        answer = json.dumps({"max_degree": most, "nodes": [names[n] for n in nodes if graph.degree(n) == most]})
        asked = questions(wording, "degree", answer, [f"formal/{naming}", f"friendship/{naming}"])
        yield Item(f"degree-{number:04}", "er", graph.renamed(names), geometry.renamed(names), asked, replaced)
        replaced = 0


def balance(wording: Wording, number: int, rng: Random) -> Iterator[Item]:
    likes = TRIADS[number % len(TRIADS)]
    edges = tuple((a, "like" if i in likes else "dislike", b) for i, (a, b) in enumerate(combinations("ABC", 2)))
    graph = Graph(False, ("A", "B", "C"), edges)
    colours = ["blue" if relation == "like" else "red" for _, relation, _ in edges]
    geometry = arrange(graph, rng, Look(SIGNED, "scattered", spread=2.4, edge_texts=[""] * 3, edge_colours=colours))
    asked = questions(wording, "balance", "Yes" if len(likes) % 2 else "No")
    yield Item(f"balance-{number:04}", f"triad_{len(likes)}", graph, geometry, asked)


def components(wording: Wording, number: int, rng: Random) -> Iterator[Item]:
    nodes: list[str] = []
    edges: tuple[Edge, ...] = ()
    while not nodes:
        for _ in range(4):
            block = [str(len(nodes) + i + 1) for i in range(rng.randint(0, 30))]
            nodes, edges = nodes + block, edges + _random_edges(block, 0.3, rng)
    graph = Graph(False, tuple(nodes), edges)
    groups = graph.components()
    look = Look(DOTS, spread=0.62, node_texts=dict.fromkeys(nodes, ""))
    parts = [arrange(Graph(False, tuple(g), tuple(e for e in edges if e[0] in g)), rng, look) for g in groups]
    geometry = packed([part for part in parts if part], rng) if all(parts) else None
    answer = json.dumps({"components": len(groups), "isolates": sum(len(group) == 1 for group in groups)})
    yield Item(f"components-{number:04}", "er_union", graph, geometry, questions(wording, "components", answer))


_MAKERS = {"degree": degree, "balance": balance, "components": components}


def plan(recipe: Recipe[Options]) -> list[tuple[str, int]]:
    return [(task, number) for task in TASKS for number in range(recipe.graphs or PAPER_GRAPHS[task])]


def make(recipe: Recipe[Options], job: tuple[str, int]) -> list[Item]:
    return list(_MAKERS[job[0]](recipe.wording, job[1], seeded(recipe.seed, "vna", *job)))
