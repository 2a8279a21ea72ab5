"""``vgcure_api``: any OpenAI-compatible server, with requests ordered for its prefix cache."""

import io
import os
import threading
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from queue import SimpleQueue
from typing import Any

from vgcure_dataset import VGCureError
from vgcure_dataset.core.reply import Reply, Usage
from vgcure_dataset.evaluation.protocol import API_BUDGET, with_opened_thoughts

from ..source import one_line_errors
from .base import decoded
from .grouped import GroupedBackend, Job, Replies
from .journal import folder_for
from .server import Server, messages

_OUR_DEFAULTS = {"max_tokens": API_BUDGET, "temperature": 0, "repetition_penalty": 1.0}
_NOT_SENT = ("do_sample", "num_beams", "until")


def _whole_number(name: str, value: object, least: int) -> int:
    if not isinstance(value, int) or value < least:
        raise VGCureError(f"{name} is {value}; give a whole number from {least}.")
    return value


class VGCureAPI(GroupedBackend):
    """``--model_args`` that are not named here are sent with each request, as are ``--gen_kwargs``."""

    budget = API_BUDGET

    def __init__(
        self,
        model: str | None = None,
        base_url: str | None = None,
        api_key: str | None = None,
        num_concurrent: int = 8,
        max_retries: int = 5,
        timeout: float = 1800,
        journal: str | bool = True,
        batch_size: object = None,
        max_batch_size: object = None,
        device: object = None,
        **fields: Any,
    ) -> None:
        super().__init__()
        with one_line_errors():
            if not model:
                raise VGCureError("vgcure_api needs a model; add --model_args model=NAME,base_url=URL.")
            self.concurrent = _whole_number("num_concurrent", num_concurrent, 1)
            key = str(api_key or os.environ.get("OPENAI_API_KEY") or "none")  # a local server needs none
            self.server = Server(str(model), base_url, key, _whole_number("max_retries", max_retries, 0), timeout)
            self.fields = decoded(fields)
        self.journal_folder = folder_for(journal, [self.server.address, str(model), self.fields])

    def varies(self, settings: Mapping[str, Any]) -> bool:
        return True  # many servers sample whatever they are told

    def is_real(self, reply: Reply) -> bool:
        return not reply.failure and bool(reply.usage.cut_off or (reply.text or "").strip())

    def _fields(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """A request's fields, from its task's settings and the user's. One of ours that is set to none is left out."""
        named = {"max_tokens" if name == "max_new_tokens" else name: value for name, value in settings.items()}
        fields = decoded({name: value for name, value in named.items() if name not in _NOT_SENT}) | self.fields
        if "max_completion_tokens" in fields:
            fields.pop("max_tokens", None)
        return {k: v for k, v in fields.items() if not (k in _OUR_DEFAULTS and str(v).lower() in ("none", "null"))}

    def as_sent(self, settings: Mapping[str, Any], usages: Sequence[Usage]) -> dict[str, Any]:
        ever_refused = {name for usage in usages for name in (usage.left_out or "").split(",")}
        sent = {name: value for name, value in self._fields(settings).items() if name not in ever_refused}
        return {"max_new_tokens" if name == "max_tokens" else name: value for name, value in sent.items()}

    def _picture_files(self, job: Job) -> list[bytes]:
        if job.is_ours:
            return [self.stored_picture(job)] if job.picture else []
        files = []
        for picture in self.pictures(job):
            files.append(io.BytesIO())
            picture.save(files[-1], "PNG")
        return [file.getvalue() for file in files]

    def _start(self, job: Job, done: SimpleQueue[tuple[Job, Reply | BaseException]]) -> None:
        turns, settings = (
            messages(self.system_instruction, self._picture_files(job), job.text),
            self._fields(job.settings),
        )
        optional = [name for name, value in _OUR_DEFAULTS.items() if settings.get(name) == value]

        def ask() -> None:
            try:
                done.put((job, self.server.ask(turns, settings, optional)))
            except BaseException as error:
                done.put((job, error))

        threading.Thread(target=ask, daemon=True).start()  # so that Ctrl-C need not wait for it

    def answer(self, groups: Sequence[Sequence[Job]], is_resumed: bool) -> Iterator[Replies]:
        """Each picture's first request goes ahead, and the rest follow once the server has the picture cached."""
        self.server.has_worked = is_resumed
        followers = {first.key: rest for first, *rest in groups}
        firsts, warm = deque(group[0] for group in groups), deque[Job]()
        done: SimpleQueue[tuple[Job, Reply | BaseException]] = SimpleQueue()
        in_flight, room = 0, 1  # the run's first request goes alone, in case nothing works
        stopped: BaseException | None = None
        while in_flight or ((firsts or warm) and not stopped):
            while in_flight < room and (firsts or warm) and not stopped:
                self._start((warm or firsts).popleft(), done)
                in_flight += 1
            job, reply = done.get()
            in_flight, room = in_flight - 1, self.concurrent
            if isinstance(reply, BaseException):
                stopped = stopped or reply
            else:
                warm.extend(followers.pop(job.key, ()))
                yield {job.key: reply}
        if stopped:
            raise stopped

    def finished(self, replies: Replies) -> Replies:
        return dict(zip(replies, with_opened_thoughts(list(replies.values())), strict=True))
