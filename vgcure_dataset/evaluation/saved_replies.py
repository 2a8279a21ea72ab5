"""How replies are saved as they come, and when a saved one may be used. Both harnesses follow this.

A saved reply belongs to its run's folder, and is used only for the model that gave it. That is known of a vendor's
model by its name, and of local weights by their hash. Of the user's own server, function or loaded model it is not, so
there a saved reply serves only to finish the very command that was interrupted.
"""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import filelock

from ..core.support.errors import VGCureError, counted
from ..core.support.seeds import digest

LOCK = ".vgcure.lock"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def command_id(requests: Iterable[str]) -> str:
    """Equal for two commands that make the same requests, of which each is given by some name."""
    return digest(sorted(requests))


def reuse_note(dates: Iterable[str]) -> str:
    """What to tell the user of the saved replies that a command uses, from the date of each."""
    days = sorted(date[:10] for date in dates)
    when = days[0] if days[0] == days[-1] else f"{days[0]} to {days[-1]}"
    return f"Reused: {counted(len(days), 'saved answer')}, from {when}."


@contextmanager
def in_use(folder: Path) -> Iterator[None]:
    """Keep other commands out of a folder of saved replies, as both would pay for the same requests."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(folder / LOCK, timeout=0).acquire()
    except filelock.Timeout as error:
        raise VGCureError(
            f"Another command is using {folder}; wait for it, or give this one another folder."
        ) from error
    with held:
        yield


def damaged(path: Path, cause: str) -> VGCureError:
    return VGCureError(f"The log {path} is damaged ({cause}); restore it, or remove it to have its rows asked again.")


def append_lines(path: Path, values: Iterable[object]) -> None:
    """Add lines of JSON to a file, so that they outlast a crash."""
    with path.open("a", encoding="utf-8") as file:
        file.write("".join(json.dumps(value) + "\n" for value in values))
        file.flush()
        os.fsync(file.fileno())


def read_lines(path: Path) -> Iterator[Any]:
    """The lines of ``append_lines``, less a last one that a kill cut short."""
    with path.open("rb") as file:
        for number, line in enumerate((line for line in file if line.endswith(b"\n")), 1):
            try:
                yield json.loads(line)
            except ValueError as error:
                raise damaged(path, f"line {number} is not JSON") from error
