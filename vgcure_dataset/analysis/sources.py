"""Reading files of replies: lmms-eval samples logs, tables of ``id`` and ``response``, the authors' predictions."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from .. import registry
from ..core import Row
from ..errors import VGCureError, first_line
from ..tabular import CutOff, column_key, read_rows, read_text
from .endings import OUT_OF_TOKENS, Usage
from .logs import LOG_KEY, LOG_VERSION, Attempt, Stamp, logged_attempts, read_entry

MOST_BYTES = 2_000_000_000
_RESPONSE_COLUMNS = ("response", "reply", "prediction", "output", "completion")
_CUT_OFF_WORDS = {"true", "yes", "1", "1.0", OUT_OF_TOKENS, "max_tokens"}


class Reply(NamedTuple):
    id: str
    attempts: tuple[Attempt, ...]
    row: Row | None = None  # None if the dataset has to supply it
    stamp: Stamp | None = None  # if lmms-eval logged it
    answered: bool = True  # False for a row of the authors' files that has no prediction


@dataclass
class ReplyFile:
    path: Path
    kind: str = "table"  # or "log", or "predictions"
    replies: list[Reply] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @cached_property
    def results(self) -> Mapping[str, Any]:
        """The results file that lmms-eval wrote beside a samples log; empty if it is not there."""
        try:
            return json.loads(self.path.with_name(f"{self.path.name.split('_samples_')[0]}_results.json").read_bytes())
        except (OSError, ValueError):
            return {}

    @cached_property
    def budget(self) -> int | None:
        settings = self.results.get("configs", {}).get(self.path.stem.partition("_samples_")[2], {})
        return settings.get("generation_kwargs", {}).get("max_new_tokens")


def _json_values(text: str, file: ReplyFile) -> Iterator[tuple[int, Any]]:
    """The values of a JSON list or of JSON Lines. Only the last line may be broken."""
    if text.lstrip().startswith("["):
        try:
            yield from enumerate(json.loads(text), 1)
        except (ValueError, RecursionError) as error:
            raise VGCureError(f"{file.path} is not valid JSON ({first_line(error)}); correct it.") from error
        return
    # Not splitlines: a reply may hold separators such as U+2028.
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    for number, line in lines:
        try:
            yield number, json.loads(line)
        except (ValueError, RecursionError) as error:
            if number != lines[-1][0]:
                raise VGCureError(f"Line {number} of {file.path} is not JSON; correct or remove it.") from error
            file.notes.append(f"The last line ({number}) of {file.path.name} is cut off, and was left out.")


def _as_text(value: Any) -> str | None:
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _logged(value: dict[str, Any], file: ReplyFile) -> Reply:
    if value[LOG_KEY]["version"] > LOG_VERSION:
        raise VGCureError(f"{file.path} was written by a newer vgcure; upgrade this one.")
    stamp, row = read_entry(value[LOG_KEY])
    if stamp.config not in registry.tasks():
        raise VGCureError(f"{file.path} is a log of {stamp.config}, whose suite is not installed; install its package.")
    return Reply(row["id"], logged_attempts(value, row, file.budget), row, stamp)


def _predicted(value: dict[str, Any]) -> list[Reply] | None:
    """The replies in a record that some paper's own script wrote; None if it is not one."""
    for importer in (suite.importer for suite in registry.suites().values() if suite.importer):
        if (found := importer.predictions(value)) is not None:
            return [
                Reply(row["id"], (Attempt(_as_text(reply)),), row, answered=answered) for row, reply, answered in found
            ]
    return None


def _bare(fields: Mapping[str, Any]) -> Reply:
    """A user's own record, by ``column_key``. ``cut_off`` or ``finish_reason`` may say that it ran out of tokens."""
    response = next(fields[key] for key in _RESPONSE_COLUMNS if key in fields)
    said = (str(fields.get(key)).strip().lower() for key in ("cutoff", "finishreason"))
    is_cut_off = not _CUT_OFF_WORDS.isdisjoint(said)
    text = _as_text(response)
    attempt = Attempt(text or "", Usage(finish_reason=OUT_OF_TOKENS)) if is_cut_off else Attempt(text)
    return Reply(str(fields["id"]).strip(), (attempt,))


def _read_json(text: str, file: ReplyFile) -> None:
    for number, value in _json_values(text, file):
        try:
            if LOG_KEY in value:
                file.kind = "log"
                file.replies.append(_logged(value, file))
            elif (predicted := _predicted(value)) is not None:
                file.kind = "predictions"
                file.replies += predicted
            elif "filtered_resps" in value:
                return  # the log of someone else's task
            else:
                fields = {column_key(key): item for key, item in value.items()}
                file.replies.append(_bare(fields))
        except (ValueError, LookupError, TypeError, AttributeError, StopIteration) as error:
            raise VGCureError(
                f"Record {number} of {file.path} is not a reply; give each an id and a response, "
                "or give a log from lmms-eval --log_samples."
            ) from error


def _read_table(text: str, file: ReplyFile) -> None:
    rows = read_rows(text, file.path)
    for _, header in islice(rows, 20):
        keys = list(map(column_key, header))
        if "id" in keys and (responses := [keys.index(key) for key in _RESPONSE_COLUMNS if key in keys]):
            break
    else:
        raise VGCureError(f"{file.path} has no header with id and response; add one.")
    id_at, response_at = keys.index("id"), responses[0]
    short: int | None = None
    try:
        for number, cells in rows:
            if short or any(map(str.strip, cells[len(header) :])):
                cause = "too few cells" if short else "more cells than the header"
                raise VGCureError(f"Line {short or number} of {file.path} has {cause}; quote each response.")
            if len(cells) <= max(id_at, response_at):
                short = number
            elif list(map(column_key, cells)) != keys:
                file.replies.append(_bare(dict(zip(keys, cells, strict=False))))
    except CutOff as error:
        file.notes.append(f"The last row is cut off, and was left out. {error}")
    if short:
        file.notes.append(f"The last line ({short}) of {file.path.name} is cut off, and was left out.")


def read_file(path: Path) -> ReplyFile:
    file, text = ReplyFile(path), read_text(path, MOST_BYTES)
    if text[:1000].lstrip().startswith(("{", "[")):
        _read_json(text, file)
    else:
        _read_table(text, file)
    return file


def read_path(path: Path) -> list[ReplyFile]:
    """A file, or the logs (or else the authors' prediction files) in a folder, oldest first."""
    if path.is_dir():
        found = sorted(path.rglob("*_samples_*.jsonl")) or [
            file
            for file in sorted(chain(path.rglob("*.json"), path.rglob("*.jsonl")))
            if not file.name.endswith("_results.json")
        ]
    elif path.name.endswith("_results.json"):
        found = sorted(path.parent.glob(f"{path.name.removesuffix('results.json')}samples_*.jsonl")) or [path]
    else:
        found = [path]
    files = [file for file in map(read_file, found) if file.replies or file.notes]
    if not any(file.replies for file in files):
        raise VGCureError(
            f"{path} holds no replies to VGCure tasks; run lmms-eval with --log_samples --output_path DIR."
        )
    return files
