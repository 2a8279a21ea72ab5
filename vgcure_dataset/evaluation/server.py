"""What a model behind an API is sent, and what is done about each response. Both harnesses follow this.

Nothing here sends or waits. A harness does so in a loop of its own::

    attempts = Attempts(server, settings, row)
    while not attempts.reply:
        sleep(attempts.after(send(attempts.fields)))
"""

import re
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..core import Row
from ..core.reply import ERROR, OUT_OF_TOKENS, REFUSED, TOO_LONG, Reply, Usage
from ..core.support.errors import VGCureError
from ..core.support.progress import note
from .addresses import redacted
from .protocol import API_BUDGET
from .server_errors import CUT_OFF_WORDS, FILTER_WORDS, TIMED_OUT, TOO_LONG_WORDS, ServerError, unfinished

RETRIES = 5
TIMEOUT = 1800  # seconds, for one try
ALONE_SECONDS = 5  # for which a run's first request goes alone, in case nothing works
RATE_LIMIT_SECONDS = 150  # for which one request waits, as most limits are by the minute
LONGEST_PAUSE = 10  # seconds between tries, unless the server names its own
MOST_FAILURES = 50  # in a row
MOST_AT_THE_START = 5  # failed pictures, before any was answered
MOST_UNREACHED = 10  # connections in a row
HIGH_EFFORT_TOKENS = 32_000  # the most that Inspect and gateways make of a reasoning effort

GREEDY = {"temperature": 0, "repetition_penalty": 1.0}  # vLLM would take the checkpoint's own penalty
_AGAIN = "then run the command again; the replies so far are saved"


class Settings(NamedTuple):
    """A request's fields, and the names of those that are ours, and so may be left out."""

    fields: Mapping[str, Any]
    optional: Sequence[str]


def _thinking_tokens(given: Mapping[str, Any], is_about_thinking: bool = False) -> Iterator[int]:
    """The budgets for thinking in some settings, in the words of any vendor."""
    for name, value in given.items():
        is_meant = is_about_thinking or bool(re.search("reason|think|effort", name))
        if isinstance(value, Mapping):
            yield from _thinking_tokens(value, is_meant)
        elif is_meant and type(value) is int:
            yield value
        elif is_meant and value in ("high", "xhigh", "max"):
            yield HIGH_EFFORT_TOKENS


def request_settings(given: Mapping[str, Any], is_own_server: bool, answer_tokens: int = 0) -> Settings:
    """The user's settings, with ours for the rest. One of ours that is given as ``none`` is left out.

    A vendor is left its own temperature, since some reasoning models do worse at 0.

    >>> request_settings({"reasoning_effort": "high"}, is_own_server=False).fields
    {'max_tokens': 48384, 'reasoning_effort': 'high'}
    >>> request_settings({"max_tokens": 64, "temperature": "none"}, is_own_server=True)
    Settings(fields={'max_tokens': 64, 'repetition_penalty': 1.0}, optional=['repetition_penalty'])
    """
    limit = max(API_BUDGET, answer_tokens) + max([0, *_thinking_tokens(given)])
    ours = ({} if "max_completion_tokens" in given else {"max_tokens": limit}) | (GREEDY if is_own_server else {})
    unset = [name for name in ("max_tokens", *GREEDY) if str(given.get(name, "")).lower() in ("none", "null")]
    fields = {name: value for name, value in {**ours, **given}.items() if name not in unset}
    return Settings(fields, [name for name in ours if name not in given])


def as_sent(fields: Mapping[str, Any], usages: Iterable[Usage]) -> dict[str, Any]:
    """Those of a run's settings that every one of its requests had."""
    left_out = {name for usage in usages for name in (usage.left_out or "").split(",")}
    return {name: value for name, value in fields.items() if name not in left_out}


