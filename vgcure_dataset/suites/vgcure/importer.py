"""The VGCure authors' release, as rows with our configs and columns."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from pathlib import Path

from ...core import Question, Row
from ...core.release import Importer, Prediction, Release, ReleasedPicture
from ...core.row import row_id
from ...core.support.errors import VGCureError, first_line
from ...core.support.seeds import seeded
from ...core.support.tabular import read_text
from ...core.wording import Wording
from .forms import opening
from .options import STRUCTURES
from .release_format import ReleasedSample, Sample, is_record
from .release_prompts import PLACES, Openings, read_openings
from .tasks import BY_CONFIG


def _read_records(folder: Path) -> list[ReleasedSample]:
    """One record for each picture."""
    records: dict[str, ReleasedSample] = {}
    for path in sorted(folder.glob("test_samples/*/*_graphs_test.json")):
        for number, line in enumerate(read_text(path, 200_000_000).split("\n"), 1):
            try:
                record = ReleasedSample(json.loads(line)) if line.strip() else None
            except ValueError as error:
                raise VGCureError(
                    f"Cannot read line {number} of {path} ({first_line(error)}); get the release again."
                ) from error
            if record and record.graph_id in records:
                records[record.graph_id].samples += record.samples
            elif record:
                records[record.graph_id] = record
    if not records or not all(record.sizes for record in records.values()):
        raise VGCureError(f"{folder} lacks the release's questions; give the folder that holds all of test_samples/.")
    return list(records.values())


def _interleaved(records: Iterable[ReleasedSample]) -> list[ReleasedSample]:
    """Structures and directions in turn, as in our own builds."""
    groups = defaultdict(list)
    for record in records:
        groups[record.structure, record.directed].append(record)
    rank = {name: i for i, name in enumerate(STRUCTURES)}
    places = {
        record: (Fraction(i, len(group)), rank.get(record.structure, len(rank)), not record.directed)
        for group in groups.values()
        for i, record in enumerate(group)
    }
    return sorted(places, key=places.__getitem__)


def _columns(record: ReleasedSample) -> Row:
    return {"graph_id": record.graph_id, "structure": record.structure, "directed": record.directed, **record.sizes}


def _question(sample: Sample, directed: bool, wording: Wording, theirs: Openings | None) -> Question:
    if theirs:
        prompt = f"{theirs[directed, sample.format]}{sample.text}\n"
    else:
        prompt = f"{opening(wording, sample.format).around(sample.question)}\n{sample.instruction}"
    return Question(sample.config, sample.question, prompt, sample.answer, "", sample.key, sample.contradicted)


def _read(folder: Path, wording: Wording, script: Path | None) -> Release:
    theirs = read_openings(script) if script else None
    pictures = []
    for record in _interleaved(_read_records(folder)):
        shuffled = seeded(record.graph_id).sample(record.samples, len(record.samples))
        questions = [_question(sample, record.directed, wording, theirs) for sample in shuffled]
        pictures.append(ReleasedPicture(folder / "images" / record.image, record.image, _columns(record), questions))
    return Release(pictures, grey=True)


def _predictions(value: Mapping[str, object]) -> list[Prediction] | None:
    if not is_record(value):
        return None
    record = ReleasedSample(value)
    picture = _columns(record)
    found = []
    for sample in record.samples:
        row: Row = {
            "id": row_id(sample.config, record.graph_id, record.image, sample.key),
            "question": sample.question,
            "answer": sample.answer,
            "answer_type": BY_CONFIG[sample.config].answer.name,
            "variant": "",
            "contradicted": sample.contradicted,
            **picture,
        }
        found.append(Prediction(row, sample.entry.get("prediction"), "prediction" in sample.entry))
    return found


IMPORTER = Importer("VGCure release", "test_samples/ and images/", "test_samples", _read, PLACES, _predictions)
