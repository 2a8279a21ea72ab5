"""One request to an OpenAI-compatible server, and what to make of its errors."""

import json
import re
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl

import openai
from loguru import logger

from vgcure_dataset import VGCureError
from vgcure_dataset.core.reply import EMPTY, ERROR, OUT_OF_TOKENS, REFUSED, TOO_LONG, Reply, Usage
from vgcure_dataset.core.row import picture_url
from vgcure_dataset.evaluation.protocol import without_secrets
from vgcure_dataset.evaluation.responses import error_words, reply_in

MOST_FAILURES = 100  # in a row
MOST_UNANSWERED = 10  # connections in a row
RATE_LIMIT_SECONDS = 150  # for which one request waits, as most limits are by the minute
LONGEST_PAUSE = 10  # seconds between tries, unless the server names its own

# How a server's words show what is wrong.
_REFUSES = {
    "repetition_penalty": r"repetition_penalty",
    "temperature": r"temperature",
    "max_tokens": r"max_\w*tokens",
}
_TOO_LONG = r"context[ _](?:length|window|size)|max_model_len|prompt is too long"
_CUT_OFF = r"could not finish the message"
_FILTERED = r"content[ _](?:filter|policy|management)"
_NO_CREDIT = r"insufficient[ _](?:quota|credit|balance|funds)|credit balance"
_AGAIN = "then run the command again; the replies so far are saved"


def messages(system: str | None, pictures: Sequence[bytes], text: str) -> list[dict[str, Any]]:
    urls = map(picture_url, pictures)
    content = [*({"type": "image_url", "image_url": {"url": url}} for url in urls), {"type": "text", "text": text}]
    return [*([{"role": "system", "content": system}] if system else []), {"role": "user", "content": content}]


class ServerError(Exception):
    """One try's failure, whether it came as an HTTP status or inside a 200. The status is None with no response."""

    def __init__(self, status: int | None, body: Any, retry_after: float | None = None) -> None:
        super().__init__(" ".join((error_words(body) or f"status {status}").split())[:300])
        self.status, self.retry_after, self._body = status, retry_after, json.dumps(body, default=str)

    def says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self._body, re.I))

    @property
    def is_bad_request(self) -> bool:
        return self.status in (400, 413, 422)

    @property
    def is_out_of_credit(self) -> bool:
        return self.status == 402 or self.says(_NO_CREDIT)

    @property
    def may_pass(self) -> bool:
        return not self.is_out_of_credit and (self.status in (None, 200, 408, 409, 429) or (self.status or 0) >= 500)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, seconds in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return min(float(headers[name]) * seconds, RATE_LIMIT_SECONDS)
    return None


def _reply(text: str) -> Reply:
    """That of a response with the status 200."""
    if not text.strip():
        return Reply.failed(EMPTY)
    try:
        body = json.loads(text)
        if error := body.get("error") or next((c["error"] for c in body.get("choices") or () if c.get("error")), None):
            code = error.get("code") if isinstance(error, Mapping) else None
            raise ServerError(code if isinstance(code, int) and 400 <= code < 600 else 200, error)
        return reply_in({"choices": None} | body)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise ServerError(400, f"its response is no chat completion: {text[:100]}") from error


