"""The report's samples of failures: single rows, and pairs side by side with their edit marked."""

import base64
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeVar

from .. import registry
from ..analysis.scored import Scored, ScoredRun
from ..core import Row
from ..core.row import config_of
from ..drawing.geometry import EdgeMark, Geometry
from ..seeds import seeded

T = TypeVar("T")

LONGEST_REPLY = 1500


class Card(NamedTuple):
    """One reply, as the page shows it."""

    row: Row
    task: str
    reply: str
    parsed: str
    rule: str | None
    is_right: bool
    picture: str | None = None  # a data URL
    size: tuple[int, int] | None = None  # of the picture, if it has ``edited`` edges to mark
    edited: Sequence[EdgeMark] = ()


def data_url(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def stored_rows(runs: Iterable[ScoredRun], ids: set[str]) -> dict[str, Row]:
    """The pictures and geometry of those rows whose dataset is at hand, by id."""
    datasets = {run.run.dataset.location: run.run.dataset for run in runs if run.run.dataset}
    return {
        row["id"]: row
        for dataset in datasets.values()
        for config in set(map(config_of, ids)) & dataset.files.keys()
        for row in dataset.rows_with_ids(config, ids, ["id", "image", "geometry"])
    }


def _shortened(text: str) -> str:
    """A long reply's answer is as often at its end as at its start."""
    half = LONGEST_REPLY // 2
    return text if len(text) <= LONGEST_REPLY else f"{text[:half]} [...] {text[-half:]}"


def _card(item: Scored, stored: Mapping[str, Row]) -> Card:
    task, parsed = registry.tasks()[config_of(item.row["id"])], item.score.parsed
    shown = "no answer" if parsed is None else task.answer_to(item.row).describe(parsed)
    read_as = shown if isinstance(shown, str) else json.dumps(shown, ensure_ascii=False)
    picture = data_url("png", stored[item.row["id"]]["image"]["bytes"]) if item.row["id"] in stored else None
    reply = _shortened(item.reply.text or "")
    return Card(item.row, task.title, reply, _shortened(read_as), item.score.rule, item.score.value == 1, picture)


def _taking_turns(groups: Mapping[str, Sequence[T]], count: int) -> list[tuple[str, T]]:
    """A random sample that takes each group in turn."""
    samples = [
        [(name, item) for item in seeded(name).sample(list(items), min(count, len(items)))]
        for name, items in sorted(groups.items())
    ]
    return [pair for turn in zip_longest(*samples) for pair in turn if pair][:count]


def failed_rows(run: ScoredRun, failures: Mapping[str, Sequence[Scored]], count: int) -> list[tuple[str, Card]]:
    """Some of each reason, with the reason. The rows of paired tasks are left to ``failed_pairs``."""
    paired = {config for config, scores in run.tasks.items() if scores.task.paired}
    single = {why: [i for i in items if config_of(i.row["id"]) not in paired] for why, items in failures.items()}
    chosen = _taking_turns(single, count)
    stored = stored_rows([run], {item.row["id"] for _, item in chosen})
    return [(why, _card(item, stored)) for why, item in chosen]


def _with_edit_marked(pair: Sequence[Card], stored: Mapping[str, Row]) -> list[Card]:
    if not all(card.picture for card in pair):
        return list(pair)
    one, other = (Geometry.from_json(stored[card.row["id"]]["geometry"] or "") for card in pair)
    return [
        card._replace(size=own.size, edited=[edge for edge in own.edges if edge not in twin.edges])
        for card, own, twin in zip(pair, (one, other), (other, one), strict=True)
    ]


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
    chosen = [pair for _, pair in _taking_turns(failed, count)]
    stored = stored_rows([run], {item.row["id"] for pair in chosen for item in pair})
    return [_with_edit_marked([_card(item, stored) for item in pair], stored) for pair in chosen]
