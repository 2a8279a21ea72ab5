"""From chosen slots to the words of questions, claims and gold answers."""

from collections.abc import Iterator, Mapping
from random import Random
from typing import NamedTuple

from ...graphs.graph import Graph
from ...scoring.gold import write_list, write_paths
from ...seeds import seeded
from ...wording import Wording
from ..base import Deferred, Question, Tallies
from .asking import Slots
from .counts import false_count
from .tasks import TASKS, Task

NODE_SLOTS = ("a", "b", "x", "y")


class Form(NamedTuple):
    """A question or claim with empty slots, and the prompt around it."""

    config: str
    text: str
    before: str
    after: str

    def filled(self, slots: Slots, answer: str, identity: str) -> Question:
        text = self.text.format(**slots)
        return Question(self.config, text, self.before + text + self.after, answer, identity=identity)


def form(wording: Wording, task: Task, kind: str, directed: bool) -> Form:
    """A task's ``question`` or ``claim``."""
    direction = "directed" if directed else "undirected"
    key = f"vgcure.forms.{task.code}.{kind}"
    reply = "truth" if kind == "claim" else f"paths.{direction}" if task.code == "CP" else task.answer_type
    return Form(
        f"{task.code}_{'fc' if kind == 'claim' else 'qa'}",
        wording[key if key in wording else f"vgcure.forms.{task.code}.{direction}.{kind}"],
        f"{wording.fill('vgcure.description')}\n{wording.fill(f'vgcure.lead.{kind}')} ",
        "\n" + wording.fill(f"vgcure.formats.{reply}"),
    )


class CountClaims(NamedTuple):
    """A true claim of a count, waiting for its false partner."""

    form: Form
    slots: Slots
    identity: str
    truth: int
    seed: int

    @property
    def config(self) -> str:
        return self.form.config

    def tally(self) -> tuple[str, int]:
        return self.form.text, self.truth

    def settle(self, tallies: Tallies) -> list[Question]:
        rng = Random(self.seed)
        counts = rng.sample([self.truth, false_count(self.truth, tallies[self.form.text], rng)], 2)
        return [self.form.filled(self.slots | {"n": n}, str(n == self.truth), f"{self.identity}{n}") for n in counts]


def _gold(task: Task, graph: Graph, slots: Slots, names: Mapping[str, str]) -> str:
    gold = task.solve(graph, **slots)
    if task.answer_type == "count":
        return str(gold)
    if task.answer_type == "relations":
        return write_list(sorted(gold, key=lambda relation: (len(relation), relation)))
    if task.answer_type == "nodes":
        return write_list([names[node] for node in graph.nodes if node in gold])
    return write_paths([[names[node] for node in path] for path in sorted(gold, key=lambda p: (len(p), p))])


def _named(slots: Slots, names: Mapping[str, str]) -> Slots:
    named = {slot: names[value] if slot in NODE_SLOTS else value for slot, value in slots.items()}
    return named | ({"path": write_list([names[node] for node in slots["path"]])} if "path" in slots else {})


def questions(graph: Graph, names: Mapping[str, str], wording: Wording, seed: int) -> Iterator[Question | Deferred]:
    """Every task's rows for a graph. ``names`` changes how nodes are called, never what is asked."""
    for task in TASKS.values():
        rng = seeded(seed, task.code)
        asked = task.ask(graph, rng)
        if asked.question is not None:
            gold = _gold(task, graph, asked.question, names)
            question = form(wording, task, "question", graph.directed)
            yield question.filled(_named(asked.question, names), gold, repr(asked.question))
        claim = form(wording, task, "claim", graph.directed)
        for slots in rng.sample(asked.claims, 2) if asked.claims else ():
            yield claim.filled(_named(slots, names), str(task.holds(graph, slots)), repr(slots))
        if asked.counted is not None:
            gold = task.solve(graph, **asked.counted)
            truth = gold if isinstance(gold, int) else len(list(gold))
            yield CountClaims(claim, _named(asked.counted, names), repr(asked.counted), truth, rng.getrandbits(64))
