"""The number of components, and of isolated nodes."""

import json
import re
from collections.abc import Sequence

from ...core import Grade, Metric, Row, reasons
from ...core.metric import mean_error, mean_part
from ..reading.count_mentions import count_of
from ..reading.digits import in_digits
from ..reading.json_fields import Field, lone_number
from ..reading.prose import CUT, plain
from ..reading.reader import Parts, ReadByRules, Reader, record

COUNTED = ("components", "isolates")


class ComponentsReader(Reader[Parts]):
    form = r"[\[(]?\d+[,\s]+\d+[\])]?"

    def prepare(self, text: str) -> str:
        text = re.sub(r"\bnone\b", "0", re.sub(r"\ba single\b", "1", in_digits(plain(text))))
        return re.sub(r"(?<=\d) of (?:which|them|these|the components) (?:is|are)(?: an?)?(?= isolate)", "", text)

    def from_fields(self, fields: Sequence[Field]) -> Parts | None:
        """The numbers under keys that name the components and the isolates."""
        counts: dict[str, int | None] = dict.fromkeys(COUNTED)
        for field in fields:
            name = next((name for name in reversed(COUNTED) if name[:6] in field.key), None)
            number = lone_number(in_digits(field.value))
            if name and number is not None and not re.search(r"\b(?:non|size|sizes|largest)\b", field.key):
                counts[name] = number
        is_whole = None not in counts.values() or not any(CUT in field.value for field in fields)
        return (record(**counts) if is_whole else None) or super().from_fields(fields)

    def two_numbers(self, text: str) -> Parts | None:
        """Two bare numbers are the components and then the isolates.

        >>> read("components", "3, 1")
        {'components': 3, 'isolates': 1}
        """
        match = re.fullmatch(rf"[^\w{CUT}]*(\d{{1,9}})(?:[^\w.-]|and){{1,9}}(\d{{1,9}})[^\w{CUT}]*", text)
        return record(components=int(match[1]), isolates=int(match[2])) if match else None

    def stated_counts(self, text: str) -> Parts | None:
        """The number that the reply states for each.

        >>> read("components", "There are three components, one of which is an isolate.")
        {'components': 3, 'isolates': 1}
        """
        return record(components=count_of(text, "components"), isolates=count_of(text, "isolates"))

    opening_rules = (two_numbers,)
    statement_rules = (stated_counts,)


def _metrics(counted: str) -> tuple[Metric, ...]:
    return (
        mean_part(f"{counted}_acc", f"{counted.title()} Acc", f"{counted}_right"),
        mean_error(f"{counted}_mae", f"{counted.title()} MAE", f"{counted}_error", 1),
        mean_error(f"{counted}_mse", f"{counted.title()} MSE", f"{counted}_error", 2),
    )


class Components(ReadByRules[Parts]):
    """``components`` and ``isolates``. Half of the score is for each, and a missing number counts as 0."""

    name = "components"
    reader = ComponentsReader
    metrics = (*_metrics("components"), *_metrics("isolates"))

    def gold(self, row: Row) -> Parts:
        return json.loads(row["answer"])

    def grade(self, parsed: Parts | None, gold: Parts, row: Row) -> Grade:
        counts = parsed or dict.fromkeys(COUNTED)
        right = {f"{name}_right": float(counts[name] == gold[name]) for name in COUNTED}
        errors = {f"{name}_error": (counts[name] or 0) - gold[name] for name in COUNTED}
        return Grade(sum(right.values()) / len(right), right | errors | {"partial": float(None in counts.values())})

    def explain(self, parsed: Parts, gold: Parts, row: Row) -> str:
        return reasons.miscount(*((parsed[name] or 0) - gold[name] for name in COUNTED))
