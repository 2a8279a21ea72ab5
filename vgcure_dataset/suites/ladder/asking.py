"""The questions about a ladder picture, and their answers."""

from collections.abc import Iterator
from random import Random

from ...core import Ask
from ...core.graph import Graph, Node
from ...core.lists import write_list, write_lists
from .rungs import BY_NODES

NEIGHBOR_QUESTIONS = 4
PATH_EDGES = 3


def _rung(graph: Graph) -> str:
    return BY_NODES[len(graph.nodes)].name


def number(name: Node) -> int:
    return int(name.removeprefix("E"))


def askable(graph: Graph) -> list[Node]:
    return [node for node in graph.nodes if graph.degree(node) in BY_NODES[len(graph.nodes)].degrees_asked]


def neighbors(graph: Graph, rng: Random) -> Iterator[Ask]:
    """About a few nodes of middling degree and, for training, about every other node too."""
    tested = rng.sample(askable(graph), NEIGHBOR_QUESTIONS)
    for node in [*tested, *(node for node in graph.nodes if node not in tested)]:
        answer = write_list(sorted(graph.out(node), key=number))
        yield Ask(answer, {"a": node}, _rung(graph), training_only=node not in tested)


def _shortest_paths(graph: Graph, start: Node) -> list[list[Node]]:
    """One to each node that can be reached, by breadth-first search."""
    paths, reached = [[start]], {start}
    for path in paths:
        onward = sorted(graph.out(path[-1]) - reached, key=number)
        reached.update(onward)
        paths += [[*path, node] for node in onward]
    return paths


def path(graph: Graph, rng: Random) -> Iterator[Ask]:
    """Between two nodes that are three edges apart or, if none are, as far apart as any."""
    paths = [path for node in graph.nodes for path in _shortest_paths(graph, node)]
    nodes = min(PATH_EDGES + 1, max(map(len, paths)))
    chosen = rng.choice([path for path in paths if len(path) == nodes])
    yield Ask(write_list(chosen), {"a": chosen[0], "b": chosen[-1]}, _rung(graph))


def edges(graph: Graph, rng: Random) -> Iterator[Ask]:
    yield Ask(write_lists([(a, b) for a, _, b in graph.edges]), variant=_rung(graph))
