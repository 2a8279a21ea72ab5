"""The logs that ``vgcure eval`` leaves, one for each command: Inspect's for an API, and else lines of JSON."""

from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from ..core.reply import Reply, Usage
from ..core.support.errors import first_line
from ..core.support.version import __version__
from .inspect_tasks import require_inspect
from .protocol import LOG_KEY
from .saved_replies import append_lines, damaged, now, read_lines

RUN_KEY = "vgcure_run"
_OURS = "*.replies.jsonl"
_INSPECTS = ("*.eval", "????-??-??T??-??-??*_*.json")

Sample = tuple[Mapping[str, Any], Reply]  # a row's record, and a reply to it


class Log(NamedTuple):
    """What one command's log says of our rows."""

    harness: str
    version: str  # of the harness
    model: str
    options: Mapping[str, object]  # whatever can change a reply
    date: str
    row_counts: Mapping[str, int]  # how many rows of each config a whole run has
    run: Mapping[str, Any]  # what tells the logs that continue each other: see ``running``
    samples: list[Sample]


def is_log(path: Path) -> bool:
    return any(map(path.match, (_OURS, *_INSPECTS)))


def logs_at(folder: Path) -> list[Path]:
    """The logs in a folder and below it, oldest first."""
    return sorted(
        filter(is_log, folder.rglob("*")), key=lambda path: (path.parent, path.name[:19], path.stat().st_mtime)
    )


def start_log(folder: Path, model: str, options: Mapping[str, object], rows: Mapping[str, int], run: object) -> Path:
    header = Log("vgcure", __version__, model, options, now(), rows, {}, [])._asdict() | {"run": run}
    path = folder / _OURS.replace("*", f"{now()[:19].replace(':', '-')}_{uuid4().hex[:8]}")
    append_lines(path, [{RUN_KEY: {name: value for name, value in header.items() if name != "samples"}}])
    return path


def add_to_log(path: Path, samples: Iterable[Sample]) -> None:
    append_lines(path, ({LOG_KEY: row, "response": text, "usage": usage.known()} for row, (text, usage) in samples))


def read_log(path: Path, header_only: bool = False) -> Log:
    if not path.match(_OURS):
        require_inspect(f"Reading {path}")
        from .inspect_tasks.logs import read_inspect_log

        return read_inspect_log(path, header_only)
    try:
        header, *lines = islice(read_lines(path), 1 if header_only else None)
        samples = [(line[LOG_KEY], Reply(line["response"], Usage.of(line["usage"]))) for line in lines]
        return Log(**header[RUN_KEY], samples=samples)
    except (ValueError, LookupError, TypeError) as error:
        raise damaged(path, first_line(error)) from error
