"""Scores as pandas tables, and those as files."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from ...core.support.errors import VGCureError
from ...core.support.files import written_whole
from ...core.support.tabular import as_inert_cell
from ...evaluation.protocol import LOGGED_COLUMNS
from ..results.causes import cause_of_each
from ..results.failures import explained
from ..results.scored_run import ScoredRun
from .as_json import records

_OF_ROW = [name for name in LOGGED_COLUMNS if name != "id"]
_OF_TASK = ("task", "format", "category")
_OF_REPLY = ("reply", "parsed", "score", "status", "reason", "rule", "finish_reason", "cause")


def _scored_rows(run: ScoredRun) -> Iterator[tuple[object, ...]]:
    causes = cause_of_each(run)
    for task, item, reason in explained(run):
        row, reply, score = item
        asked = (run.name, row["id"], task.config, task.code, task.format, task.category, *map(row.get, _OF_ROW))
        yield (
            *asked,
            reply.text,
            score.parsed,
            score.value,
            score.status,
            reason,
            score.rule,
            reply.usage.finish_reason,
            causes.get(id(item)),
            run.condition.details,
        )


def rows(runs: Sequence[ScoredRun]) -> pd.DataFrame:
    # As objects, or pandas would turn a count that was read into a float, and refuse half of a surrogate pair.
    columns = ["run", "id", "config", *_OF_TASK, *_OF_ROW, *_OF_REPLY, "condition"]
    frame = pd.DataFrame([row for run in runs for row in _scored_rows(run)], columns=columns, dtype=object)
    measured = ["directed", "num_nodes", "num_edges", "avg_degree", "contradicted", "score"]
    frame[measured] = frame[measured].infer_objects()
    return frame


def summary(runs: Sequence[ScoredRun], by: Sequence[str]) -> pd.DataFrame:
    columns = [
        "run",
        *by,
        "task",
        "metric",
        "value",
        "low",
        "high",
        "n",
        *(["subset"] if any(run.subsets for run in runs) else []),
    ]
    return pd.DataFrame(records(runs, by), columns=columns).astype({"low": float, "high": float})


def check_rows_file(out: Path) -> None:
    if out.suffix.lower() not in (".csv", ".parquet"):
        raise VGCureError(f"--rows is {out}; give a name that ends in .csv or .parquet.")


def save_rows(frame: pd.DataFrame, out: Path) -> None:
    """``parsed`` is saved as JSON, since its type differs from task to task."""
    check_rows_file(out)
    is_csv = out.suffix.lower() == ".csv"

    def as_text(value: object) -> object:
        if not isinstance(value, str):
            return value
        whole = value.encode(errors="replace").decode()
        return as_inert_cell(whole) if is_csv else whole

    def as_json(value: object) -> object:
        return None if value is None else as_text(json.dumps(value, ensure_ascii=False))

    texts = {name: frame[name].map(as_text) for name in ("run", "question", "answer", "structure", "reply")}
    frame = frame.assign(**texts, parsed=frame["parsed"].map(as_json))
    with written_whole(out) as draft:
        if is_csv:
            frame.to_csv(draft, index=False, compression=None)
        else:
            frame.to_parquet(draft, index=False)
