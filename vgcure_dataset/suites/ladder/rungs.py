"""How tangled each rung's pictures are."""

from typing import NamedTuple


class Rung(NamedTuple):
    name: str  # the ``variant`` and ``structure`` of its rows
    nodes: int
    edges: int
    crossings: int
    degrees_asked: range = range(2, 6)


RUNGS = (
    Rung("rung_1", 5, 4, 0, range(1, 6)),
    Rung("rung_2", 7, 8, 8, range(1, 6)),
    Rung("rung_3", 10, 14, 30),
    Rung("rung_4", 15, 25, 120),
    Rung("rung_5", 22, 40, 340),
    Rung("rung_6", 28, 56, 620),
    Rung("rung_7", 34, 74, 950),
    Rung("rung_8", 45, 100, 1500),
)
BY_NAME = {rung.name: rung for rung in RUNGS}
BY_NODES = {rung.nodes: rung for rung in RUNGS}
