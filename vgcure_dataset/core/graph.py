"""The graph value that every suite shares."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from .support.seeds import digest

Node = str
Relation = str
Edge = tuple[Node, Relation, Node]


@dataclass(frozen=True)
class Graph:
    """Named nodes, and ``(source, relation, target)`` edges without self-loops.

    An undirected edge is stored once and leads both ways.
    """

    directed: bool
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]

    @cached_property
    def arcs(self) -> tuple[Edge, ...]:
        """Every step that can be taken: the edges, and their reverses if the graph is undirected."""
        return self.edges if self.directed else self.edges + tuple((b, r, a) for a, r, b in self.edges)

    @cached_property
    def leaving(self) -> dict[Node, list[tuple[Relation, Node]]]:
        steps: dict[Node, list[tuple[Relation, Node]]] = {node: [] for node in self.nodes}
        for a, relation, b in self.arcs:
            steps[a].append((relation, b))
        return steps

    @cached_property
    def entering(self) -> dict[Node, list[tuple[Relation, Node]]]:
        steps: dict[Node, list[tuple[Relation, Node]]] = {node: [] for node in self.nodes}
        for a, relation, b in self.arcs:
            steps[b].append((relation, a))
        return steps

    @cached_property
    def relations(self) -> tuple[Relation, ...]:
        return tuple(dict.fromkeys(relation for _, relation, _ in self.edges))

    def out(self, node: Node, relation: Relation | None = None) -> set[Node]:
        """The nodes that ``node`` points to (undirected: is joined to), by ``relation`` or by any."""
        return {other for r, other in self.leaving[node] if relation is None or r == relation}

    def into(self, node: Node, relation: Relation | None = None) -> set[Node]:
        """The nodes that point to ``node`` (undirected: are joined to it), by ``relation`` or by any."""
        return {other for r, other in self.entering[node] if relation is None or r == relation}

    def around(self, node: Node) -> set[Node]:
        """The nodes that share an edge with ``node``, whichever way it points."""
        return self.out(node) | self.into(node)

    def degree(self, node: Node) -> int:
        """The number of edges at ``node``; in a directed graph, in plus out."""
        return len(self.leaving[node]) + (len(self.entering[node]) if self.directed else 0)

    def components(self) -> list[list[Node]]:
        """The connected components, directions ignored, each in breadth-first order."""
        seen: set[Node] = set()
        found = []
        for start in self.nodes:
            if start not in seen:
                seen.add(start)
                component = [start]
                for node in component:
                    fresh = sorted(self.around(node) - seen)
                    seen.update(fresh)
                    component.extend(fresh)
                found.append(component)
        return found

    def renamed(self, names: Mapping[Node, Node]) -> Graph:
        edges = tuple((names[a], relation, names[b]) for a, relation, b in self.edges)
        return Graph(self.directed, tuple(names[node] for node in self.nodes), edges)

    def key(self) -> tuple[bool, tuple[Node, ...], tuple[Edge, ...]]:
        """Equal for two graphs with the same names and edges, in whatever order they are stored."""
        return self.directed, tuple(sorted(self.nodes)), tuple(sorted(self.arcs))

    def to_json(self) -> str:
        value = {"directed": self.directed, "nodes": self.nodes, "edges": self.edges}
        return json.dumps(value, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Graph:
        value = json.loads(text)
        return cls(value["directed"], tuple(value["nodes"]), tuple((a, r, b) for a, r, b in value["edges"]))


def is_for_training(graph: Graph) -> bool:
    """Which half of all possible graphs ``graph`` lies in.

    Benchmark graphs come from one half and training graphs from the other, so the two cannot
    meet, whatever the seeds and whichever is built first.
    """
    return int(digest(graph.key()), 16) % 2 == 1
