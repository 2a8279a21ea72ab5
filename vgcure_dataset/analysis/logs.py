"""What our tasks add to each line of an lmms-eval samples log, so that it can be rescored alone."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple, cast

from ..core import Row, Score
from .endings import Usage, with_ending

LOG_KEY = "vgcure"
LOG_VERSION = 2
COLUMNS = (
    "id",
    "question",
    "answer",
    "answer_type",
    "variant",
    "graph_id",
    "structure",
    "directed",
    "num_nodes",
    "num_edges",
    "avg_degree",
    "graph",
    "contradicted",
)
_ROW_OF = itemgetter(*COLUMNS)


class Stamp(NamedTuple):
    """Which build, config and condition a logged row came from. The defaults are for format 1 logs."""

    fingerprint: str
    basis: str
    look: str
    input: str
    config: str
    dataset: str
    task_version: int = 1
    prompt: str = "direct"
    revision: int = 0  # the part of the version that is the task's own
    prompts_by: str = ""  # if its rows were imported


_UNKNOWN = Usage()


class Attempt(NamedTuple):
    """One reply to a row. A row has several under --repeats."""

    text: str | None  # None if the request failed
    usage: Usage = _UNKNOWN


def log_entry(stamp: Stamp, row: Row, scores: Sequence[Score], usages: Sequence[Usage]) -> dict[str, object]:
    entry = {"version": LOG_VERSION, **stamp._asdict()} | {
        name: value for name, value in row.items() if name in COLUMNS
    }
    entry |= {"parsed": scores[0].parsed, "rule": scores[0].rule, "status": scores[0].status}
    if len(usages) > 1:  # lmms-eval logs those of the first reply only
        entry["token_counts"] = [usage.known() for usage in usages]
    return entry


@lru_cache(maxsize=256)
def _stamp(*values: Any) -> Stamp:
    return Stamp(*(value for value in values if value is not None))


def read_entry(entry: Mapping[str, Any]) -> tuple[Stamp, Row]:
    return _stamp(*map(entry.get, Stamp._fields)), cast(Row, dict(zip(COLUMNS, _ROW_OF(entry), strict=True)))


def _was_null(text: str, usage: Usage, entry: Mapping[str, Any]) -> bool:
    """Whether "None" stands for a null reply, which lmms-eval logs as that text, and is not the model's word."""
    if text != "None" or usage.finish_reason or entry["parsed"] == []:
        return False
    return entry["version"] == 1 if not usage.output_tokens else usage.output_tokens > len("None")


def _flat(value: Any) -> list[Any]:
    if not isinstance(value, list):
        return [value]
    return [item for part in value for item in _flat(part)] if list in map(type, value) else value


@lru_cache(maxsize=16_384)
def one_attempt(text: str | None, usage: Usage = _UNKNOWN) -> tuple[Attempt]:
    """Most of a large run is a few short replies, of which one copy will do."""
    return (Attempt(text, usage),)


def logged_attempts(line: Mapping[str, Any], row: Row, budget: int | None) -> tuple[Attempt, ...]:
    """The replies in one line of a log."""
    entry, texts = line[LOG_KEY], _flat(line["filtered_resps"])
    if entry["version"] == 1 and len(_flat(line.get("resps"))) > 1:  # --repeats kept the others apart
        texts = _flat(line["resps"])
    counts = _flat(entry.get("token_counts") or line.get("token_counts"))
    attempts: tuple[Attempt, ...] = ()
    for turn, text in enumerate(texts):
        usage = Usage.of(counts[turn]) if turn < len(counts) and counts[turn] else _UNKNOWN
        reply = None if text is None or _was_null(text, usage, entry) else text
        attempts += one_attempt(reply or "", with_ending(usage, reply, budget, row))
    return attempts
