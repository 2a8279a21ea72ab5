"""Reading files of replies: lmms-eval samples logs, tables of ``id`` and ``response``, the authors' predictions."""

import json
import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from .. import registry
from ..core import Row
from ..core.release import Importer
from ..errors import VGCureError, first_line
from ..progress import progress
from ..tabular import HEADER_ROWS, CutOff, column_key, decoded, read_bytes, read_rows
from .endings import OUT_OF_TOKENS, Usage
from .logs import LOG_KEY, LOG_VERSION, Attempt, Stamp, logged_attempts, one_attempt, read_entry
from .pool import RowPool

MOST_BYTES = 2_000_000_000
MANY_MEGABYTES = 50  # for which progress is shown
_RESPONSE_COLUMNS = ("response", "reply", "prediction", "output", "completion")
_ENDING_COLUMNS = {"cutoff", "finishreason"}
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

    @property
    def is_of_mini(self) -> bool:
        return any(
            suite.mini and f"_samples_{suite.mini_group}_" in self.path.name for suite in registry.suites().values()
        )

    @cached_property
    def budget(self) -> int | None:
        settings = self.results.get("configs", {}).get(self.path.stem.partition("_samples_")[2], {})
        return settings.get("generation_kwargs", {}).get("max_new_tokens")


def _from_json(line: str) -> Any:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:  # Python writes NaN and halves of surrogate pairs, which are not JSON
        return json.loads(line)


def _json_values(text: str, file: ReplyFile) -> Iterator[tuple[int, Any]]:
    """The values of a JSON list or of JSON Lines. Only the last line may be broken."""
    if text[:1000].lstrip().startswith("["):
        try:
            yield from enumerate(json.loads(text), 1)
        except (ValueError, RecursionError) as error:
            raise VGCureError(f"{file.path} is not valid JSON ({first_line(error)}); correct it.") from error
        return
    # Not splitlines: a reply may hold separators such as U+2028.
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line and not line.isspace()]
    for number, line in lines:
        try:
            yield number, _from_json(line)
        except (ValueError, RecursionError) as error:
            if number != lines[-1][0]:
                raise VGCureError(f"Line {number} of {file.path} is not JSON; correct or remove it.") from error
            file.notes.append(f"The last line ({number}) of {file.path.name} is cut off, and was left out.")


def _as_text(value: Any) -> str | None:
    if isinstance(value, float) and math.isnan(value):  # as pandas has a reply that is missing
        return None
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _logged(value: dict[str, Any], file: ReplyFile, pool: RowPool) -> Reply:
    if value[LOG_KEY]["version"] > LOG_VERSION:
        raise VGCureError(f"{file.path} was written by a newer vgcure; upgrade this one.")
    stamp, row = read_entry(value[LOG_KEY])
    if stamp.config not in registry.tasks():
        raise VGCureError(f"{file.path} is a log of {stamp.config}, whose suite is not installed; install its package.")
    row = pool.shared(row)
    return Reply(row["id"], logged_attempts(value, row, file.budget), row, stamp)


@cache
def _importers() -> list[Importer]:
    return [suite.importer for suite in registry.suites().values() if suite.importer]


def _predicted(value: dict[str, Any]) -> list[Reply] | None:
    """The replies in a record that some paper's own script wrote; None if it is not one."""
    for importer in _importers():
        if (found := importer.predictions(value)) is not None:
            return [
                Reply(row["id"], (Attempt(_as_text(reply)),), row, answered=answered) for row, reply, answered in found
            ]
    return None


def _bare(fields: Mapping[str, Any]) -> Reply:
    """A user's own record, by ``column_key``. ``cut_off`` or ``finish_reason`` may say that it ran out of tokens."""
    response = fields[next(filter(fields.__contains__, _RESPONSE_COLUMNS))]
    endings = fields.keys() & _ENDING_COLUMNS
    is_cut_off = endings and any(str(fields[key]).strip().lower() in _CUT_OFF_WORDS for key in endings)
    text = _as_text(response)
    attempts = one_attempt(text or "", Usage(finish_reason=OUT_OF_TOKENS)) if is_cut_off else one_attempt(text)
    return Reply(sys.intern(str(fields["id"]).strip()), attempts)


