"""Which graph file in a folder goes with which picture."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from ...core.support.errors import VGCureError, first_line
from ...graphs.drawing import photos
from ...graphs.parsing import SUFFIXES

_NOTES = re.compile(r"(?i)(?:readme|licen[cs]e)\.txt")  # edge lists may have this suffix too
_OTHER_PICTURES = (".svg", ".pdf", ".eps", ".emf", ".gif", ".bmp", ".tif", ".tiff", ".heic", ".heif", ".avif", ".jfif")


def _stem(path: Path) -> str:
    """What a picture and its graph file share. ``dot -O`` calls the picture of ``a.dot`` ``a.dot.png``."""
    name = Path(unicodedata.normalize("NFC", path.name))
    name = name if is_picture_or_graph(path) else Path(name.stem)
    while name.suffix.lower() in (*photos.SUFFIXES, *SUFFIXES, ".gz"):
        name = Path(name.stem)
    return str(name)


def is_picture_or_graph(path: Path) -> bool:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    return (path.suffix.lower() in photos.SUFFIXES or suffix in SUFFIXES) and not _NOTES.fullmatch(path.name)


def listing(folder: Path) -> list[Path]:
    """Without hidden files, such as the ``._a.png`` that macOS leaves."""
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise VGCureError(f"Cannot list {folder} ({first_line(error)}); give --pictures a folder.") from error


def by_stem(files: Iterable[Path]) -> dict[str, list[Path]]:
    """The files that go together, wherever one of them is read, or a picture that is not has a file beside it."""
    groups = defaultdict(list)
    for path in sorted(files, key=lambda path: not is_picture_or_graph(path)):
        if is_picture_or_graph(path) or (path.is_file() and not _NOTES.fullmatch(path.name)):
            groups[_stem(path)].append(path)
    return {
        stem: group
        for stem, group in groups.items()
        if is_picture_or_graph(group[0]) or 0 < sum(map(_is_other_picture, group)) < len(group)
    }


def _is_other_picture(path: Path) -> bool:
    return path.suffix.lower() in _OTHER_PICTURES


def picture_and_graph(stem: str, files: Sequence[Path]) -> tuple[Path, Path]:
    """The graph file may be in a format that is not read, which reading it will name."""
    pictures = [path for path in files if path.suffix.lower() in photos.SUFFIXES]
    others = [path for path in files if path not in pictures and not _is_other_picture(path)]
    graphs = list(filter(is_picture_or_graph, others)) or others[:1]
    if not pictures and (unread := next(filter(_is_other_picture, files), None)):
        raise VGCureError(
            f"The picture {unread} is {unread.suffix[1:].upper()}, which is not read; save it as PNG, JPEG or WebP."
        )
    if not graphs:
        raise VGCureError(
            f"The picture {pictures[0]} has no graph file; put {stem}.csv, or one in Mermaid, draw.io, DOT, GraphML, "
            "GEXF, GML, Pajek or JSON, beside it."
        )
    if not pictures:
        raise VGCureError(f"The graph {graphs[0]} has no picture; put {stem}.png, .jpg or .webp beside it, or move it.")
    for rivals in (pictures, graphs):
        if len(rivals) > 1:
            raise VGCureError(f"{rivals[0]} and {rivals[1].name} have the same stem; rename or move one of them.")
    return pictures[0], graphs[0]
