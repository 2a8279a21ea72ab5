"""Replies with their pictures marked: single rows, and pairs side by side."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeVar

from ...core import Row, registry
from ...core.geometry import Geometry
from ...core.row import config_of
from ...core.support.seeds import seeded
from ..results.causes import cause_of_each
from ..results.failures import Failures, reason
from ..results.scored_run import Scored, ScoredRun
from . import marks

T = TypeVar("T")

LONGEST_REPLY = 1500
CANDIDATES = 8  # for each card, of which those with the smallest graphs are shown


class Card(NamedTuple):
    """One reply, as a page or a sheet shows it."""

    row: Row
    task: str
    reply: str
    parsed: str
    rule: str | None
    score: float
    reason: str | None
    picture: bytes | None = None
    pens: Sequence[marks.Pen] = ()  # that the picture is marked with
    cause: str | None = None  # such as seeing wrongly, where a transcription can tell
    differences: Mapping[str, Sequence[str]] = {}  # of a transcription from its graph, under headings


def stored_rows(runs: Iterable[ScoredRun], ids: set[str]) -> dict[str, Row]:
    """The pictures and geometry of those rows whose dataset is at hand, by id."""
    datasets = {run.dataset.location: run.dataset for run in runs if run.dataset}
    return {row["id"]: row for dataset in datasets.values() for row in dataset.pictures_of(ids)}


def _shortened(text: str) -> str:
    """A long reply's answer is as often at its end as at its start."""
    half = LONGEST_REPLY // 2
    return text if len(text) <= LONGEST_REPLY else f"{text[:half]} [...] {text[-half:]}"


def _card(run: ScoredRun, item: Scored, stored: Mapping[str, Row], twin: Scored | None = None) -> Card:
    row, score = item.row, item.score
    task = registry.tasks()[config_of(row["id"])]
    wording = run.wording(task.config)
    shown = "no answer" if score.parsed is None else task.answer_to(row).describe(score.parsed)
    read_as = _shortened(shown if isinstance(shown, str) else json.dumps(shown, ensure_ascii=False))
    why = reason(task, row, score, wording) if score.value < 1 else None
    card = Card(row, task.title, _shortened(item.reply.text or ""), read_as, score.rule, score.value, why)
    if score.parsed is not None:
        card = card._replace(differences=task.answer_to(row).differences(score.parsed, score.gold, row))
    if row["id"] not in stored:
        return card
    png, drawn = stored[row["id"]]["image"]["bytes"], stored[row["id"]]["geometry"]
    if not drawn:  # an imported picture
        return card._replace(picture=png)
    geometry = Geometry.from_json(drawn)
    found = marks.of_reply(task, row, score, wording, geometry)
    if twin:
        found.append(marks.of_edit(geometry, Geometry.from_json(stored[twin.row["id"]]["geometry"] or "")))
    return card._replace(picture=marks.marked(png, found), pens=[one.pen for one in found])


def cards_of(run: ScoredRun, items: Sequence[Scored]) -> list[Card]:
    stored = stored_rows([run], {item.row["id"] for item in items})
    causes = cause_of_each(run)
    return [_card(run, item, stored)._replace(cause=causes.get(id(item))) for item in items]


def _edges(item: Scored) -> int:
    return item.row.get("num_edges") or 0


def _taking_turns(groups: Mapping[str, Sequence[T]], count: int, size: Callable[[T], int]) -> list[T]:
    """A sample that takes each group in turn, the largest first. It favours graphs that are legible on a card."""
    samples = [
        sorted(seeded(name).sample(list(items), min(count * CANDIDATES, len(items))), key=size)
        for name, items in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))
    ]
    return [item for turn in zip_longest(*samples) for item in turn if item][:count]


def failed_rows(run: ScoredRun, failures: Failures, count: int) -> list[Card]:
    """Some of each reason. The rows of paired tasks are left to ``failed_pairs``."""
    paired = {config for config, scores in run.tasks.items() if scores.task.paired}
    single = {why: [i for i in items if config_of(i.row["id"]) not in paired] for why, items in failures.items()}
    return cards_of(run, _taking_turns(single, count, _edges))


def failed_pairs(run: ScoredRun, count: int) -> list[list[Card]]:
    """Some of each paired task's, with the row whose claim is true first."""
    failed = {}
    for config, scores in run.tasks.items():
        pairs: dict[str, dict[str, Scored]] = defaultdict(dict)
        for item in sorted(scores.items if scores.task.paired else (), key=lambda item: -item.score.value):
            pairs[item.row["graph_id"]][item.row["id"]] = item  # of a row's repeats, the worst
        whole = (
            sorted(pair.values(), key=lambda item: not item.score.gold) for pair in pairs.values() if len(pair) == 2
        )
        failed[config] = [pair for pair in whole if any(item.score.value < 1 for item in pair)]
    chosen = _taking_turns(failed, count, lambda pair: _edges(pair[0]))
    stored = stored_rows([run], {item.row["id"] for pair in chosen for item in pair})
    return [[_card(run, one, stored, other), _card(run, other, stored, one)] for one, other in chosen]
