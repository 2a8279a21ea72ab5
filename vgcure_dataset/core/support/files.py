"""Writing a file so that it appears whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import VGCureError


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yield a path to write to, with the same name. It replaces ``path`` if all goes well, and else is removed."""
    if path.is_dir():
        raise VGCureError(f"{path} is a folder; give the name of a file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".vgcure-", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        yield draft
        draft.replace(path)
