"""One try's failure at a server, and what its status and its words show."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ..core.reply import ERROR, Reply, Usage
from .responses import error_words, reply_in

TIMED_OUT = 408

TOO_LONG_WORDS = r"context[ _](?:length|window|size)|max_model_len|prompt is too long"
CUT_OFF_WORDS = r"could not finish the message"
FILTER_WORDS = r"content[ _](?:filter|policy|management)"
_NO_CREDIT_WORDS = r"insufficient[ _](?:quota|credit|balance|funds)|credit balance"


class ServerError(Exception):
    """It may have come as an HTTP status or inside a 200. The status is None if there was no response."""

    def __init__(self, status: int | None, body: Any, retry_after: float | None = None, billed: Usage | None = None):
        super().__init__(" ".join((error_words(body) or f"status {status}").split()))
        self.status, self.retry_after, self.billed = status, retry_after, billed or Usage()
        self._body = json.dumps(body, default=str)

    def says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self._body, re.I))

    @property
    def is_bad_request(self) -> bool:
        return self.status in (400, 413, 415, 422)

    @property
    def is_out_of_credit(self) -> bool:
        return self.status == 402 or self.says(_NO_CREDIT_WORDS)

    @property
    def may_pass(self) -> bool:
        is_passing = self.status in (None, 200, TIMED_OUT, 409, 429) or (self.status or 0) >= 500
        return is_passing and not self.is_out_of_credit


def _retry_after(error: BaseException) -> float | None:
    headers = getattr(getattr(error, "response", None), "headers", None) or {}
    for name, seconds in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return float(headers[name]) * seconds
    return None


def as_server_error(error: BaseException) -> ServerError:
    """The error of any vendor's client. They share no base class, so their names and attributes must tell."""
    if isinstance(error, ServerError):
        return error
    kinds = " ".join(kind.__name__ for kind in type(error).__mro__)
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    words = getattr(error, "body", None) or getattr(error, "message", None) or str(error)
    if isinstance(status, int):
        return ServerError(status, words, _retry_after(error))
    if "Timeout" in kinds:
        return ServerError(TIMED_OUT, "it timed out")
    return ServerError(None if "Connect" in kinds else 200, words)


def completed(body: Any) -> Reply:
    """The reply in a chat completion that came with the status 200. Raises if it holds an error, or is none."""
    try:
        choices = body.get("choices") or ()
        if error := body.get("error") or next((choice["error"] for choice in choices if choice.get("error")), None):
            code = error.get("code") if isinstance(error, Mapping) else None
            billed = reply_in({"choices": [{}], "usage": body.get("usage")}).usage
            raise ServerError(code if isinstance(code, int) and 400 <= code < 600 else 200, error, billed=billed)
        if not choices:
            raise ServerError(200, "its response has no reply")
        return reply_in(body)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise ServerError(200, f"its response is no chat completion: {str(body)[:100]}") from error


def unfinished(reply: Reply) -> ServerError | None:
    """The failure of a reply that the server gave up on."""
    is_unfinished = reply.usage.finish_reason == ERROR
    return ServerError(200, "it stopped before the reply's end", billed=reply.usage) if is_unfinished else None
