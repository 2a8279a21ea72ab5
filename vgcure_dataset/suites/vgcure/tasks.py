"""The VGCure tasks, each declared once. Their forms are in the wording file under the same codes."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

from ...graphs.graph import Graph
from ..base import Config
from . import asking, solvers
from .asking import Asked, Slots


@dataclass(frozen=True)
class Task:
    code: str
    name: str
    category: str
    answer_type: str | None  # of its question; None if it has claims only
    solve: Callable[..., Any]
    ask: Callable[[Graph, Random], Asked]
    members: tuple[str, ...] = ()  # the slots that a claim puts in the answer

    def holds(self, graph: Graph, slots: Slots) -> bool:
        """The solver's verdict on a claim that states no count."""
        if not self.members:
            return bool(self.solve(graph, **slots))
        gold = self.solve(graph, **{name: value for name, value in slots.items() if name not in self.members})
        return all(slots[name] in gold for name in self.members)

    @property
    def configs(self) -> list[Config]:
        formats = {"qa": self.answer_type, "fc": "truth"}
        return [
            Config(f"{self.code}_{name}", "vgcure", self.code, self.name, self.category, answer_type, name)
            for name, answer_type in formats.items()
            if answer_type
        ]


SEE, THINK = "understanding", "reasoning"

TASKS = {
    task.code: task
    for task in (
        Task("NNu", "Node number", SEE, "count", solvers.node_number, asking.whole_graph),
        Task("EN", "Edge number", SEE, "count", solvers.edge_number, asking.whole_graph),
        Task("DC", "Directedness check", SEE, None, solvers.is_kind, asking.direction),
        Task("DQ", "Degree", SEE, "count", solvers.degree, asking.degree),
        Task("NQ", "Neighbors", SEE, "nodes", solvers.neighbors, asking.neighbors, ("x",)),
        Task("NN", "Nested node", THINK, "nodes", solvers.nested_nodes, asking.nested_nodes, ("x",)),
        Task("CR", "Conjunctive relation", THINK, "nodes", solvers.conjunction, asking.conjunction, ("x",)),
        Task("CN", "Common neighbor", THINK, None, solvers.common_neighbor, asking.common_neighbor),
        Task("RA", "Relation analogy", THINK, "nodes", solvers.analogy, asking.analogy, ("x",)),
        Task("SRN", "Shared relation", THINK, "nodes", solvers.shared_relation, asking.shared_relation, ("x", "y")),
        Task("NR", "Nested relation", THINK, "relations", solvers.nested_relations, asking.nested_relations, ("r2",)),
        Task("CP", "Connective path", THINK, "paths", solvers.paths, asking.connective_path, ("path",)),
    )
}
