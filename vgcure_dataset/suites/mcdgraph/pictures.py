"""MCDGraph's pictures, each with its one question."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from ...core import Item, Options, Question, Recipe
from ...core.graph import Graph
from ...core.lists import write_list
from ...core.support.seeds import seeded
from ...core.wording import Wording
from ...graphs import shapes
from ...graphs.drawing.arrange import arrange
from ...graphs.drawing.compose import side_by_side
from ...graphs.drawing.scene import Look
from ...graphs.synthetic import SYNTHETIC
from .contrastive import drawn_pair, edited
from .tasks import MASK, TASKS, frame

PAPER_ROWS = {"infilling": 10_000, "contrastive": 5_000, "description": 5_000}
STRUCTURES = tuple(SYNTHETIC)


def _question(wording: Wording, task: str, rng: Random, answer: str, variant: str = "", facts: str = "") -> Question:
    instruction = wording.fill(rng.choice(wording.keys(f"mcdgraph.{task}.instructions")))
    question = f"{instruction} {facts}".strip()
    prompt = frame(TASKS[task], {}, wording).around(question)
    return Question(f"mcdgraph_{task}", question, prompt, answer, variant)


def infilling(wording: Wording, number: int, graph: Graph, rng: Random) -> Item | None:
    if number % 2 == 0:
        # An isolated node is in no triple, so nothing would say what its name was.
        hidden = rng.choice([node for node in graph.nodes if graph.degree(node)])
        look, variant = Look(node_texts={hidden: MASK}), "node"
    else:
        texts = [relation for _, relation, _ in graph.edges]
        place = rng.randrange(len(texts))
        hidden, texts[place] = texts[place], MASK
        look, variant = Look(edge_texts=texts), "relation"
    triples = ", ".join(f"({', '.join(edge)})" for edge in rng.sample(graph.edges, len(graph.edges)))
    facts = wording.fill("mcdgraph.infilling.triples", triples=triples)
    question = _question(wording, "infilling", rng, write_list([hidden]), variant, facts)
    geometry = arrange(graph, rng, look)
    return Item("", "", graph, geometry, [question]) if geometry else None


def contrastive(wording: Wording, number: int, graph: Graph, rng: Random) -> Item | None:
    same, same_layout = number % 2 == 0, number // 2 % 2 == 0
    other = graph if same else edited(graph, rng)
    if other is None or not shapes.is_for_training(other):
        return None
    # Either graph may be the one that was laid out first, or the one that was edited.
    graphs = rng.sample([graph, other], 2)
    panels = drawn_pair(graphs[0], graphs[1], same_layout, rng)
    if panels is None:
        return None
    a, b = rng.sample((0, 1), 2)
    variant = "same_layout" if same_layout else "different_layout"
    question = _question(wording, "contrastive", rng, "Yes" if same else "No", variant)
    return Item("", "", graphs[a], side_by_side(panels[a], panels[b]), [question], graph_b=graphs[b])


def description(wording: Wording, number: int, graph: Graph, rng: Random) -> Item | None:
    answer = wording.fill(
        "mcdgraph.description.answer", nodes=len(graph.nodes), edges=len(graph.edges), names=write_list(graph.nodes)
    )
    geometry = arrange(graph, rng)
    return Item("", "", graph, geometry, [_question(wording, "description", rng, answer)]) if geometry else None


_MAKERS: dict[str, Callable[[Wording, int, Graph, Random], Item | None]] = {
    "infilling": infilling,
    "contrastive": contrastive,
    "description": description,
}


def plan(recipe: Recipe[Options]) -> list[tuple[str, int]]:
    return [(task, number) for task in TASKS for number in range(recipe.graphs or PAPER_ROWS[task])]


def make(recipe: Recipe[Options], job: tuple[str, int]) -> list[Item]:
    """The row's number settles its kind, direction and structure, so that all are crossed evenly."""
    task, number = job
    structure, directed = STRUCTURES[number % len(STRUCTURES)], number // 4 % 2 == 0
    rng = seeded(recipe.seed, "mcdgraph", task, number)
    while True:
        if task == "contrastive":
            shape = shapes.thinned(SYNTHETIC[structure](rng, rng.randint(4, 8)), 2.6, rng)
        else:
            shape = SYNTHETIC[structure](rng, None)
        graph = shapes.name(shape, directed, rng, training=True)
        if len(graph.edges) >= 3 and (item := _MAKERS[task](recipe.wording, number, graph, rng)):
            return [replace(item, graph_id=f"{task}-{number:05}", structure=structure)]
