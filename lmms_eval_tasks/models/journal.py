"""Replies saved as they come, so that a run that is killed can go on where it stopped."""

import json
import os
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from vgcure_dataset.analysis.endings import Usage
from vgcure_dataset.analysis.logs import Attempt
from vgcure_dataset.seeds import digest


def folder_for(option: str | bool, identity: Callable[[], object]) -> Path | None:
    """Where the replies of one model are kept, from the ``journal`` option and all that makes the model what it is."""
    if option in (False, "off", "none"):
        return None
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "vgcure" / "journal"
    return (usual if option is True else Path(str(option)).expanduser()) / digest(identity(), length=32)


class Journal:
    """One line for each lot of replies. Each process appends to its own file, and reads them all."""

    def __init__(self, folder: Path | None) -> None:
        self.replies: dict[str, Attempt] = {}
        self._file = folder / f"{uuid.uuid4().hex}.jsonl" if folder else None
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            for path in sorted(folder.glob("*.jsonl")):
                for line in path.read_bytes().splitlines():
                    with suppress(ValueError, TypeError):  # a kill can cut the last line short
                        saved = json.loads(line)
                        self.replies |= {key: Attempt(text, Usage(*usage)) for key, (text, usage) in saved.items()}

    def add(self, replies: Mapping[str, Attempt]) -> None:
        self.replies.update(replies)
        if self._file and replies:
            with self._file.open("a", encoding="utf-8") as file:
                file.write(json.dumps(replies) + "\n")
                file.flush()
                os.fsync(file.fileno())
