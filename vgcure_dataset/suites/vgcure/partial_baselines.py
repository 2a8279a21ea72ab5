"""What a baseline gets on the claims if it sees only part of each picture."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np

from ...answers.classifier_baseline import Right, held_out, share_right
from ...core import Stored, Task
from ...core.check import Floor
from ...core.row import Drawn
from ...core.stored import Slots, as_lists
from .checks import claim_holds, slots_of

CANVAS = "knows only the canvas size"
NO_LINES = "sees the nodes, and no line"
NO_LABELS = "ignores the labels"
NO_ARROWHEADS = "ignores the arrowheads"

_ABOUT_RELATIONS = ("NN", "CR", "RA", "SRN", "NR")
_ABOUT_DIRECTION = ("NQ", "CN", *_ABOUT_RELATIONS)
_MOST_NAMED = 4  # nodes of a claim whose places are looked at
_ABSENT = -1.0
_layout = lru_cache(maxsize=1)(json.loads)  # not ``Stored.geometry``, which would keep that of every row


def _slots(stored: Stored) -> Slots:
    return slots_of(stored) or {}


def _canvas(stored: Stored) -> list[float]:
    width, height = _layout(stored.row["geometry"])["size"]
    claimed = float(_slots(stored).get("n", _ABSENT))
    return [width, height, width * height, claimed, claimed / (width + height), claimed / (width * height)]


def _named_nodes(slots: Slots) -> list[str]:
    if "path" in slots:
        return as_lists(slots["path"])[:_MOST_NAMED]
    return [slots[slot] for slot in ("x", "a", "b", "y") if slot in slots]


def _places(stored: Stored) -> list[float]:
    """For each node that the claim names, its size and how central it is; for each two, how near they are."""
    boxes, slots = _layout(stored.row["geometry"])["nodes"], _slots(stored)
    place = {name: number for number, name in enumerate(boxes)}
    corners = np.array(list(boxes.values()), float)
    centres = (corners[:, 0] + corners[:, 2] + 1j * (corners[:, 1] + corners[:, 3])) / 2
    apart = abs(centres[:, None] - centres)
    usual = apart.mean() or 1
    named = [place[name] for name in _named_nodes(slots) if name in place]
    features = [len(boxes), float(slots.get("n", _ABSENT)) / len(boxes)]
    for node in named:
        features += [corners[node, 2] - corners[node, 0], apart[node].mean() / usual]
    features += [_ABSENT] * 2 * (_MOST_NAMED - len(named))
    for i, j in combinations(range(_MOST_NAMED), 2):
        if j < len(named):
            distance = apart[named[i], named[j]]
            features += [distance / usual, (apart[named[i]] < distance).sum(), (apart[named[j]] < distance).sum()]
        else:
            features += [_ABSENT] * 3
    return [*_canvas(stored), *features]


def trained_on(features: Callable[[Stored], list[float]], rows: Sequence[Stored]) -> Right:
    labels, graphs = [stored.row["answer"] for stored in rows], [stored.row["graph_id"] for stored in rows]
    return held_out(np.array(list(map(features, rows))), labels, graphs)


def _is_right(stored: Stored, seen: Drawn, slots: Slots) -> bool:
    return str(claim_holds(stored.row["task"], seen, slots)) == stored.row["answer"]


def _without_labels(rows: Sequence[Stored]) -> Right:
    def is_right(stored: Stored) -> bool:
        seen: Drawn = {**stored.graph, "edges": [[source, "", target] for source, _, target in stored.graph["edges"]]}
        return _is_right(stored, seen, _slots(stored) | {"r1": "", "r2": ""})

    return {place: is_right(stored) for place, stored in enumerate(rows) if stored.row["task"] in _ABOUT_RELATIONS}


def _without_arrowheads(rows: Sequence[Stored]) -> Right:
    return {
        place: _is_right(stored, {**stored.graph, "directed": False}, _slots(stored))
        for place, stored in enumerate(rows)
        if stored.row["directed"] and stored.row["task"] in _ABOUT_DIRECTION
    }


# Each says, for the rows that it applies to, whether it gets them right.
BASELINES: dict[str, Callable[[Sequence[Stored]], Right]] = {
    CANVAS: lambda rows: trained_on(_canvas, rows),
    NO_LINES: lambda rows: trained_on(_places, rows) if rows[0].row["task"] != "NNu" else {},
    NO_LABELS: _without_labels,
    NO_ARROWHEADS: _without_arrowheads,
}


def floors(task: Task, rows: Sequence[Stored]) -> Iterator[Floor]:
    for name, baseline in BASELINES.items() if task.code != "DC" else ():
        if right := baseline(rows):
            yield Floor(name, share_right(right))
