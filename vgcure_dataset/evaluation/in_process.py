"""A run of a model that is in this process: local weights, or a user's function.

Nothing tells one function or loaded model from another, so each call with other requests is a run of its own.
"""

import io
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PIL import Image

from ..core.reply import Reply
from ..core.support.errors import VGCureError, counted
from ..core.support.progress import progress
from ..core.support.seeds import digest
from .logs import add_to_log, start_log
from .protocol import log_record
from .requests import Request, Requests
from .responses import NotAReply, reply_in
from .running import Command

if TYPE_CHECKING:
    from .local.model import LocalModel

Function = Callable[[Image.Image | None, str], object]
Answers = Iterator[tuple[Sequence[Request], Sequence[Reply]]]


def _picture(request: Request) -> Image.Image | None:
    return Image.open(io.BytesIO(request.picture)).convert("RGB") if request.picture else None


def _log(command: Command, options: Mapping[str, object], answers: Answers) -> str | None:
    if command.harness.weights_may_change:  # so that ``vgcure score`` also keeps such calls apart
        options = {**options, "call": command.requests.id[:8]}
    path = start_log(command.out, command.harness.name, options, command.requests.whole_counts(), command.header)
    failed = 0
    with progress("Questions", len(command.remaining)) as advance:
        for requests, replies in answers:
            add_to_log(
                path, zip((log_record(request.origin, request.row) for request in requests), replies, strict=True)
            )
            failed += sum(bool(reply.failure) for reply in replies)
            advance(len(requests))
    return f"{counted(failed, 'request')} failed; make the same call to send only those again." if failed else None


@dataclass
class FunctionHarness:
    function: Function
    name: str
    requests: Requests
    weights_may_change = True
    most_output_tokens = 0  # unknown

    @property
    def identity(self) -> Mapping[str, str]:
        return {"key": digest(self.name, vars(self.requests.condition), self.requests.id)}

    def _reply(self, request: Request) -> Reply:
        try:
            return reply_in(self.function(_picture(request), request.prompt))
        except NotAReply as error:
            raise VGCureError(f"{self.name} returned {error}; have it return the text of one reply.") from error

    def recover(self, folder: Path) -> None:
        """Each reply was in its log at once."""

    def send(self, command: Command) -> str | None:
        return _log(command, {}, (([request], [self._reply(request)]) for request in command.remaining))


@dataclass
class LocalHarness:
    """``limit`` is the user's most tokens for a reply, if there is one. A loaded model's weights may change."""

    model: "LocalModel"
    name: str
    requests: Requests
    limit: int | None
    weights_may_change: bool

    @property
    def most_output_tokens(self) -> int:
        return self.limit or self.requests.budget()

    @property
    def identity(self) -> Mapping[str, str]:
        key = digest(self.model.decides_replies, self.limit, vars(self.requests.condition))
        return {"key": digest(key, self.name, self.requests.id) if self.weights_may_change else key}

    def _answers(self, requests: Sequence[Request]) -> Answers:
        settings: dict[str, Any] = {"repetition_penalty": 1.0, "may_think_longer": not self.limit}
        limits = self.requests.budgets()
        by_picture = defaultdict(list)
        for request in requests:
            by_picture[request.picture].append(request)
        for group in self.model.in_batches(by_picture.pop(None, []), by_picture.values()):
            asked = [(r.prompt, settings | {"max_new_tokens": self.limit or limits[r.origin.config]}) for r in group]
            yield group, self.model.answer(asked, list(filter(None, [_picture(group[0])])))

    def recover(self, folder: Path) -> None:
        """Each reply was in its log at once."""

    def send(self, command: Command) -> str | None:
        options = {
            "backend": "vgcure_hf",
            **self.model.options,
            "dtype": self.model.dtype,
            "max_new_tokens": self.limit or "default",
        }
        return _log(command, options, self._answers(command.remaining))
