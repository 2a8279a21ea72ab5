"""A model's reply to one request, and what its backend reported about it."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

# Finish reasons, in the words of OpenAI's interface where it has any.
FINISHED = "stop"
OUT_OF_TOKENS = "length"
MISFILED = "reasoning_only"  # the server gave the whole of a finished reply as reasoning
REFUSED = "content_filter"  # the model, or its vendor's filter, would not answer, and that is its answer

# Those for a reply that never arrived, whatever text came with it.
ERROR = "error"
EMPTY = "empty"
TOOL_CALL = "tool_calls"
TOO_LONG = "context_length"
FAILURES = (ERROR, EMPTY, TOOL_CALL, TOO_LONG)

FAILED_TEXT = "[LMMS_EVAL_REQUEST_FAILED"  # what lmms-eval logs in place of a reply
_FAILED_TEXTS = (FAILED_TEXT, "[LMMS_EVAL_BUDGET_EXCEEDED")


class Usage(NamedTuple):
    """What is known of one request. The first names are those of lmms-eval's ``token_counts``."""

    input_tokens: int | None = None
    output_tokens: int | None = None  # reasoning included
    reasoning_tokens: int | None = None
    finish_reason: str | None = None
    budget: int | None = None  # the most output tokens that the request allowed
    left_out: str | None = None  # the settings that the server refused, joined by commas
    crops: int | None = None  # of the picture, that the model asked for and was given

    @classmethod
    def of(cls, counts: Mapping[str, Any] | None) -> Self:
        return cls(*map((counts or {}).get, cls._fields))

    @property
    def cut_off(self) -> bool:
        return self.finish_reason == OUT_OF_TOKENS

    def with_tokens_of(self, other: "Usage") -> Self:
        """This usage, with the tokens that were also billed for another try."""
        pairs = {name: (getattr(self, name), getattr(other, name)) for name in self._fields if name.endswith("_tokens")}
        return self._replace(**{name: (ours or 0) + theirs for name, (ours, theirs) in pairs.items() if theirs})

    def known(self) -> dict[str, object]:
        return {name: value for name, value in self._asdict().items() if value is not None}


class Reply(NamedTuple):
    """One reply to one row. A row that was asked several times has several."""

    text: str | None  # None if the request failed
    usage: Usage = Usage()

    @classmethod
    def failed(cls, cause: str = ERROR) -> Self:
        return cls(None, Usage(finish_reason=cause))

    @property
    def failure(self) -> str | None:
        """Why the reply never arrived; None if it did."""
        if self.usage.finish_reason in (*FAILURES, REFUSED):
            return None if self.usage.finish_reason == REFUSED else self.usage.finish_reason
        return ERROR if (text := self.text) is None or text.lstrip().startswith(_FAILED_TEXTS) else None
