"""VKG-QA's pictures: general ones that get ten tasks each, and film ones built round a MetaQA question."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random

from ...core import Item, Options, Question, Recipe
from ...core.geometry import Geometry
from ...core.graph import Edge, Graph
from ...core.lists import read_list
from ...core.recipe import Flag
from ...core.support.seeds import seeded
from ...core.wording import Wording
from ...graphs import knowledge
from ...graphs.drawing.arrange import arrange
from ...graphs.drawing.scene import Look
from ...graphs.drawing.styles import COLOURS, KNOWLEDGE
from ...graphs.knowledge import FilmQuestion
from ..vgcure.solvers import distances_to
from . import asking, more_forms, subgraphs
from .tasks import PAIRED, TASKS, frame

PAPER_PICTURES = {"survey": 195, "one_hop": 130, "multi_hop": 130}
MOST_EVIDENCE = 9  # facts that one MetaQA question may need


@dataclass(frozen=True)
class VKGQAOptions(Options):
    reverb: bool = Flag("Add ReVerb45K to vkgqa; its licence is unconfirmed.", bool, "--reverb").default(False)


def plan(recipe: Recipe[VKGQAOptions]) -> list[tuple[str, int]]:
    return [(kind, number) for kind, count in PAPER_PICTURES.items() for number in range(recipe.graphs or count)]


def _question(wording: Wording, task: str, text: str, answer: str, variant: str) -> Question:
    return Question(
        f"vkgqa_{task}", text, frame(TASKS[task], {"variant": variant}, wording).around(text), answer, variant
    )


def _worded(wording: Wording, task: str, ask: asking.FormAsk) -> Iterator[Question]:
    key = f"vkgqa.forms.{task}.{ask.kind}"
    forms = {variant: f"{key}.{variant}" for variant in ("terms", "plain")} if task in PAIRED else {ask.kind: key}
    slots = {}
    for slot, value in ask.slots.items():
        word = f"vkgqa.words.{slot}.{value}"
        slots[slot] = wording.fill(word) if word in wording else value
    for variant, form in forms.items():
        yield _question(wording, task, wording.fill(form, **slots), ask.answer, variant)


def _drawn(graph: Graph, rng: Random) -> Geometry | None:
    """Colour says how many hops a node is from the centre, and nothing else."""
    hops = distances_to(replace(graph, directed=False), graph.nodes[0])
    palette = rng.sample(list(COLOURS), len(COLOURS))
    if max(hops.values()) >= len(palette):
        return None
    return arrange(graph, rng, Look(KNOWLEDGE, node_colours={node: palette[hop] for node, hop in hops.items()}))


def _reshuffled(geometry: Geometry, questions: Sequence[Question], rng: Random) -> Geometry:
    """The picture with its colours dealt at random, as the nodes at one hop are often just the answer."""
    answers = [set(read_list(question.answer)) for question in questions]
    colours = sorted({node.colour or "" for node in geometry.nodes.values()})
    while True:
        dealt = {name: rng.choice(colours) for name in geometry.nodes}
        if all({name for name in dealt if dealt[name] == colour} not in answers for colour in colours):
            return replace(geometry, nodes={n: node._replace(colour=dealt[n]) for n, node in geometry.nodes.items()})


def _survey(recipe: Recipe[VKGQAOptions], number: int, rng: Random) -> Item:
    structure = "reverb45k" if recipe.options.reverb and number // 2 % 2 else "dbpedia50"
    source = (knowledge.reverb45k if structure == "reverb45k" else knowledge.dbpedia50)(recipe.sources)
    # Of each two pictures in a row, one gets a task's Yes and the other its No.
    yes = {task: (number + seeded(recipe.seed, task, number // 2).getrandbits(1)) % 2 == 0 for task in asking.SURVEY}
    replaced = 0
    while True:
        centre = rng.choice(source.on_cycles if yes["cycle"] else source.well_connected)
        ring = subgraphs.cycle_through(source.graph, centre, rng.choice((2, 3, 3, 3)), 5) if yes["cycle"] else []
        graph = subgraphs.sample(source, centre, ring, rng) if bool(ring) == yes["cycle"] else None
        if graph is None or not any(graph.out(node) and graph.into(node) for node in graph.nodes):
            continue
        geometry = _drawn(graph, rng)
        if geometry is None:
            replaced += 1
            continue
        view = asking.View(graph, geometry, source)
        asks = {task: choose(view, yes[task], rng) for task, choose in asking.SURVEY.items()}
        if all(asks.values()):
            more = more_forms.of_survey(view, number, rng)
            questions = [q for task, ask in (*asks.items(), *more) if ask for q in _worded(recipe.wording, task, ask)]
            return Item(f"survey-{number:04}", structure, graph, geometry, questions, replaced)


@cache
def _answerable(folder: Path, hops: int, seed: int) -> list[tuple[FilmQuestion, frozenset[Edge]]]:
    """MetaQA's questions whose gold our facts give exactly, shuffled, each with the facts that it needs."""
    graph = knowledge.metaqa(folder).graph
    found = {}
    for question in knowledge.film_questions(folder, f"{hops}hop/qa_test"):
        # "What is X about?" has tags as its gold, but a genre would answer it as well.
        if len(question.answers) <= 5 and not any(word in question.chain for word in ("tag", "imdb")):
            reached = knowledge.follow(graph, question.topic, question.chain)
            evidence = frozenset(fact for facts in reached.values() for fact in facts)
            if reached.keys() == question.answers and len(evidence) <= MOST_EVIDENCE:
                found[question.topic, question.chain] = (question, evidence)
    return seeded(seed, "metaqa", hops).sample(list(found.values()), len(found))


def _film(recipe: Recipe[VKGQAOptions], task: str, number: int, rng: Random) -> Item:
    """A MetaQA question, with a conditional (one hop) or a superlative (more) about the same picture."""
    several = 3 if number % 4 == 3 else 2
    hops = 1 if task == "one_hop" else several
    other_task, choose = ("conditional", asking.conditional) if hops == 1 else ("superlative", asking.superlative)
    source, pool = knowledge.metaqa(recipe.sources), _answerable(recipe.sources, hops, recipe.seed)
    question, evidence = pool[number % len(pool)]
    replaced = 0
    while True:
        for _ in range(150):
            graph = subgraphs.sample(source, question.topic, evidence, rng)
            if (
                graph
                and knowledge.follow(graph, question.topic, question.chain).keys() == question.answers
                and (ask := choose(graph, rng))
            ):
                if geometry := _drawn(graph, rng):
                    text = question.text.replace(f"[{question.topic}]", f'"{question.topic}"').strip()
                    gold = asking.as_answer(question.answers)
                    asked = _question(recipe.wording, task, f"{text[0].upper()}{text[1:]}?", gold, question.chain)
                    asks = [ask, *more_forms.of_film(graph, other_task, rng)]
                    questions = [asked, *(q for one in asks for q in _worded(recipe.wording, other_task, one))]
                    geometry, identity = _reshuffled(geometry, questions, rng), f"reshuffled {graph.to_json()}"
                    return Item(
                        f"{task}-{number:04}", "metaqa", graph, geometry, questions, replaced, identity=identity
                    )
                replaced += 1
        question, evidence = rng.choice(pool)


def make(recipe: Recipe[VKGQAOptions], job: tuple[str, int]) -> list[Item]:
    kind, number = job
    rng = seeded(recipe.seed, "vkgqa", kind, number)
    return [_survey(recipe, number, rng) if kind == "survey" else _film(recipe, kind, number, rng)]
