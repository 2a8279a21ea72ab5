"""The number of components, and of isolated nodes."""

import json
import re
from collections.abc import Sequence

from ..core import Grade, Metric, Row, reasons
from ..core.metric import mean_error, mean_part
from .reading.fields import Field
from .reading.numbers import NOUNS, counted, settled
from .reading.numerals import in_digits
from .reading.prose import CUT, plain
from .reading.reader import ReadByRules, Reader, Rule
from .reading.records import Record, part, record

COUNTED = ("components", "isolates")


class ComponentsReader(Reader[Record]):
    def prepare(self, text: str) -> str:
        text = re.sub(r"\bnone\b", "0", re.sub(r"\ba single\b", "1", in_digits(plain(text))))
        return re.sub(r"(?<=\d) of (?:which|them|these|the components) (?:is|are)(?: an?)?(?= isolate)", "", text)

    def openings(self) -> Sequence[Rule[Record]]:
        return (self.two_numbers,)

    def statements(self) -> Sequence[Rule[Record]]:
        return (self.stated_counts,)

    def from_fields(self, fields: Sequence[Field]) -> Record | None:
        """A number may stand alone in a list, as the VNA authors' prompts ask."""
        counts: dict[str, int | None] = dict.fromkeys(COUNTED)
        for field in fields:
            name = next((name for name in reversed(COUNTED) if name[:6] in field.key), None)
            number = re.fullmatch(r"[\[\s\"]*(\d{1,9})[\]\s\"]*", in_digits(field.value))
            if name and number and not re.search(r"\b(?:non|size|sizes|largest)\b", field.key):
                counts[name] = int(number[1])
        is_whole = None not in counts.values() or not any(CUT in field.value for field in fields)
        return (record(**counts) if is_whole else None) or super().from_fields(fields)

    def two_numbers(self, text: str) -> Record | None:
        """Two bare numbers are the components and then the isolates."""
        match = re.fullmatch(rf"[^\w{CUT}]*(\d{{1,9}})(?:[^\w.-]|and){{1,9}}(\d{{1,9}})[^\w{CUT}]*", text)
        return record(components=int(match[1]), isolates=int(match[2])) if match else None

    def stated_counts(self, text: str) -> Record | None:
        return record(
            components=part(lambda: settled(counted(text, NOUNS["components"]))),
            isolates=part(lambda: settled(counted(text, NOUNS["isolates"]))),
        )


def _metrics(counted: str) -> tuple[Metric, ...]:
    return (
        mean_part(f"{counted}_acc", f"{counted.title()} Acc", f"{counted}_right"),
        mean_error(f"{counted}_mae", f"{counted.title()} MAE", f"{counted}_error", 1),
        mean_error(f"{counted}_mse", f"{counted.title()} MSE", f"{counted}_error", 2),
    )


class Components(ReadByRules[Record]):
    """``components`` and ``isolates``. Half of the score is for each, and a missing number counts as 0."""

    name = "components"
    metrics = (*_metrics("components"), *_metrics("isolates"))

    def gold(self, row: Row) -> Record:
        return json.loads(row["answer"])

    def reader(self, row: Row) -> ComponentsReader:
        return ComponentsReader()

    def grade(self, parsed: Record | None, gold: Record, row: Row) -> Grade:
        counts = parsed or dict.fromkeys(COUNTED)
        right = {f"{name}_right": float(counts[name] == gold[name]) for name in COUNTED}
        errors = {f"{name}_error": (counts[name] or 0) - gold[name] for name in COUNTED}
        return Grade(sum(right.values()) / len(right), right | errors | {"partial": float(None in counts.values())})

    def explain(self, parsed: Record, gold: Record, row: Row) -> str:
        return reasons.miscount(*((parsed[name] or 0) - gold[name] for name in COUNTED))
