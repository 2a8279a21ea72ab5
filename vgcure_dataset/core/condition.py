"""What a model is given: the picture, the graph as text, both, or neither; and whether it is asked to reason first."""

import os
from dataclasses import dataclass
from typing import Self

from .graph import Graph
from .lists import write_list
from .row import Row
from .suite import Suite
from .support.errors import VGCureError
from .task import Task
from .wording import Wording

INPUTS = ("image", "text", "both", "none")
PROMPTS = ("direct", "reason")


def _setting(variable: str, choices: tuple[str, ...], given: str | None) -> str:
    value = given or os.environ.get(variable) or choices[0]
    if value.strip().lower() not in choices:
        named = f"--{variable.removeprefix('VGCURE_').lower()}" if given else variable
        raise VGCureError(f"{named} is {value!r}; set it to one of {', '.join(choices)}.")
    return value.strip().lower()


def _written_out(graph: Graph, wording: Wording) -> list[str]:
    tip, line = (">", "->") if graph.directed else ("", "--")
    edges = [f"{a} -[{relation}]-{tip} {b}" if relation else f"{a} {line} {b}" for a, relation, b in graph.edges]
    # Sorted, as the stored order of a sampled graph starts from its centre.
    nodes = wording.fill("text.nodes", nodes=write_list(sorted(graph.nodes, key=lambda node: (len(node), node))))
    return [nodes, wording.fill("text.edges" if edges else "text.no_edges"), *edges]


@dataclass(frozen=True)
class Condition:
    """How rows are put to a model. It is chosen at run time, and recorded in the run's logs.

    Attributes:
        input: ``image``, ``text``, ``both``, or ``none``, which keeps the prompt and leaves out the picture.
        prompt: ``direct``, or ``reason``, which asks for reasoning and then a last line with the answer.
        zoom: How many times the model may crop and enlarge the picture before it answers.
    """

    input: str = INPUTS[0]
    prompt: str = PROMPTS[0]
    zoom: int = 0

    @classmethod
    def from_environment(cls, input: str | None = None, prompt: str | None = None, zoom: int = 0) -> Self:
        """What is not given is taken from ``VGCURE_INPUT`` and ``VGCURE_PROMPT``."""
        condition = cls(_setting("VGCURE_INPUT", INPUTS, input), _setting("VGCURE_PROMPT", PROMPTS, prompt), zoom)
        if zoom and not condition.shows_picture:
            raise VGCureError(f"With the input {condition.input} there is no picture to zoom into; leave out the zoom.")
        return condition

    @property
    def shows_picture(self) -> bool:
        return self.input in ("image", "both")

    @property
    def shows_text(self) -> bool:
        return self.input in ("text", "both")

    @property
    def asks_for_reasoning(self) -> bool:
        return self.prompt == "reason"

    @property
    def details(self) -> str:
        """What is not as usual, such as ``input: text, prompt: reason``."""
        usual = vars(Condition())
        return ", ".join(f"{name}: {value}" for name, value in vars(self).items() if value != usual[name])

    def can_ask(self, task: Task) -> bool:
        return task.in_text or self.input != "text"

    def prompt_for(self, row: Row, task: Task, suite: Suite, wording: Wording) -> str:
        """The text that the model is sent."""
        prompt = self._with_graph(row, task, suite, wording)
        return f"{prompt}\n{wording.fill('prompt.reason')}" if self.asks_for_reasoning else prompt

    def _with_graph(self, row: Row, task: Task, suite: Suite, wording: Wording) -> str:
        if not self.shows_text:
            return row["prompt"]
        description = suite.frame(task, row, wording).description
        notation = " ".join(map(wording.fill, suite.notation))
        opening = [description, wording.fill("text.description")] if self.shows_picture else [notation]
        graph = _written_out(Graph.from_json(row["graph"] or ""), wording)
        return "\n".join([*opening, *graph, row["prompt"].removeprefix(description).lstrip("\n")])
