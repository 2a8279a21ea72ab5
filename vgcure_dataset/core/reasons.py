"""Why an answer is wrong. A reason says what the reply is consistent with, not what the model thought."""

from collections.abc import Iterable
from itertools import pairwise
from typing import cast

from .row import Drawn
from .score import Score
from .stored import Stored, facts_of

FAILED = "the request failed"
REFUSED = "refused to answer"
CUT_OFF = "cut off before an answer"
NO_ANSWER = "no answer in the reply"
REVERSED = "direction reversed"
WRONG_RELATION = "wrong relation"
WRONG_LABEL = "a wrong label on an edge"
ONE_HOP = "stopped after one hop"
NOT_SHOWN = "a name not in the picture"
OFF_BY_ONE = "a count off by one"
OFF_BY_MORE = "a count off by more"
INCOMPLETE = "part of the answer left out"
NO_SUCH_EDGE = "an edge that is not there"
NOT_A_NEIGHBOR = "a node that is not a neighbor"
OTHER = "other"


def miscount(*errors: float) -> str:
    """The reason for counts that are out by ``errors``."""
    return {0: OTHER, 1: OFF_BY_ONE}.get(int(max(map(abs, errors))), OFF_BY_MORE)


def wrong_step(paths: Iterable[Iterable[str]], graph: Drawn) -> str | None:
    """The reason for paths that take a step which the graph lacks; None if they take none."""
    arcs = {(source, target) for source, _, target in facts_of(graph)}
    absent = {step for path in paths for step in pairwise(path)} - arcs
    if not absent:
        return None
    return REVERSED if all(step[::-1] in arcs for step in absent) else NO_SUCH_EDGE


def wrong_neighbor(stored: Stored, score: Score) -> str | None:
    """The ``explain`` of a task that asks for a node's neighbors."""
    extra = set(cast(list[str], score.parsed)) - set(cast(list[str], score.gold))
    return NOT_A_NEIGHBOR if extra else None


def unknown_name(names: Iterable[str], graph: Drawn | None) -> str | None:
    """The reason for naming a node that the graph lacks; None if all are there."""
    return NOT_SHOWN if graph and set(names) - set(graph["nodes"]) else None
