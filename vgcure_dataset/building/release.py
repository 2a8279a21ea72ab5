"""Importing the VGCure authors' release as a dataset with our configs and schema."""

import io
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from PIL import Image

from ..errors import VGCureError, first_line
from ..progress import progress
from ..recipe import STRUCTURES
from ..seeds import seeded
from ..store.folder import changing
from ..suites import SUITES
from ..suites.base import Question
from ..suites.release import Record
from ..tabular import read_text
from ..wording import Wording
from ..workers import Workers
from . import passes
from .card import render_card
from .spool import CHUNK_JOBS, Chunk, ChunkWriter

SMALLEST_SIDE = 224


def _read_records(folder: Path) -> list[Record]:
    """One record for each picture, with structures and directions interleaved."""
    records: dict[str, Record] = {}
    for path in sorted(folder.glob("test_samples/*/*_graphs_test.json")):
        for number, line in enumerate(read_text(path, 200_000_000).split("\n"), 1):
            try:
                record = Record(json.loads(line)) if line.strip() else None
            except ValueError as error:
                raise VGCureError(
                    f"Cannot read line {number} of {path} ({first_line(error)}); get the release again."
                ) from error
            if record and records.setdefault(record.graph_id, record) is not record:
                records[record.graph_id].samples += record.samples
    if not records or not all(record.sizes for record in records.values()):
        raise VGCureError(f"{folder} lacks the release's questions; give the folder that holds all of test_samples/.")
    groups = defaultdict(list)
    for record in records.values():
        groups[record.structure, record.directed].append(record)
    rank = {name: i for i, name in enumerate(STRUCTURES)}
    placed = [
        (Fraction(i, len(group)), rank.get(r.structure, len(rank)), not r.directed, r)
        for group in groups.values()
        for i, r in enumerate(group)
    ]
    return [entry[-1] for entry in sorted(placed, key=lambda entry: entry[:-1])]


def _picture(path: Path, max_side: int | None) -> tuple[bytes, tuple[int, int]]:
    try:
        with Image.open(path) as original:
            original.load()
            if max_side is None:
                return path.read_bytes(), original.size
            flat = Image.alpha_composite(Image.new("RGBA", original.size, "white"), original.convert("RGBA")).convert(
                "L"
            )
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise VGCureError(f"Cannot read the picture {path} ({first_line(error)}); get it again.") from error
    flat.thumbnail((max_side, max_side), Image.Resampling.LANCZOS)
    # The pictures are black on white. The Hub's viewer would turn a greyscale PNG into a JPEG, but keeps a palette.
    indexed = flat.point(lambda grey: round(grey / 17))
    indexed.putpalette([17 * level for level in range(16) for _ in "RGB"])
    file = io.BytesIO()
    indexed.save(file, "PNG")
    return file.getvalue(), indexed.size


def _import_chunk(work: tuple[Path, Sequence[Record], int | None, Wording, Path]) -> Chunk:
    images, records, max_side, wording, path = work
    writer = ChunkWriter(path)
    for record in records:
        questions = []
        for sample in seeded(record.graph_id).sample(record.samples, len(record.samples)):
            lead = wording.fill(f"vgcure.lead.{'question' if sample.key == 'qa' else 'claim'}")
            prompt = f"{wording.fill('vgcure.description')}\n{lead} {sample.question}\n{sample.instruction}"
            questions.append(
                Question(sample.config, sample.question, prompt, sample.answer, "", sample.key, sample.contradicted)
            )
        writer.add(
            *_picture(images / record.image, max_side),
            questions,
            graph_id=record.graph_id,
            structure=record.structure,
            directed=record.directed,
            identity=record.image,
            **record.sizes,
        )
    return writer.close()


def import_release(
    folder: Path,
    out: Path,
    max_side: int | None,
    skip_missing: bool,
    wording: Path | None = None,
    jobs: int | None = None,
) -> Path:
    """Write the release in ``folder`` as the VGCure suite of ``out``. ``max_side=None`` keeps its pictures."""
    if max_side is not None and max_side < SMALLEST_SIDE:
        raise VGCureError(f"--max-side is {max_side}, at which no label could be read; give {SMALLEST_SIDE} or more.")
    words, workers, images = (Wording.from_file(wording) if wording else Wording(), Workers(jobs), folder / "images")
    records = _read_records(folder)
    present = [record for record in records if (images / record.image).is_file()]
    missing = [record for record in records if not (images / record.image).is_file()]
    if missing and not (skip_missing and present):
        raise VGCureError(
            f"{len(missing):,} of {len(records):,} pictures are missing, such as {images / missing[0].image}; "
            f"get them from the authors{', or add --skip-missing' if present else ''}."
        )
    size = sum((images / record.image).stat().st_size for record in present)
    with changing(out, int(size * (25 if max_side is None else 25 * min(1, max_side / 6000))) + 2_000_000) as change:
        work = [
            (images, present[at : at + CHUNK_JOBS], max_side, words, change.staging / f"release-{at}.spool")
            for at in range(0, len(present), CHUNK_JOBS)
        ]
        chunks = []
        with workers:
            with progress("Importing", len(present)) as advance:
                for part, chunk in zip(work, workers.map(_import_chunk, work), strict=True):
                    chunks.append(chunk)
                    advance(len(part[1]))
            for structure, count in Counter(record.structure for record in missing).items():
                chunks[0].sums[structure]["left_out"] += count
            recipe = {"imported": "VGCure release", "max_side": max_side, "wording": dict(words.replaced)}
            suite = passes.write(SUITES["vgcure"], chunks, change.staging, workers, True, recipe=recipe)
        change.commit({"vgcure": suite}, lambda manifest: render_card(manifest, change))
    return change.folder
