"""What readers that see only part of the picture can score, for the suites that have any."""

from collections.abc import Iterable, Iterator

from .. import registry
from ..core import Row, Stored
from ..core.check import Check, Floor
from ..store.dataset import Dataset
from ..store.schema import GRAPHS

_COLUMNS = ("graph_id", "task", "format", "variant", "directed", "question", "prompt", "answer", "graph")


def applies_to(dataset: Dataset, config: str) -> bool:
    task = registry.tasks()[config]
    has_two_labels = task.answer.chance is not None
    return bool(registry.suites()[task.suite].floors) and has_two_labels and not dataset.record(config).imported


def _with_geometry(dataset: Dataset, config: str) -> Iterator[Row]:
    if not registry.suites()[registry.tasks()[config].suite].picture_config:
        yield from dataset.rows(config)
        return
    geometry = {row["graph_id"]: row["geometry"] for row in dataset.rows(GRAPHS, ["graph_id", "geometry"])}
    for row in dataset.rows(config, _COLUMNS):
        yield {**row, "geometry": geometry[row["graph_id"]]}


def measure(job: tuple[Dataset, str]) -> list[Floor]:
    dataset, config = job
    task, wording = registry.tasks()[config], dataset.wording(config)
    floors = registry.suites()[task.suite].floors
    try:
        return list(floors(task, [Stored(row, wording) for row in _with_geometry(dataset, config)]) if floors else ())
    except (ValueError, LookupError, TypeError, OSError) as error:
        return [Floor("", None, None, [f"its rows cannot be read ({error!r})"])]


def check_of(measured: Iterable[tuple[str, list[Floor]]]) -> Check:
    check = Check("floors", "accuracy of readers that see only part of the picture")
    for config, floors in measured:
        check.problems += [f"{config}: {problem}" for floor in floors for problem in floor.problems]
        for reader, accuracy, pairs, _ in (floor for floor in floors if floor.accuracy is not None):
            of_pairs = {} if pairs is None else {"pair_accuracy": pairs}
            check.figures.setdefault(config, {})[reader] = {"accuracy": accuracy, **of_pairs}
            check.notes.append(
                f"{config:22}{accuracy:>6.1%}  {reader}" + (f" ({pairs:.1%} of pairs)" if of_pairs else "")
            )
    return check
