"""The VGCure tasks, each declared once. Their forms are in the wording file under the same codes."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

from ...answers import Count, Nodes, Paths, Relations, Truth
from ...core import Task
from ...core.answer import AnyAnswerType
from ...core.graph import Graph
from . import asking, checks, solvers
from .asking import Asked, Slots
from .mistakes import about, explain
from .released_scorer import protocols


@dataclass(frozen=True)
class Query:
    """Something to find out about a graph. It gives a task of claims and, unless ``answer`` is None, of questions."""

    code: str
    title: str
    category: str
    answer: AnyAnswerType | None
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
    def tasks(self) -> list[Task]:
        return [
            Task(
                self.code,
                answer,
                checks.fault,
                title=self.title,
                category=self.category,
                format=form,
                config=f"{self.code}_{form}",
                protocols=protocols(answer),
                explain=explain,
                about=about,
            )
            for form, answer in (("qa", self.answer), ("fc", Truth()))
            if answer
        ]


SEE, THINK = "understanding", "reasoning"

QUERIES = {
    query.code: query
    for query in (
        Query("NNu", "Node number", SEE, Count(of="nodes"), solvers.node_number, asking.whole_graph),
        Query("EN", "Edge number", SEE, Count(of="edges"), solvers.edge_number, asking.whole_graph),
        Query("DC", "Directedness check", SEE, None, solvers.is_kind, asking.direction),
        Query("DQ", "Degree", SEE, Count(of="degree"), solvers.degree, asking.degree),
        Query("NQ", "Neighbors", SEE, Nodes(), solvers.neighbors, asking.neighbors, ("x",)),
        Query("NN", "Nested node", THINK, Nodes(), solvers.nested_nodes, asking.nested_nodes, ("x",)),
        Query("CR", "Conjunctive relation", THINK, Nodes(), solvers.conjunction, asking.conjunction, ("x",)),
        Query("CN", "Common neighbor", THINK, None, solvers.common_neighbor, asking.common_neighbor),
        Query("RA", "Relation analogy", THINK, Nodes(), solvers.analogy, asking.analogy, ("x",)),
        Query("SRN", "Shared relation", THINK, Nodes(), solvers.shared_relation, asking.shared_relation, ("x", "y")),
        Query("NR", "Nested relation", THINK, Relations(), solvers.nested_relations, asking.nested_relations, ("r2",)),
        Query("CP", "Connective path", THINK, Paths(), solvers.paths, asking.connective_path, ("path",)),
    )
}
TASKS = [task for query in QUERIES.values() for task in query.tasks]
BY_CONFIG = {task.config: task for task in TASKS}
