"""One VGCure picture, before it is drawn."""

from typing import NamedTuple

from ...graphs.graph import Graph


class Job(NamedTuple):
    structure: str
    directed: bool
    number: int
    given: tuple[Graph, ...] = ()  # the user's own graph, then any stand-ins for it
