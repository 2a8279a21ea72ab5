"""What a suite gives the builder: which graphs to draw, and what to ask about them."""

import hashlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from ..drawing.geometry import Geometry
from ..graphs.graph import Graph
from ..recipe import Recipe

Tallies = Mapping[str, Counter[int]]


@dataclass(frozen=True)
class Config:
    """One table of questions, and one lmms-eval task."""

    name: str
    suite: str
    task: str
    title: str
    category: str
    answer_type: str
    format: str = "qa"
    split: str = "test"
    in_text: bool = True  # whether the triples alone can answer it

    @property
    def eval_task(self) -> str:
        return f"vgcure_{self.name.lower()}" if self.suite == "vgcure" else self.name


class Question(NamedTuple):
    config: str
    question: str
    prompt: str
    answer: str
    variant: str = ""
    identity: str = ""  # what the row's id is made from, if not the prompt
    contradicted: bool = False
    answer_type: str = ""  # if not the config's


def row_id(config: str, graph_id: str, graph_identity: str, question_identity: str) -> str:
    """The digest makes the ids of two builds differ, so replies to one cannot be scored against the other."""
    return f"{config}-{graph_id}-{hashlib.sha256((graph_identity + question_identity).encode()).hexdigest()[:10]}"


class Deferred(Protocol):
    """Questions that can be written only when the whole build's answers have been counted."""

    @property
    def config(self) -> str: ...

    def tally(self) -> tuple[str, int]:
        """The pool to be counted in, and the value to count."""

    def settle(self, tallies: Tallies) -> list[Question]: ...


@dataclass(frozen=True)
class Item:
    """One picture and its questions. Without a geometry it is left out, and counted."""

    graph_id: str
    structure: str
    graph: Graph
    geometry: Geometry | None
    questions: Sequence[Question | Deferred]
    replaced: int = 0  # graphs passed over because they could not be drawn legibly
    graph_b: Graph | None = None
    identity: str = ""  # what row ids are made from, if not the graph itself


@dataclass(frozen=True)
class Suite:
    """``plan`` lists small picklable jobs in row order, and ``make`` does one in a worker."""

    name: str
    title: str
    configs: Sequence[Config]
    plan: Callable[[Recipe], Sequence[Any]]
    make: Callable[[Recipe, Any], Sequence[Item]]
    sources: Callable[[Recipe], Sequence[str]] = lambda recipe: ()
    options: Sequence[str] = ()  # the parts of a recipe, besides seed and graphs, that it obeys
    bytes_per_job: int = 20_000  # a generous guess, for the check of free space
    groups: Mapping[str, Callable[[Config], bool]] = field(default_factory=dict)
