"""What the partial baselines get on twins. The one that lacks the edited part must get no pair."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image

from ...answers.classifier_baseline import Right, chance_limit, share_right
from ...core import Stored, Task
from ...core.check import Floor
from ...core.geometry import Geometry
from ...graphs.drawing import planar
from ...graphs.drawing.curves import crossings
from ..vgcure.partial_baselines import BASELINES, NO_ARROWHEADS, NO_LABELS, NO_LINES, trained_on
from .checks import as_vgcure, pair_fault

BLIND_TO = {"lines": NO_LINES, "arrows": NO_ARROWHEADS, "labels": NO_LABELS}
LOOKS = "knows ink, edge lengths and crossings"


def _looks(stored: Stored) -> list[float]:
    edges = Geometry.from_json(stored.row["geometry"] or "").edges
    lengths = [abs(np.diff(planar.as_points(edge.points))).sum() for edge in edges]
    ink = 255 - np.asarray(Image.open(io.BytesIO(stored.row["image"]["bytes"])).convert("L"))
    return [ink.sum(), ink.mean(), np.sum(lengths), np.std(lengths), min(lengths), max(lengths), crossings(edges)]


def _pairs_right(rows: Sequence[Stored], right: Right) -> float:
    by_pair = defaultdict(list)
    for place, is_right in right.items():
        by_pair[rows[place].row["graph_id"]].append(is_right)
    return float(np.mean([all(pair) for pair in by_pair.values()]))


def _by_looks(rows: Sequence[Stored]) -> Iterator[Floor]:
    if right := trained_on(_looks, rows):
        accuracy, limit = share_right(right), chance_limit(len(right) // 2)
        problems = (
            [f"a reader that {LOOKS} gets {accuracy:.1%}, over the limit {limit:.1%}"] if accuracy > limit else []
        )
        yield Floor(LOOKS, accuracy, _pairs_right(rows, right), problems)


def floors(task: Task, rows: Sequence[Stored]) -> Iterator[Floor]:
    pairs = defaultdict(list)
    for stored in rows:
        pairs[stored.row["graph_id"]].append(stored)
    rows = list(map(as_vgcure, rows))
    unsound = [f"{graph_id}: {fault}" for graph_id, pair in pairs.items() if (fault := pair_fault(pair))]
    if unsound:
        yield Floor("compares the two pictures", None, None, unsound)
    for name, baseline in BASELINES.items():
        if right := baseline(rows):
            share = _pairs_right(rows, right)
            sees_the_edit = name == BLIND_TO[task.code] and share > 0
            problems = [f"a reader that {name} gets {share:.1%} of the pairs"] if sees_the_edit else []
            yield Floor(name, share_right(right), share, problems)
    yield from _by_looks(rows)
