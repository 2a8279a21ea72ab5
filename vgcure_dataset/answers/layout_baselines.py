"""Guessing a node's neighbors from where the nodes are, without following a line."""

import cmath
import re
from collections.abc import Callable, Mapping, Sequence

from ..core import Stored
from ..core.lists import write_list

Offsets = Mapping[str, complex]  # where each other node is, from the one that is asked about
Guess = Callable[[Offsets, Sequence[complex]], list[str]]  # from those, and the directions in which its lines set off


def nearest(offsets: Offsets, directions: Sequence[complex]) -> list[str]:
    """As many of the nearest nodes as there are lines.

    >>> nearest({"A": 9, "B": 2j, "C": -5}, directions=[1, 1j])
    ['B', 'C']
    """
    return sorted(offsets, key=lambda name: abs(offsets[name]))[: len(directions)]


def straight_on(offsets: Offsets, directions: Sequence[complex]) -> list[str]:
    """For each line, the node that it sets off most nearly towards.

    >>> straight_on({"A": 9, "B": 2j, "C": -5}, directions=[1, 1j])
    ['A', 'B']
    """
    return [min(offsets, key=lambda name: abs(cmath.phase(offsets[name] / direction))) for direction in directions]


def replying(guess: Guess) -> Callable[[Stored], str]:
    """A task's baseline, for a question that names one node."""

    def reply(stored: Stored) -> str:
        boxes, edges = stored.geometry["nodes"], stored.geometry["edges"]
        node = [word for word in re.findall(r"\w+", stored.row["question"]) if word in boxes][-1]
        centres = {name: complex(left + right, top + bottom) / 2 for name, (left, top, right, bottom) in boxes.items()}
        lines = [edge["points"] for edge in edges if edge["source"] == node]
        lines += [edge["points"][::-1] for edge in edges if edge["target"] == node]
        offsets = {name: centre - centres[node] for name, centre in centres.items() if name != node}
        return write_list(guess(offsets, [complex(*points[1]) - complex(*points[0]) for points in lines]))

    return reply


NEAREST_NODES = {"Nearest nodes": replying(nearest)}
