"""What a second solver works from: a row as it was stored, and nothing of the code that made it."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from string import Formatter
from typing import TYPE_CHECKING, Any

from .row import Drawn, Row, drawn
from .wording import Wording

if TYPE_CHECKING:
    import networkx as nx

Fact = tuple[str, str, str]
Slots = dict[str, str]

NOT_IN_FORM = "its text is not in the task's form"
_NODE_SLOTS, _RELATION_SLOTS = ("a", "b", "x", "y"), ("r", "r1", "r2")


def facts_of(graph: Drawn) -> list[Fact]:
    """The graph's triples, with an undirected edge present both ways."""
    forward = [(s, r, o) for s, r, o in graph["edges"]]
    return forward if graph["directed"] else forward + [(o, r, s) for s, r, o in forward]


def as_lists(text: str) -> Any:
    """A bracketed list, or a list of them, whether or not its names are quoted."""
    if '"' not in text:
        text = re.sub(r"[^\[\],\s][^\[\],]*", lambda name: json.dumps(name[0]), text)
    return json.loads(text)


def differs(stored: object, wanted: object) -> str | None:
    """A second solver's finding, from the stored answer and its own."""
    return None if stored == wanted else f"its answer is {stored}, and the graph gives {str(wanted)[:200]}"


@lru_cache(maxsize=4096)
def _pattern(form: str, node: str, relation: str) -> re.Pattern[str]:
    kinds = dict.fromkeys(_NODE_SLOTS, node) | dict.fromkeys(_RELATION_SLOTS, relation)
    pieces, seen = [], set()
    for literal, slot, _, _ in Formatter().parse(form):
        pieces.append(re.escape(literal))
        if slot:
            pieces.append(f"(?P={slot})" if slot in seen else f"(?P<{slot}>{kinds.get(slot, '.+')})")
            seen.add(slot)
    return re.compile("".join(pieces))


def _any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, names))


@dataclass(frozen=True)
class Stored:
    """A row that has an edge list, with the wording of its build."""

    row: Row
    wording: Wording

    @cached_property
    def graph(self) -> Drawn:
        graph = drawn(self.row)
        if graph is None:
            raise ValueError("the row has no graph")
        return graph

    @cached_property
    def facts(self) -> list[Fact]:
        return facts_of(self.graph)

    @cached_property
    def network(self) -> "nx.MultiGraph":
        """The graph in networkx, with each edge's relation as its attribute ``label``."""
        import networkx as nx  # slow to import, and scoring does not need it

        network = nx.MultiDiGraph() if self.graph["directed"] else nx.MultiGraph()
        network.add_nodes_from(self.graph["nodes"])
        network.add_edges_from((source, target, {"label": label}) for source, label, target in self.graph["edges"])
        return network

    @cached_property
    def geometry(self) -> dict[str, Any]:
        return json.loads(self.row["geometry"] or "")

    def slots(self, key: str, name: str = r"\w+") -> Slots | None:
        """What fills the wording's entry ``key`` in the question, or None if the question has another form.

        The slots ``a``, ``b``, ``x`` and ``y`` hold nodes, and ``r``, ``r1`` and ``r2`` relations. Each matches the
        pattern ``name``, or else one of the graph's own names, which may hold the form's words, such as "and".
        """
        form, question = self.wording[key], self.row["question"]
        match = _pattern(form, name, name).fullmatch(question)
        if not match:
            relations = [relation for _, relation, _ in self.graph["edges"]]
            match = _pattern(form, _any_of(self.graph["nodes"]), _any_of(relations)).fullmatch(question)
        return match.groupdict() if match else None

    def differs_from(self, answer: object) -> str | None:
        """A second solver's finding, if the answer that it worked out is written as the stored one should be."""
        return differs(self.row["answer"], str(answer))
