"""The requests that some task names stand for, with the dataset that has their rows."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from itertools import islice
from typing import NamedTuple, Self

from PIL import Image

from ..core import Condition, Row
from ..core.row import config_of
from ..core.support.errors import VGCureError
from ..core.support.progress import note
from ..dataset.building.cached import Wanted, find_dataset
from ..dataset.store.dataset import Dataset
from ..dataset.store.sizes import CHARACTERS_A_TOKEN, PIXELS_A_TOKEN
from . import protocol
from .protocol import LOGGED_COLUMNS, EvalTask, Origin
from .saved_replies import command_id


class Request(NamedTuple):
    row: Row
    origin: Origin
    prompt: str
    picture: bytes | None

    @property
    def input_tokens(self) -> float:
        """Roughly."""
        width, height = Image.open(io.BytesIO(self.picture)).size if self.picture else (0, 0)
        return width * height / PIXELS_A_TOKEN + len(self.prompt) / CHARACTERS_A_TOKEN


def _members(name: str) -> Sequence[EvalTask]:
    known = {**{name: [task] for name, task in protocol.eval_tasks().items()}, **protocol.eval_groups()}
    if name not in known:
        likely = get_close_matches(name.lower(), known, 1, 0.3) or [next(iter(protocol.eval_groups()))]
        raise VGCureError(f"There is no task or group {name!r}; did you mean {likely[0]}?")
    return known[name]


@dataclass(frozen=True)
class Requests:
    """Some tasks of one dataset, under one condition. ``limit`` is the most rows of each."""

    names: Sequence[str]
    members: Sequence[EvalTask]
    dataset: Dataset
    condition: Condition
    limit: int | None = None

    @classmethod
    def named(cls, names: Sequence[str], location: str | None, condition: Condition) -> Self:
        if not (groups := list(map(_members, names))):
            raise VGCureError("There are no tasks; give a task or a group, such as vgcure_quick.")
        dataset = find_dataset(location, (Wanted(one.task.suite, one.source) for group in groups for one in group))
        members: dict[str, EvalTask] = {}
        for group in groups:
            left_out = protocol.left_out(dataset, group, condition)
            members |= {member.name: member for member in group if member.name not in left_out}
            for line in protocol.left_out_notes(left_out):
                note(line)
        return cls(names, list(members.values()), dataset, condition)

    def limited(self, limit: int | None) -> Self:
        return replace(self, limit=limit)

    @property
    def builds(self) -> dict[str, str]:
        """The fingerprint of each suite."""
        return {member.task.suite: self.dataset.record(member.task.config).fingerprint for member in self.members}

    def whole_counts(self) -> dict[str, int]:
        """How many rows of each config there are, whatever the limit."""
        whole = {m.task.config: self.dataset.count(m.task.config) for m in self.members if not m.subset}
        in_subsets = (m for m in self.members if m.subset)
        return {m.task.config: len(self.dataset.subset_ids(m.subset)[m.task.config]) for m in in_subsets} | whole

    def budgets(self) -> dict[str, int]:
        """The usual limit on a reply's tokens, by config."""
        return {member.task.config: protocol.budget(self.dataset, member, self.condition) for member in self.members}

    def budget(self) -> int:
        return max(self.budgets().values())

    def _of(self, member: EvalTask, pictures: dict[bytes, bytes]) -> Iterator[Request]:
        config = member.task.config
        origin, wording = Origin.of(self.dataset, member, self.condition), self.dataset.wording(config)
        rows = self.dataset.rows(member.source, [*LOGGED_COLUMNS, "prompt", "image"])
        for row in islice((row for row in rows if config_of(row["id"]) == config), self.limit):
            picture = row.pop("image")["bytes"]
            shown = pictures.setdefault(picture, picture) if self.condition.shows_picture else None
            yield Request(row, origin, protocol.prompt(self.condition, wording, row), shown)

    @cached_property
    def id(self) -> str:
        return command_id(request.row["id"] for request in self.each)

    @cached_property
    def each(self) -> list[Request]:
        """A graph's rows come together, and the suites advance in step, so that a run that stops early is balanced."""
        by_suite: dict[str, dict[str, dict[str, Request]]] = defaultdict(lambda: defaultdict(dict))
        pictures: dict[bytes, bytes] = {}  # one copy of each
        for member in self.members:
            for request in self._of(member, pictures):
                by_suite[member.task.suite][request.row["graph_id"]][request.row["id"]] = request
        placed = [(at / len(own), rows) for own in by_suite.values() for at, rows in enumerate(own.values())]
        return [request for _, rows in sorted(placed, key=lambda pair: pair[0]) for request in rows.values()]
