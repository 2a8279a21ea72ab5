"""Checking a built dataset: its files, its answers, its pictures, and that it cannot be answered blind."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

from ...core import registry
from ...core.check import Check
from ...core.support.errors import SuiteError, VGCureError, first_line
from ...core.support.progress import collected
from ...core.support.workers import Workers
from ..store.dataset import Dataset
from ..store.manifest import ADDED_SPLITS, is_added_split
from ..store.schema import GRAPHS
from . import blind_baselines, partial_baselines, rows
from .files import check_files, null_cells, readable_configs
from .overlap import check_overlap
from .pictures import check_pictures

R = TypeVar("R")


def _for_each(
    label: str, check: Callable[[Dataset, str], R], dataset: Dataset, configs: list[str], workers: Workers
) -> dict[str, R]:
    """What ``check`` finds in each config."""
    found = collected(label, workers.map(partial(check, dataset), configs), [1] * len(configs))
    return dict(zip(configs, found, strict=True))


def _answers(dataset: Dataset, configs: list[str], has_graphs: bool, workers: Workers) -> Check:
    keys = rows.picture_keys(dataset) if has_graphs else None
    found = _for_each("Checking answers", partial(rows.check_config, pictures=keys), dataset, configs, workers)
    problems = [problem for part in found.values() for problem in part.problems]
    for name, record in dataset.suites.items():
        own = (part.structures for config, part in found.items() if dataset.record(config) is record)
        problems += rows.structure_faults(name, record, set().union(*own))
    solved = sum(part.solved for part in found.values())
    check = Check("answers", f"{solved:,} worked out again, {len(problems):,} wrong", problems)
    if unsolved := sum(map(dataset.count, configs)) - solved:
        check.notes.append(
            f"{unsolved:,} imported rows have no edge list, so their answers and pictures are not checked"
        )
    for name in (name for name in dataset.suites if name not in registry.suites()):
        check.problems.append(f"{name}: its rows cannot be checked until the package of that suite is installed")
    check.figures = {"solved": solved, "wrong": len(problems)}
    return check


def _checks_of_rows(dataset: Dataset, font: Path | None, workers: Workers) -> Iterator[Check]:
    stored = readable_configs(dataset)
    originals = [name for name in stored if name not in registry.subsets()]
    nulls = _for_each("Checking cells", null_cells, dataset, originals, workers)
    readable = [name for name, found in nulls.items() if not found]  # the other checks rely on every cell
    configs = [name for name in readable if name in registry.tasks()]
    answers = _answers(dataset, configs, GRAPHS in readable, workers)
    if any(nulls.values()):
        answers.problems += chain(*nulls.values())
        answers.notes.append("configs that have a null cell were not checked further")
    if answers.passed:  # or each wrong row would be named twice
        for suite in (registry.suites()[name] for name in dataset.suites):
            for subset in (subset for subset in suite.subsets if subset.name in stored):
                copied = [task.config for task in suite.picked(subset.picks) if task.config in configs]
                answers.problems += rows.subset_faults(dataset.of_suite(suite.name), subset, copied)
    yield answers
    yield check_pictures(dataset, readable, font, workers)
    guesses = _for_each("Guessing blind", blind_baselines.guess, dataset, configs, workers)
    yield from blind_baselines.checks_of(chain(*guesses.values()))
    if with_floors := [name for name in configs if partial_baselines.applies_to(dataset, name)]:
        yield partial_baselines.check_of(
            _for_each("Measuring floors", partial_baselines.measure, dataset, with_floors, workers)
        )


def _checks(dataset: Dataset, font: Path | None, workers: Workers) -> Iterator[Check]:
    """Where a test suite also has a training or validation split, that has checks of its own."""
    added = replace(dataset, builds={name: record for name, record in dataset.builds.items() if is_added_split(name)})
    parts = [part for part in (dataset, *map(added.in_split, ADDED_SPLITS)) if part.suites]
    for part in parts:
        for check in _checks_of_rows(part, font, workers):
            yield replace(check, name=f"{check.name} ({part.split})") if part.split and len(parts) > 1 else check
    if added.builds or (dataset.training.suites and GRAPHS in dataset.files):
        yield check_overlap(dataset)


def verify(dataset: Dataset, jobs: int | None = None, font: Path | None = None) -> list[Check]:
    checks = [check_files(dataset)]
    try:
        with Workers(jobs) as workers:
            for check in _checks(dataset, font, workers):
                checks.append(check)
    except (VGCureError, SuiteError, *rows.UNREADABLE) as error:
        # A fault that is already named may be the cause. For a suite's code, only a damaged file is an excuse.
        causes = checks[:1] if isinstance(error, SuiteError) else checks
        if all(check.passed for check in causes):
            raise
        checks[0].notes.append(f"the other checks stopped: {first_line(error)}")
    return checks