class Server:
    """A model behind an API. Any number of threads may ask it."""

    def __init__(self, model: str, base_url: str | None, key: str, max_retries: int, timeout: float) -> None:
        self.model, self._key, self._max_retries = model, key, max_retries
        base, _, query = (base_url or "").partition("?")  # Azure's has its version there
        # The client's own retries give up long before a rate limit's minute, and go on when there is no credit.
        self._client = openai.OpenAI(
            base_url=base or None, api_key=key, max_retries=0, timeout=timeout, default_query=dict(parse_qsl(query))
        )
        self.address = without_secrets(str(self._client.base_url))
        self.has_worked = False  # in an earlier run
        self._budget_name = "max_tokens"
        self._refused: set[str] = set()  # those of our settings that it does not take
        self._answered = False
        self._failures = self._unanswered = 0
        self._lock = threading.Lock()

    def _post(self, turns: Any, fields: Mapping[str, Any]) -> Reply:
        try:
            create = self._client.chat.completions.with_raw_response.create
            return _reply(create(model=self.model, messages=turns, extra_body=fields).text)
        except openai.APIStatusError as error:
            raise ServerError(error.status_code, error.body, _retry_after(error.response.headers)) from error
        except openai.APIConnectionError as error:
            raise ServerError(408 if isinstance(error, openai.APITimeoutError) else None, error.message) from error

    def _post_patiently(self, turns: Any, fields: Mapping[str, Any]) -> Reply:
        """Try again after a failure that may pass, and for as long as a rate limit usually lasts."""
        retries, waited = 0, 0.0
        while True:
            try:
                return self._post(turns, fields)
            except ServerError as error:
                is_waiting = error.status == 429 and self._max_retries > 0 and waited < RATE_LIMIT_SECONDS
                if not error.may_pass or not (retries < self._max_retries or is_waiting):
                    raise
                pause = error.retry_after or min(0.5 * 2**retries, LONGEST_PAUSE)
                pause = pause if retries < self._max_retries else max(pause, 1)
                time.sleep(pause)
                retries, waited = retries + 1, waited + pause

    def _refused_setting(self, error: ServerError, optional: Sequence[str]) -> str | None:
        named = (name for name in optional if error.says(_REFUSES[name]))
        # The penalty is not in OpenAI's interface, and some servers refuse it without saying so.
        unnamed = (name for name in optional if name == "repetition_penalty" and not self._answered)
        return next(named, None) or next(unnamed, None)

    def _send(self, turns: Any, settings: Mapping[str, Any], optional: Sequence[str]) -> Reply:
        """Change or leave out the settings that the server refuses, and note in the reply what was sent."""
        dropped_here: set[str] = set()
        while True:
            left_out = (self._refused | dropped_here).intersection(optional)
            sent = {name: value for name, value in settings.items() if name not in left_out}
            fields = {self._budget_name if name == "max_tokens" else name: value for name, value in sent.items()}
            try:
                text, usage = self._post_patiently(turns, fields)
            except ServerError as error:
                droppable = [name for name in optional if name in sent]
                if not error.is_bad_request or error.says(_FILTERED):
                    raise
                if error.says(_CUT_OFF):
                    text, usage = "", Usage(finish_reason=OUT_OF_TOKENS)
                elif error.says(_TOO_LONG):  # that is about this prompt, so later requests keep their budget
                    if "max_tokens" not in droppable:
                        raise
                    dropped_here.add("max_tokens")
                    continue
                elif "max_tokens" in fields and error.says(r"use\W+max_completion_tokens"):
                    self._budget_name = "max_completion_tokens"
                    continue
                elif name := self._refused_setting(error, droppable):
                    if name not in self._refused:
                        logger.warning(f"The server refused a request ({self._said(error)}), so {name} is left to it.")
                    self._refused = self._refused | {name}
                    continue
                else:
                    raise
            budget = sent.get("max_tokens") or sent.get("max_completion_tokens")
            return Reply(text, usage._replace(budget=budget, left_out=",".join(sorted(left_out)) or None))

    def _said(self, error: ServerError) -> str:
        return str(error).replace(self._key, "[key]") if len(self._key) > 4 else str(error)

    def _stop_if_hopeless(self, error: ServerError) -> None:
        said = self._said(error)
        if error.is_out_of_credit:
            raise VGCureError(f"{self.address} says that there is no credit ({said}); add some, {_AGAIN}.")
        if error.status == 401 or (error.status == 403 and not self._answered):
            raise VGCureError(f"{self.address} refused the key ({said}); set OPENAI_API_KEY to a good one.")
        if error.status == 404:
            raise VGCureError(f"{self.address} has no model {self.model} ({said}); check model= and base_url=.")
        if error.status == 429 and self._max_retries:
            raise VGCureError(f"The rate limit did not lift ({said}); lower num_concurrent or wait, {_AGAIN}.")
        if error.status is None:
            self._unanswered += 1
            if not self._answered or self._unanswered >= MOST_UNANSWERED:
                raise VGCureError(f"No server answers at {self.address}; start it or correct base_url=, {_AGAIN}.")
        if error.is_bad_request and not (self._answered or self.has_worked):
            raise VGCureError(f"{self.address} refused the first request to {self.model} ({said}); check --model_args.")

    def _count_failure(self, said: str) -> None:
        self._failures += 1
        if self._failures >= MOST_FAILURES:
            raise VGCureError(f"{self._failures} requests in a row failed ({said}); see to the server, {_AGAIN}.")
        if self._failures == 1:
            logger.warning(f"A request failed ({said}). Running the command again will send only those that did.")

    def ask(self, turns: Any, settings: Mapping[str, Any], optional: Sequence[str]) -> Reply:
        """The reply, or why none arrived. ``optional`` settings are left out if the server refuses them.

        Raises:
            VGCureError: If other requests would fare no better.
        """
        try:
            reply = self._send(turns, settings, optional)
        except ServerError as error:
            cause = REFUSED if error.says(_FILTERED) else TOO_LONG if error.says(_TOO_LONG) else ERROR
            with self._lock:
                if cause != REFUSED:
                    self._stop_if_hopeless(error)
                self._count_failure(self._said(error))
            return Reply.failed(cause)
        with self._lock:
            self._answered, self._unanswered = True, 0
            if reply.failure:
                self._count_failure(f"its reply ended as {reply.failure}")
            else:
                self._failures = 0
        return reply
