"""Changing a dataset folder so that no failure, at any point, can harm what was there.

New files are written to a staging folder, moved in under names that hold their hashes, and become the dataset only
when the card is replaced, in one rename. Before any is moved, the build notes what it adds and what it replaces. Only
that note makes a file a leftover: one that a card merely fails to name may be all that is left of a dataset.
"""

import errno
import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import filelock

from ...core.support.errors import VGCureError, first_line
from .manifest import CARD, OUR_FILE, Manifest, data_paths, lost_card, pictures_on, read_header, read_manifest

LOCK = ".vgcure.lock"  # it also marks a folder as ours before the first card is written
STAGING = ".vgcure-staging"
NOTE = "changes.json"


def _is_empty(folder: Path) -> bool:
    return folder.is_dir() and all(path.name == ".DS_Store" for path in folder.iterdir())


def _paths(manifest: Manifest) -> set[str]:
    return {file.path for record in manifest.values() for file in record.files}


def _leftovers(folder: Path) -> set[str]:
    """What the last build added, if it stopped before its card was in place; and otherwise what it replaced."""
    try:
        note = json.loads((folder / STAGING / NOTE).read_bytes())
    except (FileNotFoundError, ValueError):  # it stopped before it moved anything
        return set()
    return set(filter(OUR_FILE.fullmatch, note["added" if (folder / STAGING / CARD).exists() else "replaced"]))


def _current(folder: Path) -> Manifest:
    """What the folder holds now. Raises if that cannot be told, or if the folder is someone else's."""
    if (manifest := read_manifest(read_header(folder / CARD), str(folder))) is not None:
        return manifest
    if data_paths(folder) - _leftovers(folder):
        raise lost_card(str(folder))
    is_started = ((folder / LOCK).exists() or (folder / STAGING).exists()) and not (folder / CARD).exists()
    if not folder.exists() or is_started or _is_empty(folder):
        return {}
    raise VGCureError(f"{folder} is not empty and is not a VGCure dataset; give --out a new or empty folder.")


def _tidy(folder: Path) -> None:
    for path in _leftovers(folder) - _paths(_current(folder)) - pictures_on(folder / CARD):
        (folder / path).unlink(missing_ok=True)
        with suppress(OSError):  # only empty folders go
            (folder / path).parent.rmdir()
            (folder / "data").rmdir()
    shutil.rmtree(folder / STAGING, ignore_errors=True)


def _is_readable(card: Path) -> bool:
    with suppress(VGCureError):
        return read_manifest(read_header(card), str(card)) is not None
    return False


def _sync(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


@dataclass(frozen=True)
class Change:
    """A build in progress: the dataset folder, where its new files wait, and what the folder held before."""

    folder: Path
    staging: Path
    before: Manifest

    def commit(self, records: Manifest, card: Callable[[Manifest, "Change"], str]) -> None:
        """Make ``records``, whose files are in the staging folder, part of the dataset. So is the card's picture."""
        manifest = self.before | records
        draft = self.staging / CARD
        draft.write_text(card(manifest, self), encoding="utf-8", newline="\n")
        if not _is_readable(draft):
            raise VGCureError(
                f"This build's card could not be read back, so {self.folder} is unchanged; report this to the author "
                f"of {' or '.join(records)}."
            )
        _sync(draft)
        # A shipped subset's files stay when its suite becomes whole, as another process may still be reading them.
        whole = {name: record for name, record in self.before.items() if not record.full_counts}
        staged = _paths(records) | pictures_on(draft)
        added = staged - data_paths(self.folder)
        replaced = (_paths(whole) | pictures_on(self.folder / CARD)) - _paths(manifest) - staged
        (self.staging / NOTE).write_text(json.dumps({"added": sorted(added), "replaced": sorted(replaced)}))
        for path in sorted(staged):
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            _sync(self.staging / path)
            os.replace(self.staging / path, self.folder / path)
        os.replace(draft, self.folder / CARD)


@contextmanager
def changing(folder: str | Path, bytes_needed: int) -> Iterator[Change]:
    """Hold the folder's lock while a build is staged, and clean up however the build ends."""
    folder = Path(folder).expanduser().resolve()
    try:
        _current(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(folder / LOCK, timeout=0):
            _tidy(folder)
            free = shutil.disk_usage(folder).free
            if free < bytes_needed:
                raise VGCureError(
                    f"This needs about {bytes_needed / 1e6:,.0f} MB and the disk of {folder} has "
                    f"{free / 1e6:,.0f} MB free; make room, use another --out, or lower --graphs."
                )
            try:
                (folder / STAGING).mkdir(exist_ok=True)
                yield Change(folder, folder / STAGING, _current(folder))
            finally:
                _tidy(folder)
    except filelock.Timeout as error:
        raise VGCureError(f"Another build is writing to {folder}; wait for it, or use another --out.") from error
    except OSError as error:
        remedy = "make room" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "fix that"
        raise VGCureError(
            f"Cannot write to {folder} ({first_line(error)}); any earlier dataset is unchanged, "
            f"so {remedy} or use another --out, and build again."
        ) from error