@dataclass
class Server:
    """What one command has learned of a server. Any number of threads may share it.

    Attributes:
        model: The model's name.
        address: The server's, as it may be shown.
        key_variable: Where its key is taken from.
        secrets: What must not be repeated from its words.
        max_retries: Of each request.
        has_worked: Whether an earlier command of this run had answers from it.
        answered: How many requests it has answered.
        refused: Those of our settings that it does not take.
        failed_pictures: The ``graph_id`` of each row that failed, with whether the server rejected it.
        last_failure: A sentence on the latest request that failed.
    """

    model: str
    address: str
    key_variable: str
    secrets: Sequence[str]
    max_retries: int = RETRIES
    has_worked: bool = False
    answered: int = 0
    limit_name: str = "max_tokens"
    refused: frozenset[str] = frozenset()
    failed_pictures: dict[str, bool] = field(default_factory=dict)
    last_failure: str = ""
    is_reachable: bool = False
    _failures: int = 0
    _unreached: int = 0
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def words(self, error: ServerError) -> str:
        return redacted(str(error), self.secrets)[:300]

    @property
    def is_untried(self) -> bool:
        return not (self.answered or self.has_worked)

    @property
    def is_rejecting_everything(self) -> bool:
        return self.is_untried and all(self.failed_pictures.values())

    def nothing_answered(self) -> VGCureError:
        if self.is_rejecting_everything:
            return VGCureError(
                f"{self.address} refused the first requests to {self.model} ({self.last_failure}); "
                "change the model or its settings, as it says."
            )
        return VGCureError(f"{self.address} answered no request ({self.last_failure}); see to that, {_AGAIN}.")

    def _stop_if_hopeless(self, error: ServerError) -> None:
        said = self.words(error)
        if error.is_out_of_credit:
            raise VGCureError(f"{self.address} says that there is no credit ({said}); add some, {_AGAIN}.")
        if error.status == 401 or (error.status == 403 and not self.answered):
            raise VGCureError(f"{self.address} refused the key ({said}); set {self.key_variable} to a good one.")
        if error.status == 404:
            raise VGCureError(f"{self.address} has no model {self.model} ({said}); check the name and the address.")
        if error.status == 429 and self.max_retries:
            raise VGCureError(f"The rate limit did not lift ({said}); send fewer at once or wait, {_AGAIN}.")
        self._unreached = self._unreached + 1 if error.status is None else 0
        if self._unreached >= (MOST_UNREACHED if self.is_reachable else 1):
            raise VGCureError(f"No server answers at {self.address}; start it or correct the address, {_AGAIN}.")

    def count_failure(self, error: ServerError, row: Row) -> None:
        """Raises ``VGCureError`` if other requests would fare no better. A rejected picture says nothing of them."""
        with self._lock:
            self._stop_if_hopeless(error)
            self.last_failure, picture = self.words(error), row["graph_id"]
            if error.is_bad_request and picture not in self.failed_pictures:
                note(f"The server rejected the picture {picture}, in the row {row['id']} ({self.last_failure}).")
            elif not error.is_bad_request and not self._failures:
                note(f"A request failed ({self.last_failure}). The same command will send it again.")
            self.failed_pictures[picture] = error.is_bad_request
            self._failures += not error.is_bad_request
            if self.is_untried and len(self.failed_pictures) >= MOST_AT_THE_START:
                raise self.nothing_answered()
            if self._failures >= MOST_FAILURES:
                raise VGCureError(
                    f"{self._failures} requests in a row failed ({self.last_failure}); mend that, {_AGAIN}."
                )

    def count_answer(self, refused: Mapping[str, str]) -> None:
        """``refused`` has the settings without which the request went through, and the server's words on each."""
        with self._lock:
            self.answered, self._failures, self._unreached = self.answered + 1, 0, 0
            for name in refused.keys() - self.refused:
                note(f"The server refused a request ({refused[name]}), so {name} is left to it.")
            self.refused = self.refused.union(refused)


