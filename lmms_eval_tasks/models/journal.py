"""A backend's replies, saved as they come under ``saved_replies``' rules, so that a run that is killed can go on."""

import uuid
from collections.abc import Mapping
from pathlib import Path

from vgcure_dataset.core.reply import Reply, Usage
from vgcure_dataset.evaluation.saved_replies import append_lines, damaged, now, read_lines

SUFFIX = ".journal"  # not .jsonl, or it would be taken for a run


class Journal:
    """One line for each lot of replies. Each process appends to its own file, and reads them all.

    Attributes:
        replies: Each request's latest reply. A failed one is kept for the tokens that it was billed.
        dates: When each was saved, if that was by an earlier command.
    """

    def __init__(self, folder: Path | None) -> None:
        self.replies: dict[str, Reply] = {}
        self.dates: dict[str, str] = {}
        self._file = folder / f"{uuid.uuid4().hex}{SUFFIX}" if folder else None
        for path in sorted(folder.glob(f"*{SUFFIX}"), key=lambda path: path.stat().st_mtime) if folder else ():
            try:
                for date, saved in read_lines(path):
                    self.replies |= {key: Reply(text, Usage(*usage)) for key, (text, usage) in saved.items()}
                    self.dates |= dict.fromkeys(saved, date)
            except (ValueError, TypeError, AttributeError) as error:
                raise damaged(path, "a line is no saved reply") from error

    def has_answer(self, key: str) -> bool:
        return key in self.replies and not self.replies[key].failure

    def add(self, replies: Mapping[str, Reply]) -> dict[str, Reply]:
        """Save new replies. They are given back with the tokens of their earlier failures."""
        billed = {key: self.replies[key].usage if key in self.replies else Usage() for key in replies}
        whole = {key: Reply(text, usage.with_tokens_of(billed[key])) for key, (text, usage) in replies.items()}
        if self._file:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            append_lines(self._file, [(now(), whole)])
        return whole