def _read_json(text: str, file: ReplyFile, pool: RowPool) -> None:
    for number, value in _json_values(text, file):
        try:
            if LOG_KEY in value:
                file.kind = "log"
                file.replies.append(_logged(value, file, pool))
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


def _is_header(cells: Sequence[str]) -> bool:
    keys = set(map(column_key, cells))
    return "id" in keys and not keys.isdisjoint(_RESPONSE_COLUMNS)


def _read_table(text: str, file: ReplyFile) -> None:
    rows = read_rows(text, file.path, _is_header)
    header = next((cells for _, cells in islice(rows, HEADER_ROWS) if _is_header(cells)), None)
    if not header:
        raise VGCureError(f"{file.path} has no header with id and response; add one.")
    keys = list(map(column_key, header))
    id_at, response_at = keys.index("id"), next(keys.index(key) for key in _RESPONSE_COLUMNS if key in keys)
    short: int | None = None
    try:
        for number, cells in rows:
            if short or any(map(str.strip, cells[len(header) :])):
                cause = "too few cells" if short else "more cells than the header"
                raise VGCureError(f"Line {short or number} of {file.path} has {cause}; quote each response.")
            if len(cells) <= max(id_at, response_at):
                short = number
            elif cells[id_at].strip().lower() != header[id_at].strip().lower():  # joined files repeat their header
                file.replies.append(_bare(dict(zip(keys, cells, strict=False))))
    except CutOff as error:
        file.notes.append(f"The last row is cut off, and was left out. {error}")
    if short:
        file.notes.append(f"The last line ({short}) of {file.path.name} is cut off, and was left out.")


def read_file(path: Path, pool: RowPool) -> ReplyFile:
    data = read_bytes(path, MOST_BYTES)
    if b"{" in data[:4]:  # a killed run may leave half of a character, and whole JSON never ends in one
        data = data.rstrip(bytes(range(128, 256)))
    file, text = ReplyFile(path), decoded(data, path).text
    if text[:1000].lstrip().startswith(("{", "[")):
        _read_json(text, file, pool)
    else:
        _read_table(text, file)
    return file


def in_memory(name: str, replies: Mapping[str, object]) -> ReplyFile:
    """Each reply is a text, None, or the fields that a line of a file would have."""
    file = ReplyFile(Path())
    for row_id, reply in replies.items():
        fields = {column_key(key): item for key, item in reply.items()} if isinstance(reply, dict) else {}
        is_record = not fields.keys().isdisjoint(_RESPONSE_COLUMNS)
        file.replies.append(_bare((fields if is_record else {"response": reply}) | {"id": row_id}))
    if not file.replies:
        raise VGCureError(f"The run {name} has no replies; give each row's id with its reply.")
    return file


def _files_in(path: Path) -> list[Path]:
    """A file, or the logs (or else the authors' prediction files) in a folder, oldest first."""
    if path.is_dir():
        others = chain(path.rglob("*.json"), path.rglob("*.jsonl"))
        return sorted(path.rglob("*_samples_*.jsonl")) or sorted(
            f for f in others if not f.name.endswith("_results.json")
        )
    if path.name.endswith("_results.json"):
        return sorted(path.parent.glob(f"{path.name.removesuffix('results.json')}samples_*.jsonl")) or [path]
    return [path]


def read_paths(paths: Sequence[Path], pool: RowPool) -> Iterator[list[ReplyFile]]:
    """The files of replies at each path."""
    found = list(map(_files_in, paths))
    megabytes = {file: file.stat().st_size // 10**6 if file.exists() else 0 for file in chain(*found)}
    total = sum(map(megabytes.__getitem__, chain(*found)))
    with progress("Reading megabytes", total, total > MANY_MEGABYTES) as advance:
        for path, names in zip(paths, found, strict=True):
            files = []
            for name in names:
                files.append(read_file(name, pool))
                advance(megabytes[name])
            if not any(file.replies for file in files):
                raise VGCureError(
                    f"{path} holds no replies to VGCure tasks; run lmms-eval with --log_samples --output_path DIR."
                )
            yield [file for file in files if file.replies or file.notes]
