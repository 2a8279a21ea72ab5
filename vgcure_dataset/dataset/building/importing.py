"""Importing a paper's released pictures and questions as a dataset with our configs and schema."""

import io
import os
from functools import partial
from pathlib import Path

from PIL import Image

from ...core import Suite, registry
from ...core.release import AUTHORS, OURS, Importer, ReleasedPicture
from ...core.support.errors import VGCureError, first_line
from ...core.support.progress import note
from ...core.support.workers import Workers
from ...graphs.drawing.metadata import without_metadata
from ...graphs.drawing.photos import encoded, on_white
from ..store.folder import changing
from .build import SPARE_BYTES
from .card import render_card
from .chunks import ChunkWriter
from .passes import Passes

SMALLEST_SIDE = 224


def _as_palette(picture: Image.Image, grey: bool) -> Image.Image:
    """The Hub's viewer would turn other PNGs into JPEGs, but keeps a palette."""
    if not grey:
        return picture.quantize(256, dither=Image.Dither.NONE)
    indexed = picture.point(lambda shade: round(shade / 17))
    indexed.putpalette([17 * level for level in range(16) for _ in "RGB"])
    return indexed


def _picture(path: Path, max_side: int | None, grey: bool) -> tuple[bytes, tuple[int, int]]:
    try:
        with Image.open(path) as original:
            original.load()
            if max_side is None and original.format in ("PNG", "JPEG", "MPO"):
                return without_metadata(path.read_bytes()), original.size
            if max_side is None:
                return encoded(on_white(original), as_jpeg=False), original.size
            flat = on_white(original).convert("L" if grey else "RGB")
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise VGCureError(f"Cannot read the picture {path} ({first_line(error)}); get it again.") from error
    flat.thumbnail((max_side, max_side), Image.Resampling.LANCZOS)
    file = io.BytesIO()
    _as_palette(flat, grey).save(file, "PNG")
    return file.getvalue(), flat.size


def _add(max_side: int | None, grey: bool, writer: ChunkWriter, picture: ReleasedPicture) -> None:
    png, size = _picture(picture.path, max_side, grey)
    writer.add(png, size, picture.questions, picture.identity, picture.columns)


def _release_in(folder: Path) -> tuple[Suite, Importer, Path]:
    """The release that is in this folder or, as in a clone of its authors' repository, in one folder inside it."""
    known = [(suite, suite.importer) for suite in registry.suites().values() if suite.importer]
    for suite, importer in known:
        if (folder / importer.marker).exists():
            return suite, importer, folder
    inside = [(*pair, path) for path in folder.glob("*") for pair in known if os.path.exists(path / pair[1].marker)]
    if len(inside) == 1:
        return inside[0]
    wanted = ", or ".join(f"{importer.holds} ({importer.title})" for _, importer in known)
    raise VGCureError(f"{folder} lacks the release's questions; give the folder that holds {wanted}.")


def _prompts_file(folder: Path, importer: Importer, prompts: str | None, wording: Path | None) -> Path | None:
    """The file of the authors' prompts; None if the import is to have ours."""
    if prompts not in (None, OURS) and wording:
        raise VGCureError("--prompts takes the place of the words that --wording changes; give one of them.")
    if prompts == OURS or wording:
        return None
    found = (path for pattern in importer.prompts for path in sorted(folder.glob(pattern)))
    return Path(prompts) if prompts else next(found, None)


def import_release(
    folder: Path,
    out: Path,
    max_side: int | None,
    skip_missing: bool,
    wording: Path | None = None,
    jobs: int | None = None,
    prompts: str | None = None,
) -> Path:
    """Write the release in ``folder`` as its suite of ``out``. ``max_side=None`` keeps its pictures as they are."""
    if max_side is not None and max_side < SMALLEST_SIDE:
        raise VGCureError(f"--max-side is {max_side}, at which no label could be read; give {SMALLEST_SIDE} or more.")
    words, workers = registry.wording().changed_by(wording), Workers(jobs)
    suite, importer, folder = _release_in(folder)
    theirs = _prompts_file(folder, importer, prompts, wording)
    release = importer.read(folder, words, theirs)
    note(f"Prompts: the authors', from {theirs}" if theirs else "Prompts: ours; for the paper's, give --prompts FILE")
    present = [picture for picture in release.pictures if picture.path.is_file()]
    missing = [picture for picture in release.pictures if not picture.path.is_file()]
    if missing and not (skip_missing and present):
        raise VGCureError(
            f"{len(missing):,} of {len(release.pictures):,} pictures are missing, such as {missing[0].path}; "
            f"get them from the authors{', or add --skip-missing' if present else ''}."
        )
    shrinking = 1 if max_side is None else min(1, max_side / 6000)
    space = 25 * shrinking * sum(picture.path.stat().st_size for picture in present)  # each config holds a copy
    recipe: dict[str, object] = {
        "imported": importer.title,
        "max_side": max_side,
        "prompts_by": AUTHORS if theirs else OURS,
        "wording": dict(words.replaced),
    }
    with changing(out, int(space) + SPARE_BYTES) as change:
        with workers:
            passes = Passes(suite, change.staging, workers)
            chunks = passes.fill("Importing", partial(_add, max_side, release.grey), present)
            for picture in missing:
                chunks[0].sums[picture.columns["structure"]]["left_out"] += 1
            record = passes.write(chunks, suite.split, recipe)
        change.commit({suite.name: record}, render_card)
    return change.folder
