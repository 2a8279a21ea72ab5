"""Replies saved as they come, so that a run that is killed can go on where it stopped."""

import json
import os
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import pooch

from vgcure_dataset.core.reply import Reply, Usage
from vgcure_dataset.core.support.seeds import digest


def folder_for(option: str | bool, identity: object) -> Path | None:
    """Where the replies of one model are kept, from the ``journal`` option and all that makes the model what it is."""
    if option in (False, "off", "none"):
        return None
    usual = pooch.os_cache("vgcure") / "journal"
    return (usual if option is True else Path(str(option)).expanduser()) / digest(identity, length=32)


class Journal:
    """One line for each lot of replies. Each process appends to its own file, and reads them all."""

    def __init__(self, folder: Path | None, is_real: Callable[[Reply], bool]) -> None:
        self._is_real = is_real
        self.replies: dict[str, Reply] = {}
        self._file = folder / f"{uuid.uuid4().hex}.jsonl" if folder else None
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            for path in sorted(folder.glob("*.jsonl")):
                for line in path.read_bytes().splitlines():
                    with suppress(ValueError, TypeError):  # a kill can cut the last line short
                        saved = {key: Reply(text, Usage(*usage)) for key, (text, usage) in json.loads(line).items()}
                        self.replies |= self._real(saved)

    def _real(self, replies: Mapping[str, Reply]) -> dict[str, Reply]:
        return {key: reply for key, reply in replies.items() if self._is_real(reply)}

    def add(self, replies: Mapping[str, Reply]) -> None:
        replies = self._real(replies)
        self.replies.update(replies)
        if self._file and replies:
            with self._file.open("a", encoding="utf-8") as file:
                file.write(json.dumps(replies) + "\n")
                file.flush()
                os.fsync(file.fileno())
