"""Importing a paper's released pictures and questions as a dataset with our configs and schema."""

import io
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from .. import registry
from ..core import Suite
from ..core.release import AUTHORS, OURS, Importer, ReleasedPicture
from ..errors import VGCureError, first_line
from ..progress import note, progress
from ..store.folder import changing
from ..workers import Workers
from . import passes
from .build import SPARE_BYTES
from .card import render_card
from .spool import Chunk, ChunkWriter

SMALLEST_SIDE = 224


class _Work(NamedTuple):
    pictures: Sequence[ReleasedPicture]
    max_side: int | None
    grey: bool
    spool: Path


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
            if max_side is None:
                return path.read_bytes(), original.size
            on_white = Image.alpha_composite(Image.new("RGBA", original.size, "white"), original.convert("RGBA"))
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise VGCureError(f"Cannot read the picture {path} ({first_line(error)}); get it again.") from error
    flat = on_white.convert("L" if grey else "RGB")
    flat.thumbnail((max_side, max_side), Image.Resampling.LANCZOS)
    file = io.BytesIO()
    _as_palette(flat, grey).save(file, "PNG")
    return file.getvalue(), flat.size


def _import_chunk(work: _Work) -> Chunk:
    writer = ChunkWriter(work.spool)
    for picture in work.pictures:
        png, size = _picture(picture.path, work.max_side, work.grey)
        writer.add(png, size, picture.questions, picture.identity, picture.columns)
    return writer.close()


def _importer_of(folder: Path) -> tuple[Suite, Importer]:
    known = [(suite, suite.importer) for suite in registry.suites().values() if suite.importer]
    for suite, importer in known:
        if (folder / importer.marker).exists():
            return suite, importer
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
    words, workers = registry.wording().changed_by(wording) if wording else registry.wording(), Workers(jobs)
    suite, importer = _importer_of(folder)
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
    with changing(out, int(space) + SPARE_BYTES) as change:
        work = [
            _Work(present[at : at + suite.chunk_jobs], max_side, release.grey, change.staging / f"release-{at}.spool")
            for at in range(0, len(present), suite.chunk_jobs)
        ]
        chunks = []
        with workers:
            with progress("Importing", len(present)) as advance:
                for part, chunk in zip(work, workers.map(_import_chunk, work), strict=True):
                    chunks.append(chunk)
                    advance(len(part.pictures))
            for structure, count in Counter(picture.columns["structure"] for picture in missing).items():
                chunks[0].sums[structure]["left_out"] += count
            recipe: dict[str, object] = {
                "imported": importer.title,
                "max_side": max_side,
                "prompts_by": AUTHORS if theirs else OURS,
                "wording": dict(words.replaced),
            }
            record = passes.write(suite, suite.split, chunks, change.staging, workers, True, recipe)
        change.commit({suite.name: record}, lambda manifest: render_card(manifest, change))
    return change.folder
