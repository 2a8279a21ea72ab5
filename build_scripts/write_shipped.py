"""Write the subsets that ship with the package, from the default builds in VGCURE_DATASET or ./vgcure.

Their rows are frozen, so this is needed only for a new subset, or after a task's revision is raised. Suites that the
dataset lacks are passed over. The ladder is itself built from its file, so delete that first to draw it anew.
"""

import json
import lzma
import tempfile
from pathlib import Path

from vgcure_dataset import Recipe, Suite
from vgcure_dataset.core import registry
from vgcure_dataset.core.subset import Share
from vgcure_dataset.dataset.building.shipped import unpack
from vgcure_dataset.dataset.store.dataset import Dataset
from vgcure_dataset.dataset.store.schema import LIGHT_COLUMNS


def share_of(dataset: Dataset, suite: Suite, subset: str) -> Share:
    """A suite's rows of a subset, once painting them again has given the very rows that the dataset has."""
    for task in suite.tasks:
        dataset.require(task.config)
    dataset, build = dataset.of_suite(suite.name), dataset.suites[suite.name]
    rows = list(dataset.rows(subset, LIGHT_COLUMNS))
    geometry = {row["id"]: row["geometry"] for row in dataset.pictures_of({row["id"] for row in rows})}
    rows = [row | {"geometry": geometry[row["id"]]} for row in rows]
    replaced = {structure: figures["replaced"] for structure, figures in build.statistics.items()}
    counts = {task.config: dataset.count(task.config) for task in suite.tasks}
    share = Share(subset, rows, build.recipe, build.fingerprint, counts, sources=build.sources, replaced=replaced)
    with tempfile.TemporaryDirectory() as folder:
        unpack({suite.name: share}, Path(folder))
        painted = Dataset.open(folder)
        if list(painted.rows(subset)) != list(dataset.rows(subset)):
            raise SystemExit(f"Painting {suite.name} again gives other rows; build it with the libraries installed.")
        return share._replace(own_fingerprint=painted.suites[suite.name].fingerprint)


def write(dataset: Dataset, suite: Suite, subset: str, path: Path) -> None:
    share = share_of(dataset, suite, subset)
    default = json.loads(json.dumps(Recipe(suite.options.parse(), registry.wording()).record()))  # as a card has it
    if any(share.recipe[key] != value for key, value in default.items()):
        raise SystemExit(f"{dataset.location} is not the default build; run `vgcure build {suite.name}`.")
    path.write_bytes(lzma.compress(json.dumps(share._asdict()).encode(), preset=9 | lzma.PRESET_EXTREME))
    print(f"{path}: {len(share.rows)} rows, {path.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    dataset = Dataset.open()
    for suite in registry.own_suites():
        for subset in suite.subsets:
            if subset.shipped and suite.name in dataset.suites:
                write(dataset, suite, subset.name, subset.shipped)
