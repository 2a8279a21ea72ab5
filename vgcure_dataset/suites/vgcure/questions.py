"""From chosen slots to the words of questions, claims and gold answers."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from random import Random
from typing import NamedTuple

from ...answers import Count, Paths, Relations
from ...core import Question
from ...core.graph import Graph
from ...core.lists import write_list, write_paths
from ...core.support.seeds import seeded
from ...core.task import Deferred, Tallies
from ...core.wording import Frame, Wording
from .asking import Slots
from .counts import false_count
from .forms import form_key, frame
from .tasks import BY_CONFIG, QUERIES, Query

NODE_SLOTS = ("a", "b", "x", "y")


class Form(NamedTuple):
    """A question or claim with empty slots, and the prompt around it."""

    config: str
    text: str
    frame: Frame

    def filled(self, slots: Slots, answer: str, identity: str) -> Question:
        text = self.text.format(**slots)
        return Question(self.config, text, self.frame.around(text), answer, identity=identity)


def form(wording: Wording, config: str, directed: bool) -> Form:
    task = BY_CONFIG[config]
    text = wording[form_key(wording, task.code, task.format, directed)]
    return Form(config, text, frame(task, {"directed": directed}, wording))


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


def _gold(query: Query, graph: Graph, slots: Slots, names: Mapping[str, str]) -> str:
    gold = query.solve(graph, **slots)
    if isinstance(query.answer, Count):
        return str(gold)
    if isinstance(query.answer, Relations):
        return write_list(sorted(gold, key=lambda relation: (len(relation), relation)))
    if isinstance(query.answer, Paths):
        return write_paths([[names[node] for node in path] for path in sorted(gold, key=lambda p: (len(p), p))])
    return write_list([names[node] for node in graph.nodes if node in gold])


def _shown(slots: Slots, names: Mapping[str, str], wording: Wording) -> Slots:
    """The slots in the words of the prompt."""
    shown = {slot: names[value] if slot in NODE_SLOTS else value for slot, value in slots.items()}
    if "path" in slots:
        shown["path"] = write_list([names[node] for node in slots["path"]])
    if "kind" in slots:
        shown["kind"] = wording.fill(f"vgcure.kinds.{slots['kind']}")
    return shown


def questions(
    graph: Graph,
    names: Mapping[str, str],
    wording: Wording,
    seed: int,
    codes: Iterable[str] = QUERIES,
    form: Callable[[Wording, str, bool], Form] = form,
) -> Iterator[Question | Deferred]:
    """The rows of some tasks for a graph. ``names`` changes how nodes are called, never what is asked.

    Another suite gives its own ``form``, to have the rows in its configs and prompts.
    """
    for code in codes:
        query, rng = QUERIES[code], seeded(seed, code)
        asked = query.ask(graph, rng)
        if asked.question is not None:
            gold = _gold(query, graph, asked.question, names)
            question = form(wording, f"{code}_qa", graph.directed)
            yield question.filled(_shown(asked.question, names, wording), gold, repr(asked.question))
        claim = form(wording, f"{code}_fc", graph.directed)
        for slots in rng.sample(asked.claims, 2) if asked.claims else ():
            yield claim.filled(_shown(slots, names, wording), str(query.holds(graph, slots)), repr(slots))
        if asked.counted is not None:
            gold = query.solve(graph, **asked.counted)
            truth = gold if isinstance(gold, int) else len(list(gold))
            shown = _shown(asked.counted, names, wording)
            yield CountClaims(claim, shown, repr(asked.counted), truth, rng.getrandbits(64))
