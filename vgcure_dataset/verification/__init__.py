"""Checking a built dataset: its files, its answers, its pictures, and that it cannot be answered blind."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TypeVar

from .. import registry
from ..core import Suite
from ..core.check import Check
from ..errors import VGCureError, first_line
from ..progress import progress
from ..store.dataset import Dataset
from ..store.manifest import TRAINING, SuiteRecord
from ..store.schema import GRAPHS, MINI
from ..store.writer import file_hash
from ..workers import Workers
from . import floors, pictures, rows, shortcuts
from .files import check_files, null_cells, readable_configs
from .overlap import check_overlap
from .pictures import Batch, Lettering

T = TypeVar("T")
R = TypeVar("R")


def _suite_of(config: str) -> Suite:
    return registry.suites()[registry.tasks()[config].suite]


def _each(label: str, workers: Workers, function: Callable[[T], R], jobs: list[T]) -> Iterator[R]:
    with progress(label, len(jobs)) as advance:
        for result in workers.map(function, jobs):
            advance(1)
            yield result


def _whole_configs(dataset: Dataset, workers: Workers) -> tuple[list[str], list[str]]:
    """The configs that the other checks can rely on to have every cell, and the cells that the rest lack."""
    readable = readable_configs(dataset)
    nulls = list(_each("Checking cells", workers, null_cells, [(dataset, name) for name in readable]))
    return [name for name, found in zip(readable, nulls, strict=True) if not found], list(chain(*nulls))


def _answers(dataset: Dataset, configs: list[str], has_graphs: bool, workers: Workers) -> Check:
    keys = rows.picture_keys(dataset) if has_graphs else None
    jobs = [(dataset, name, keys if _suite_of(name).picture_config else None) for name in configs]
    found = list(_each("Checking answers", workers, rows.check_config, jobs))
    problems = [problem for part in found for problem in part.problems]
    for name, record in dataset.suites.items():
        own = (part.structures for config, part in zip(configs, found, strict=True) if dataset.record(config) is record)
        problems += rows.structure_faults(name, record, set().union(*own))
    solved = sum(part.solved for part in found)
    check = Check("answers", f"{solved:,} worked out again, {len(problems):,} wrong", problems)
    if unsolved := sum(map(dataset.count, configs)) - solved:
        check.notes.append(
            f"{unsolved:,} imported rows have no edge list, so their answers and pictures are not checked"
        )
    for name in (name for name in dataset.suites if name not in registry.suites()):
        check.problems.append(f"{name}: its rows cannot be checked until the package of that suite is installed")
    check.figures = {"solved": solved, "wrong": len(problems)}
    return check


def _lettering(record: SuiteRecord, font: Path | None) -> Lettering:
    """How the text of a build can be checked, with the font file that the user gave."""
    built_with = record.recipe.get("font")
    if not built_with:
        return Lettering()
    if not font:
        return Lettering(at_hand=False)
    if file_hash(font) != built_with["sha256"]:
        raise VGCureError(f"{font} is not the font of this build; give --font its {built_with['name']}.")
    return Lettering(str(font))


def _pictures(dataset: Dataset, configs: list[str], font: Path | None, workers: Workers) -> Check:
    check, bad, seen = Check("pictures", ""), 0, 0
    drawn = {
        name: record for name, record in dataset.suites.items() if name in registry.suites() and not record.imported
    }

    def jobs() -> Iterable[Batch]:
        for name, record in drawn.items():
            suite, lettering = registry.suites()[name], _lettering(record, font)
            if not lettering.at_hand:
                missing = record.recipe["font"]["name"]
                check.notes.append(f"text is checked for ink only; add --font {missing} to check its letters")
            holders = [GRAPHS] if suite.picture_config else [task.config for task in suite.tasks]
            for batch in pictures.batches(
                dataset, [config for config in holders if config in configs], suite.chunk_jobs
            ):
                yield Batch(name, batch, lettering)

    total = sum(s["pictures"] for record in drawn.values() for s in record.statistics.values())
    with progress("Checking pictures", total) as advance:
        for batch in workers.map(pictures.check_batch, jobs()):
            check.problems += [problem for problems in batch for problem in problems]
            seen, bad = seen + len(batch), bad + sum(map(bool, batch))
            advance(len(batch))
    check.summary, check.figures = (f"{seen:,} checked, {bad:,} illegible or misdrawn", {"checked": seen, "bad": bad})
    return check


def _shortcuts(dataset: Dataset, configs: list[str], workers: Workers) -> list[Check]:
    checks = {
        "blind": Check("blind", "accuracy of a classifier that reads only the prompt"),
        "constant": Check("constant", "first metric of the best fixed reply"),
    }
    guesses = _each("Guessing blind", workers, shortcuts.guess, [(dataset, name) for name in configs])
    for guess in chain.from_iterable(guesses):
        check = checks[guess.method]
        check.figures[guess.config] = {"accuracy": guess.accuracy, "limit": guess.limit, "detail": guess.detail}
        verdict = "no verdict" if guess.limit is None else f"limit {guess.limit:.1%}"
        figure = "-" if guess.accuracy is None else f"{guess.accuracy:.1%}"
        check.notes.append(f"{guess.config:22}{figure:>6}  {verdict:12} {guess.detail}".rstrip())
        if guess.accuracy is not None and guess.limit is not None and guess.accuracy > guess.limit:
            check.problems.append(f"{guess.config}: {figure} without the picture, over the {verdict}")
    return list(checks.values())


def _checks_of_rows(dataset: Dataset, font: Path | None, workers: Workers) -> Iterator[Check]:
    readable, nulls = _whole_configs(dataset, workers)
    configs = [name for name in readable if name in registry.tasks()]
    answers = _answers(dataset, configs, GRAPHS in readable, workers)
    if nulls:
        answers.problems += nulls
        answers.notes.append("configs that have a null cell were not checked further")
    if MINI in readable and answers.passed:  # or each wrong row would be named twice
        answers.problems += rows.mini_faults(dataset, configs)
    yield answers
    yield _pictures(dataset, readable, font, workers)
    yield from _shortcuts(dataset, configs, workers)
    if halved := [name for name in configs if floors.applies_to(dataset, name)]:
        measured = _each("Measuring floors", workers, floors.measure, [(dataset, name) for name in halved])
        yield floors.check_of(zip(halved, measured, strict=True))


def _checks(dataset: Dataset, font: Path | None, workers: Workers) -> Iterator[Check]:
    """Where a test suite also has a training split, that has checks of its own."""
    second_splits = {name: record for name, record in dataset.builds.items() if name.endswith(TRAINING)}
    if dataset.suites:
        yield from _checks_of_rows(dataset, font, workers)
    if second_splits:
        for check in _checks_of_rows(replace(dataset, builds=second_splits).training, font, workers):
            yield replace(check, name=f"{check.name} (train)") if dataset.suites else check
    if second_splits or (dataset.training.suites and GRAPHS in dataset.files):
        yield check_overlap(dataset)


def verify(dataset: Dataset, jobs: int | None = None, font: Path | None = None) -> list[Check]:
    checks = [check_files(dataset)]
    try:
        with Workers(jobs) as workers:
            for check in _checks(dataset, font, workers):
                checks.append(check)
    except (VGCureError, *rows.UNREADABLE) as error:  # what a fault that is already named may cause
        if all(check.passed for check in checks):
            raise
        checks[0].notes.append(f"the other checks stopped: {first_line(error)}")
    return checks
