"""The result of reading one reply."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

Names = Sequence[str]
Answer = bool | int | str | Names | Sequence[Names] | Mapping[str, object]


@dataclass(frozen=True)
class Score:
    """How one reply did.

    Attributes:
        value: From 0 to 1.
        parsed: What the reply was read as: a verdict, a count, names, paths or triples, or a record of several
            things. None if it gave no answer.
        failed: Whether the request failed, so that there was no reply to read.
        gold: The row's answer, in the same form as ``parsed``.
        parts: Measures besides ``value``, for the answer type's metrics.
        cut_off: Whether the reply ran out of tokens. It still scores if it had already given a whole answer.
        rule: The name of the rule that read the answer, such as ``declaration``; None if there was none.
        refused: Whether the model, or a filter before it, would not answer.
        from_prose: Whether only the rules for English could read the answer.
    """

    value: float
    parsed: Answer | None
    failed: bool = False
    gold: Answer | None = None
    parts: Mapping[str, float] = field(default_factory=dict)
    cut_off: bool = False
    rule: str | None = None
    refused: bool = False
    from_prose: bool = False

    @property
    def is_strict(self) -> bool:
        """Whether the answer stood bare in the asked form: alone, or in a label, a tag, a box or a JSON field."""
        return self.parsed is not None and not self.from_prose

    @property
    def status(self) -> str:
        """``failed``, ``refused``, ``cut_off``, ``unreadable`` or ``answered``."""
        if self.failed or self.refused or self.cut_off:
            return "failed" if self.failed else "refused" if self.refused else "cut_off"
        # A count that is missing from a reply with two parts is imputed as 0, so it is reported too.
        return "unreadable" if self.parsed is None or self.parts.get("partial") else "answered"
