"""The orders in which a greedy rule may take the nodes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ...core.graph import Node
from .puzzle import Puzzle, Shortcut

Rank = Callable[[Puzzle, Node], float]  # the lowest comes first


def along(direction: complex, p: Puzzle, node: Node) -> float:
    return (p.place(node) / direction).real


def _by_arrows(entering: int, leaving: int, p: Puzzle, node: Node) -> float:
    return entering * len(p.graph.entering[node]) + leaving * p.degree(node)


BY_DEGREE: dict[str, Rank] = {
    "loneliest first": partial(_by_arrows, 1, 1),
    "busiest first": partial(_by_arrows, -1, -1),
    "by name": lambda p, node: 0,
}
SOURCES_FIRST: dict[str, Rank] = {
    "fewest arrows in first": partial(_by_arrows, 1, 0),
    "most arrows out first": partial(_by_arrows, 0, -1),
    "by arrows in less arrows out": partial(_by_arrows, 1, -1),
    "by share of arrows in": lambda p, node: len(p.graph.entering[node]) / p.graph.degree(node),
}
BY_ARROWS: dict[str, Rank] = {
    **BY_DEGREE,
    **SOURCES_FIRST,
    "most arrows in first": partial(_by_arrows, -1, 0),
    "fewest arrows out first": partial(_by_arrows, 0, 1),
}
BY_PLACE: dict[str, Rank] = {
    f"from the {side}": partial(along, direction)
    for side, direction in {"top": 1j, "bottom": -1j, "left": 1, "right": -1}.items()
}


_OPPOSITES = (
    ("loneliest", "fewest arrows", "less arrows", "top", "left"),
    ("busiest", "most arrows", "bottom", "right"),
)


def side_of(name: str) -> int | None:
    """Which of two opposite kinds of order a shortcut goes by, if either."""
    return next((side for side, words in enumerate(_OPPOSITES) if any(word in name.lower() for word in words)), None)


def _in_order(rule: Shortcut, rank: Rank, p: Puzzle) -> Any:
    return rule(replace(p, order=sorted(p.order, key=partial(rank, p))))


def in_each(ranks: dict[str, Rank], rules: dict[str, Shortcut]) -> dict[str, Shortcut]:
    """Each rule in each order, under a name such as "Follow the arrows, from the top"."""
    return {f"{name}, {order}": partial(_in_order, rules[name], ranks[order]) for name in rules for order in ranks}
