"""The file in a training run's folder that says what was run, and how far it got."""

import json
from pathlib import Path
from typing import Any

from ..core.support.errors import VGCureError
from ..evaluation.local.loading import TRAINING_RECORD, name_or_folder

TrainingRecord = dict[str, Any]

# What the runs of earlier releases did, in the settings that they did not have.
_EARLIER_RELEASES = {"tune": ["language"], "curriculum": False, "weights": {}}


def _of_an_earlier_release(record: TrainingRecord, run: TrainingRecord, out: Path) -> TrainingRecord:
    """Such a run, if it is finished, as this release would have recorded it."""
    if "steps" not in record:
        raise VGCureError(
            f"{out} holds an unfinished run of an earlier release, which took the rows in another order; "
            "finish it with that release, or use another --out."
        )
    is_default = record["batch_size"] == 1 and not run["batch_size"]
    return (
        _EARLIER_RELEASES | record | {"pack": run["pack"], "batch_size": None if is_default else record["batch_size"]}
    )


def earlier_record(out: Path, run: TrainingRecord) -> TrainingRecord:
    """What an interrupted run of the same training left in ``out``, or else ``run``. Any other content is refused."""
    if (out / TRAINING_RECORD).is_file():
        record: TrainingRecord = json.loads((out / TRAINING_RECORD).read_text(encoding="utf-8"))
        if "pack" not in record:
            record = _of_an_earlier_release(record, run, out)
        # The base is known by its content, wherever it lies now. Earlier releases recorded only its name.
        if "base_model" in record or name_or_folder(record["model"]) == run["model"]:
            record = {"base_model": run["base_model"]} | record | {"model": run["model"]}
        if changed := [name for name in run if record.get(name) != run[name]]:
            raise VGCureError(f"{out} holds a run with another {changed[0]}; repeat its options, or use another --out.")
        return record
    if out.exists() and (out.is_file() or any(path.suffix not in (".part", ".lock") for path in out.iterdir())):
        raise VGCureError(f"{out} is not empty and is not a training run; give --out a new folder.")
    return run


def save_record(out: Path, record: TrainingRecord) -> None:
    draft = out / f"{TRAINING_RECORD}.part"
    draft.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
    draft.replace(out / TRAINING_RECORD)
