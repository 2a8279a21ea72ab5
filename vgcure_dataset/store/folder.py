"""Changing a dataset folder so that no failure, at any point, can harm what was there.

New files are written to a staging folder, moved in under names that hold their hashes, and become the
dataset only when the card is replaced, in one rename. Files that the card does not name are then deleted.
"""

import errno
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import filelock

from ..errors import VGCureError, first_line
from .manifest import DATA_FILE, Manifest, read_header, read_manifest

LOCK = ".vgcure.lock"  # it also marks a folder as ours before the first card is written
STAGING = ".vgcure-staging"


def _is_empty(folder: Path) -> bool:
    return folder.is_dir() and all(path.name == ".DS_Store" for path in folder.iterdir())


def _current(folder: Path) -> Manifest:
    """What the folder holds now. Raises if the folder is someone else's."""
    card = folder / "README.md"
    if card.is_file():
        manifest = read_manifest(read_header(card), str(folder))
        if manifest is not None:
            return manifest
    elif not folder.exists() or (folder / LOCK).exists() or (folder / STAGING).exists() or _is_empty(folder):
        return {}
    raise VGCureError(f"{folder} is not empty and is not a VGCure dataset; give --out a new or empty folder.")


def _tidy(folder: Path) -> None:
    """Delete what builds have left that the card does not name, and nothing else."""
    named = {file.path for record in _current(folder).values() for file in record.files}
    for path in folder.glob("data/*/*.parquet"):
        relative = path.relative_to(folder).as_posix()
        if DATA_FILE.fullmatch(relative) and relative not in named:
            path.unlink()
    for directory in (*folder.glob("data/*"), folder / "data"):
        with suppress(OSError):  # only empty ones go
            directory.rmdir()
    shutil.rmtree(folder / STAGING, ignore_errors=True)


def _sync(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


@dataclass(frozen=True)
class Change:
    folder: Path
    staging: Path
    before: Manifest

    def commit(self, records: Manifest, card: Callable[[Manifest], str]) -> Manifest:
        """Make ``records``, whose files are in the staging folder, part of the dataset."""
        manifest = self.before | records
        draft = self.staging / "README.md"
        draft.write_text(card(manifest), encoding="utf-8", newline="\n")
        for record in records.values():
            for file in record.files:
                target = self.folder / file.path
                target.parent.mkdir(parents=True, exist_ok=True)
                _sync(self.staging / target.name)
                os.replace(self.staging / target.name, target)
        _sync(draft)
        os.replace(draft, self.folder / "README.md")
        return manifest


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