class Attempts:
    """The tries of one request. ``reply`` is None until they are over, and then has the tokens of them all."""

    def __init__(self, server: Server, settings: Settings, row: Row) -> None:
        self._server, self._settings, self._row = server, settings, row
        self._refused: dict[str, str] = {}  # the run learns of these only if leaving them out helps
        self._is_too_long = False
        self._billed, self._retries, self._waited = Usage(), 0, 0.0
        self._prepare()
        # Until something has been answered, another picture tells more than another question about a rejected one.
        is_rejected = server.is_untried and server.failed_pictures.get(row["graph_id"])
        self.reply: Reply | None = Reply.failed() if is_rejected else None

    def _prepare(self) -> None:
        """Set ``fields``, which are those of the next try."""
        unwanted = {*self._server.refused, *self._refused, *(["max_tokens"] if self._is_too_long else [])}
        self._left_out = unwanted.intersection(self._settings.optional)
        self.fields = {name: value for name, value in self._settings.fields.items() if name not in self._left_out}
        if "max_tokens" in self.fields:
            self.fields[self._server.limit_name] = self.fields.pop("max_tokens")

    def _finish(self, reply: Reply) -> None:
        limit = self.fields.get("max_tokens") or self.fields.get("max_completion_tokens")
        left_out = ",".join(sorted({*self._left_out, *filter(None, [reply.usage.left_out])})) or None
        self.reply = Reply(
            reply.text, reply.usage._replace(budget=limit, left_out=left_out).with_tokens_of(self._billed)
        )

    def _blamed_setting(self, error: ServerError) -> str | None:
        """Which of our own settings an error may be about."""
        sent = [name for name in self._settings.optional if name not in self._left_out]
        if error.status == 429:  # OpenAI counts the limit against its tokens a minute, as if every reply used it up
            return "max_tokens" if "max_tokens" in sent and error.says(r"(?<!input )token|TPM") else None
        named = (name for name in sent if error.says(name.replace("max_", r"max_?\w*")))
        # The penalty is not in OpenAI's interface, and some servers refuse it without saying so.
        unnamed = (name for name in sent if name == "repetition_penalty" and not self._server.answered)
        return (next(named, None) or next(unnamed, None)) if error.is_bad_request else None

    def _has_changed_a_setting(self, error: ServerError) -> bool:
        if error.is_bad_request and error.says(TOO_LONG_WORDS):  # that is about this prompt, and not about the run
            can_change = "max_tokens" in self._settings.optional and "max_tokens" not in self._left_out
            self._is_too_long = True
            return can_change
        if error.is_bad_request and "max_tokens" in self.fields and error.says(r"use\W+max_completion_tokens"):
            self._server.limit_name = "max_completion_tokens"
            return True
        if not error.is_out_of_credit and (name := self._blamed_setting(error)):
            self._refused[name] = self._server.words(error)
            return True
        return False

    def _pause(self, error: ServerError) -> float | None:
        """How long to wait before another try; None if there is to be none."""
        server = self._server
        allowed = min(1, server.max_retries) if error.status == TIMED_OUT else server.max_retries
        is_waiting = error.status == 429 and allowed > 0 and self._waited < RATE_LIMIT_SECONDS
        is_wrong_address = error.status is None and not server.is_reachable
        if not error.may_pass or is_wrong_address or not (self._retries < allowed or is_waiting):
            return None
        pause = min(error.retry_after or min(0.5 * 2**self._retries, LONGEST_PAUSE), RATE_LIMIT_SECONDS)
        pause = pause if self._retries < allowed else max(pause, 1)
        self._retries, self._waited = self._retries + 1, self._waited + pause
        return pause

    def _after_error(self, error: ServerError) -> float:
        self._billed = self._billed.with_tokens_of(error.billed)
        if error.is_bad_request and error.says(f"{FILTER_WORDS}|{CUT_OFF_WORDS}"):
            return self.after(Reply("", Usage(finish_reason=REFUSED if error.says(FILTER_WORDS) else OUT_OF_TOKENS)))
        pause = 0 if self._has_changed_a_setting(error) else self._pause(error)
        if pause is None:
            self._finish(Reply.failed(TOO_LONG if error.says(TOO_LONG_WORDS) else ERROR))
            self._server.count_failure(error, self._row)
        self._prepare()
        return pause or 0

    def after(self, outcome: Reply | ServerError) -> float:
        """Take the outcome of a try, and give the seconds to wait. Raises ``VGCureError`` if the run should stop."""
        self._server.is_reachable |= isinstance(outcome, Reply) or outcome.status is not None
        if isinstance(outcome, ServerError):
            return self._after_error(outcome)
        if error := unfinished(outcome):
            return self._after_error(error)
        self._finish(outcome)
        if outcome.failure:
            self._server.count_failure(ServerError(200, f"its reply ended as {outcome.failure}"), self._row)
        else:
            self._server.count_answer(self._refused)
        return 0
