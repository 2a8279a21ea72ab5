"""``vgcure_api``: any OpenAI-compatible server, with requests ordered for its prefix cache."""

import io
import json
import os
import threading
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from queue import Empty, SimpleQueue
from typing import Any
from urllib.parse import parse_qsl

import openai

from vgcure_dataset import VGCureError
from vgcure_dataset.core.reply import Reply, Usage
from vgcure_dataset.core.row import picture_url
from vgcure_dataset.evaluation import addresses
from vgcure_dataset.evaluation.protocol import with_opened_thoughts
from vgcure_dataset.evaluation.server import (
    ALONE_SECONDS,
    RETRIES,
    TIMEOUT,
    Attempts,
    Server,
    Settings,
    as_sent,
    request_settings,
)
from vgcure_dataset.evaluation.server_errors import ServerError, as_server_error, completed

from .base import decoded
from .grouped import GroupedBackend, Question, Replies

_NOT_SENT = ("do_sample", "num_beams", "until", "answer_tokens")

Outcomes = SimpleQueue[tuple[Question, Reply | BaseException]]


def _whole_number(name: str, value: object, least: int) -> int:
    if not isinstance(value, int) or value < least:
        raise VGCureError(f"{name} is {value}; give a whole number from {least}.")
    return value


class VGCureAPI(GroupedBackend):
    """``--model_args`` that are not named here are sent with each request, as are ``--gen_kwargs``."""

    def __init__(
        self,
        model: str | None = None,
        base_url: str | None = None,
        api_key: str | None = None,
        num_concurrent: int = 8,
        max_retries: int = RETRIES,
        timeout: float = TIMEOUT,
        journal: str | bool = True,
        extra_headers: str | None = None,
        batch_size: object = None,
        max_batch_size: object = None,
        device: object = None,
        **fields: Any,
    ) -> None:
        super().__init__()
        if not model:
            raise VGCureError("vgcure_api needs a model; add --model_args model=NAME,base_url=URL.")
        base_url = base_url or os.environ.get("OPENAI_BASE_URL") or addresses.OPENAI
        addresses.check_address(base_url)
        shown, variable = addresses.without_secrets(base_url), addresses.key_variable(base_url)
        key = str(api_key or os.environ.get(variable) or "none")  # a local server needs none
        address, _, query = base_url.partition("?")  # Azure's has its version there
        self._client = openai.OpenAI(
            base_url=address,
            api_key=key,
            max_retries=0,
            timeout=timeout,
            default_query=dict(parse_qsl(query)),
            **decoded({"default_headers": extra_headers}),
        )
        self.concurrent, self.fields = _whole_number("num_concurrent", num_concurrent, 1), decoded(fields)
        secrets = [key, *addresses.secrets_of(base_url)]
        self.server = Server(str(model), shown, variable, secrets, _whole_number("max_retries", max_retries, 0))
        self.journal, self.decides_replies = journal, [shown, str(model), self.fields]
        self.identity, self.weights_may_change = {"base_url": shown}, not addresses.is_vendor(base_url)

    def usual_settings(self, ours: Mapping[str, Any]) -> Mapping[str, Any]:
        """A server's are ``request_settings``', which need only know what room the answers take."""
        return {"answer_tokens": ours.get("max_new_tokens", 0)}

    def varies(self, settings: Mapping[str, Any]) -> bool:
        return True  # many servers sample whatever they are told

    def _settings(self, of_task: Mapping[str, Any]) -> Settings:
        named = {"max_tokens" if name == "max_new_tokens" else name: value for name, value in of_task.items()}
        given = decoded({name: value for name, value in named.items() if name not in _NOT_SENT}) | self.fields
        return request_settings(given, self.weights_may_change, of_task.get("answer_tokens", 0))

    def as_sent(self, settings: Mapping[str, Any], usages: Sequence[Usage]) -> dict[str, Any]:
        sent = as_sent(self._settings(settings).fields, usages)
        return {"max_new_tokens" if name == "max_tokens" else name: value for name, value in sent.items()}

    def _picture_files(self, question: Question) -> list[bytes]:
        if question.is_ours:
            return [self.stored_picture(question)] if question.picture else []
        files = []
        for picture in self.pictures(question):
            files.append(io.BytesIO())
            picture.save(files[-1], "PNG")
        return [file.getvalue() for file in files]

    def _messages(self, question: Question) -> list[Any]:
        shown = [{"type": "image_url", "image_url": {"url": picture_url(f)}} for f in self._picture_files(question)]
        system = [{"role": "system", "content": self.system_instruction}] if self.system_instruction else []
        return [*system, {"role": "user", "content": [*shown, {"type": "text", "text": question.text}]}]

    def _try_once(self, messages: list[Any], fields: Mapping[str, Any]) -> Reply | ServerError:
        create = self._client.chat.completions.with_raw_response.create
        try:
            return completed(json.loads(create(model=self.server.model, messages=messages, extra_body=fields).text))
        except (openai.APIError, ServerError, ValueError) as error:
            return as_server_error(error)

    def _start(self, question: Question, done: Outcomes) -> None:
        messages, attempts = (
            self._messages(question),
            Attempts(self.server, self._settings(question.settings), question.names),
        )

        def ask() -> None:
            try:
                while not attempts.reply:
                    time.sleep(attempts.after(self._try_once(messages, attempts.fields)))
                done.put((question, attempts.reply))
            except BaseException as error:
                done.put((question, error))

        threading.Thread(target=ask, daemon=True).start()  # so that Ctrl-C need not wait for it

    def answer(self, groups: Sequence[Sequence[Question]], is_resumed: bool) -> Iterator[Replies]:
        """Each picture's first request goes ahead, and the rest follow once the server has the picture cached."""
        server = self.server
        server.has_worked = is_resumed
        followers = {first.key: rest for first, *rest in groups}
        firsts, warm = deque(group[0] for group in groups), deque[Question]()
        done: Outcomes = SimpleQueue()
        in_flight, room = 0, 1
        stopped: BaseException | None = None
        while in_flight or ((firsts or warm) and not stopped):
            while in_flight < room and (firsts or warm) and not stopped:
                self._start((warm or firsts).popleft(), done)
                in_flight += 1
            try:
                question, reply = done.get(timeout=ALONE_SECONDS)
            except Empty:  # a request that hangs must not hold up the others
                room = self.concurrent
                continue
            in_flight, room = in_flight - 1, self.concurrent if server.answered else room
            if isinstance(reply, BaseException):
                stopped = stopped or reply
            else:
                warm.extend(followers.pop(question.key, ()))
                yield {question.key: reply}
        if stopped:
            raise stopped
        would_show_an_old_score = is_resumed and self.weights_may_change
        if groups and not server.answered and (would_show_an_old_score or server.is_rejecting_everything):
            raise server.nothing_answered()

    def finished(self, replies: Replies) -> Replies:
        return dict(zip(replies, with_opened_thoughts(list(replies.values())), strict=True))
