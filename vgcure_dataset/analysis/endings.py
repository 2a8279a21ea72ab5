"""How a reply ended, from what its backend reported."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from ..core import Row
from ..scoring import score

OUT_OF_TOKENS = "length"  # the finish reason of a reply that was cut off, as OpenAI's interface has it
FINISHED = "stop"


class Usage(NamedTuple):
    """What is known of one request. The names are those of lmms-eval's ``token_counts``."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None
    finish_reason: str | None = None

    @classmethod
    def of(cls, counts: Mapping[str, Any] | None) -> Self:
        return cls(*map((counts or {}).get, cls._fields))

    @property
    def cut_off(self) -> bool:
        return self.finish_reason == OUT_OF_TOKENS

    def known(self) -> dict[str, object]:
        return {name: value for name, value in self._asdict().items() if value is not None}


def with_ending(usage: Usage, reply: str | None, budget: int | None, row: Row) -> Usage:
    """The usage with a finish reason, which lmms-eval's own backends do not keep.

    A reply was cut off if it took the whole budget, or is null, as when hidden reasoning took it all.
    """
    if usage.finish_reason or (reply is not None and usage.output_tokens is None):
        return usage
    if reply is None:
        return usage._replace(finish_reason=OUT_OF_TOKENS)
    took_the_budget = usage.output_tokens == budget
    # Local backends, which count no input, give each reply of a batch the length of the longest.
    may_be_padding = took_the_budget and usage.input_tokens is None and len(reply) < (budget or 0)
    is_cut_off = took_the_budget and not (may_be_padding and score(row, reply).parsed is not None)
    return usage._replace(finish_reason=OUT_OF_TOKENS if is_cut_off else FINISHED)
