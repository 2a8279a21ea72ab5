"""What baselines that see only part of the picture can score, for the suites that have any."""

from collections.abc import Iterator, Mapping

from ...core import Row, Stored, registry
from ...core.check import Check, Floor
from ..store.dataset import Dataset
from ..store.schema import GRAPHS, LIGHT_COLUMNS


def applies_to(dataset: Dataset, config: str) -> bool:
    task = registry.tasks()[config]
    can_be_guessed = task.answer.chance is not None or bool(task.baselines)
    return bool(registry.suites()[task.suite].floors) and can_be_guessed and not dataset.record(config).imported


def _with_geometry(dataset: Dataset, config: str) -> Iterator[Row]:
    if not registry.suites()[registry.tasks()[config].suite].picture_config:
        yield from dataset.rows(config)
        return
    geometry = {row["graph_id"]: row["geometry"] for row in dataset.rows(GRAPHS, ["graph_id", "geometry"])}
    for row in dataset.rows(config, LIGHT_COLUMNS):
        yield {**row, "geometry": geometry[row["graph_id"]]}


def measure(dataset: Dataset, config: str) -> list[Floor]:
    task, wording = registry.tasks()[config], dataset.wording(config)
    suite = registry.suites()[task.suite]
    try:
        rows = [Stored(row, wording) for row in _with_geometry(dataset, config)]
        with registry.running(suite):
            return list(suite.floors(task, rows) if suite.floors else ())
    except (ValueError, LookupError, TypeError, OSError) as error:
        return [Floor("", None, None, [f"its rows cannot be read ({error!r})"])]


def check_of(measured: Mapping[str, list[Floor]]) -> Check:
    check = Check("floors", "accuracy of readers that see only part of the picture")
    for config, floors in measured.items():
        check.problems += [f"{config}: {problem}" for floor in floors for problem in floor.problems]
        for name, accuracy, pairs, _ in (floor for floor in floors if floor.accuracy is not None):
            of_pairs = {} if pairs is None else {"pair_accuracy": pairs}
            check.figures.setdefault(config, {})[name] = {"accuracy": accuracy, **of_pairs}
            check.notes.append(
                f"{config:22}{accuracy:>6.1%}  {name}" + (f" ({pairs:.1%} of pairs)" if of_pairs else "")
            )
    return check
