"""Knowledge graphs with readable names: DBpedia50, ReVerb45K, and the facts behind MetaQA."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import networkx as nx

from ..core.graph import Edge, Graph, Node

# MetaQA's kinds of entity, and the relation from a film to each.
FILM_RELATIONS = {
    "actor": "starring",
    "director": "directed by",
    "writer": "written by",
    "year": "release year",
    "genre": "genre",
    "language": "language",
    "tag": "tag",
    "tags": "tag",
}


class KnowledgeGraph:
    """A large directed graph that may have parallel edges. Self-loops are dropped."""

    def __init__(self, facts: Iterable[Edge]) -> None:
        edges = tuple(dict.fromkeys(fact for fact in facts if fact[0] != fact[2]))
        self.between: dict[Node, dict[Node, list[Edge]]] = defaultdict(dict)
        for fact in edges:
            self.between[fact[0]].setdefault(fact[2], []).append(fact)
            self.between[fact[2]].setdefault(fact[0], []).append(fact)
        self.graph = Graph(True, tuple(self.between), edges)

    @cached_property
    def on_cycles(self) -> list[Node]:
        arrows = nx.DiGraph((a, b) for a, _, b in self.graph.edges)
        return sorted(node for group in nx.strongly_connected_components(arrows) if len(group) > 1 for node in group)

    @cached_property
    def well_connected(self) -> list[Node]:
        return [node for node, others in self.between.items() if len(others) >= 3]


def _rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n") if line]


@cache
def dbpedia50(folder: Path) -> KnowledgeGraph:
    def name(text: str) -> str:
        return " ".join(unquote(text).replace("_", " ").split())

    def words(relation: str) -> str:
        return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", relation.strip().rsplit("/", 1)[-1]).lower()

    rows = [row for part in ("train", "valid", "test") for row in _rows(folder / f"dbpedia50/{part}.txt")]
    return KnowledgeGraph((name(head), words(relation), name(tail)) for head, tail, relation in rows)


@cache
def reverb45k(folder: Path) -> KnowledgeGraph:
    names, relations = (
        {int(row[1]): " ".join(row[0].split()) for row in _rows(folder / f"reverb45k/{part}2id.txt")[1:]}
        for part in ("ent", "rel")
    )
    rows = [row for part in ("train", "valid", "test") for row in _rows(folder / f"reverb45k/{part}_trip.txt")[1:]]
    return KnowledgeGraph((names[int(a)], relations[int(r)], names[int(b)]) for a, r, b in rows)


class FilmQuestion(NamedTuple):
    text: str  # with its topic in square brackets
    topic: Node
    chain: str  # such as actor_to_movie_to_director
    answers: frozenset[Node]


def film_questions(folder: Path, file: str) -> Iterator[FilmQuestion]:
    chains = _rows(folder / f"metaqa/{file}_qtype.txt")
    for (text, answers), (chain,) in zip(_rows(folder / f"metaqa/{file}.txt"), chains, strict=True):
        topic = text[text.index("[") + 1 : text.rindex("]")]
        yield FilmQuestion(text, topic, chain.strip(), frozenset(answers.strip().split("|")))


@cache
def metaqa(folder: Path) -> KnowledgeGraph:
    """The facts that MetaQA's one-hop questions and answers spell out, which are part of its whole graph."""
    facts: list[Edge] = []
    for file in ("1hop/qa_test", "1hop/qa_dev"):
        for _, topic, chain, answers in film_questions(folder, file):
            start, end = chain.split("_to_")
            if start == "movie" and end in FILM_RELATIONS:
                facts += [(topic, FILM_RELATIONS[end], answer) for answer in sorted(answers)]
            elif start in FILM_RELATIONS:
                facts += [(answer, FILM_RELATIONS[start], topic) for answer in sorted(answers)]
    return KnowledgeGraph(facts)


def follow(graph: Graph, topic: Node, chain: str) -> dict[Node, set[Edge]]:
    """Where a MetaQA chain leads from ``topic``, never through it again, and the facts that lead to each end."""
    reached: dict[Node, set[Edge]] = {topic: set()} if topic in graph.leaving else {}
    kinds = chain.split("_to_")
    for start, end in pairwise(kinds):
        forward = start == "movie"
        relation = FILM_RELATIONS[end if forward else start]
        following: dict[Node, set[Edge]] = defaultdict(set)
        for node, facts in reached.items():
            for other in (graph.out if forward else graph.into)(node, relation) - {topic}:
                following[other] |= facts | {(node, relation, other) if forward else (other, relation, node)}
        reached = following
    return reached
