"""Real source files: pinned, hash-checked, and either downloaded once or read from a folder."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ..core.support.errors import VGCureError

WAYS_OUT = "use --sources DIR with a good copy, or for VGCure --structures synthetic, which needs no download"


@dataclass(frozen=True)
class SourceFile:
    source: str
    file: str
    url: str
    sha256: str
    bytes: int
    licence: str
    citation: str


def _listing(name: str) -> Any:
    return json.loads(Path(__file__).with_name(f"{name}.json").read_text(encoding="utf-8"))


def _collection(source: str) -> Iterator[SourceFile]:
    """A source of many files has a listing of its own, which gives their address and terms once."""
    listing = _listing(source)
    for entry in listing["files"]:
        places = {"file": f"{source}/{entry['file']}", "url": listing["base_url"] + entry["file"]}
        yield SourceFile(source, **entry | places, licence=listing["licence"], citation=listing["citation"])


@cache
def registry() -> tuple[SourceFile, ...]:
    return (*(SourceFile(**entry) for entry in _listing("sources")), *_collection("hdbpmn"))


def fetch(names: Iterable[str], folder: str | Path | None = None) -> Path:
    """Return a folder that holds every file of the named sources, each with its pinned hash.

    That is ``folder``, else ``VGCURE_SOURCES``, else the download cache.
    """
    wanted = set(names)
    files = [entry for entry in registry() if entry.source in wanted]
    folder = folder or os.environ.get("VGCURE_SOURCES")
    if not files:
        return Path()
    if not folder:
        return _download(files)
    for entry in files:
        path = Path(folder, entry.file)
        if not path.is_file():
            raise VGCureError(f"The source {path} is missing; get it from {entry.url}, or {WAYS_OUT}.")
        if hashlib.sha256(path.read_bytes()).hexdigest() != entry.sha256:
            raise VGCureError(
                f"The source {path} does not match its pinned SHA-256 hash; "
                f"get it again from {entry.url}, or {WAYS_OUT}."
            )
    return Path(folder).resolve()


def _download(files: list[SourceFile]) -> Path:
    import pooch  # slow to import, and workers never download

    folder = Path(pooch.os_cache("vgcure")) / "sources"
    for entry in files:
        path = folder / entry.file
        try:
            pooch.retrieve(entry.url, f"sha256:{entry.sha256}", fname=path.name, path=path.parent)
        except ValueError as error:
            raise VGCureError(
                f"The download of {entry.file} from {entry.url} does not match its pinned SHA-256 hash; "
                f"try again, {WAYS_OUT}."
            ) from error
        except OSError as error:
            raise VGCureError(
                f"Could not download {entry.file} from {entry.url} ({type(error).__name__}); "
                f"check the network, {WAYS_OUT}."
            ) from error
    return folder
