"""Checking a built dataset: its files, its answers, its pictures, and that it cannot be answered blind."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from ..errors import VGCureError
from ..progress import progress
from ..store.dataset import Dataset
from ..store.schema import GRAPHS
from ..store.writer import file_hash
from ..suites import CONFIGS
from ..workers import Workers
from . import pictures, rows, shortcuts
from .check import Check
from .files import check_files, readable_configs

T = TypeVar("T")
R = TypeVar("R")


def _each(label: str, workers: Workers, function: Callable[[T], R], jobs: list[T]) -> Iterator[R]:
    with progress(label, len(jobs)) as advance:
        for result in workers.map(function, jobs):
            advance(1)
            yield result


def _answers(dataset: Dataset, configs: list[str], has_graphs: bool, workers: Workers) -> Check:
    keys = rows.picture_keys(dataset) if has_graphs else None
    jobs = [(dataset, name, keys if CONFIGS[name].suite == "vgcure" else None) for name in configs]
    found = list(_each("Checking answers", workers, rows.check_config, jobs))
    problems, solved = ([problem for part in found for problem in part.problems], sum(part.solved for part in found))
    check = Check("answers", f"{solved:,} worked out again, {len(problems):,} wrong", problems)
    if unsolved := sum(map(dataset.count, configs)) - solved:
        check.notes.append(
            f"{unsolved:,} imported rows have no edge list, so their answers and pictures are not checked"
        )
    check.figures = {"solved": solved, "wrong": len(problems)}
    return check


def _pictures(dataset: Dataset, configs: list[str], font: Path | None, workers: Workers) -> Check:
    check, bad, seen = Check("pictures", ""), 0, 0
    drawn = {name: record for name, record in dataset.suites.items() if not record.imported}

    def jobs() -> Iterable[tuple[list[dict], str | bool]]:
        for suite, record in drawn.items():
            own = record.recipe.get("font")
            if own and font and file_hash(font) != own["sha256"]:
                raise VGCureError(f"{font} is not the font of this build; give --font its {own['name']}.")
            if own and not font:
                check.notes.append(f"text is checked for ink only; add --font {own['name']} to check its letters")
            names = [GRAPHS] if suite == "vgcure" else [name for name in CONFIGS if CONFIGS[name].suite == suite]
            for batch in pictures.batches(dataset, [name for name in names if name in configs]):
                yield batch, True if not own else str(font) if font else False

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
        "constant": Check("constant", "share of the commonest answer"),
    }
    for guess in _each("Guessing blind", workers, shortcuts.guess, [(dataset, name) for name in configs]):
        check = checks[guess.method]
        check.figures[guess.config] = {"accuracy": guess.accuracy, "limit": guess.limit, "detail": guess.detail}
        verdict = "no verdict" if guess.limit is None else f"limit {guess.limit:.1%}"
        figure = "-" if guess.accuracy is None else f"{guess.accuracy:.1%}"
        check.notes.append(f"{guess.config:22}{figure:>6}  {verdict:12} {guess.detail}".rstrip())
        if guess.accuracy is not None and guess.limit is not None and guess.accuracy > guess.limit:
            check.problems.append(f"{guess.config}: {figure} without the picture, over the {verdict}")
    return list(checks.values())


def verify(dataset: Dataset, jobs: int | None = None, font: Path | None = None) -> list[Check]:
    checks = [check_files(dataset)]
    readable = readable_configs(dataset)
    configs = [name for name in readable if name in CONFIGS]
    training = [name for name in configs if CONFIGS[name].split == "train"]
    try:
        with Workers(jobs) as workers:
            checks.append(_answers(dataset, configs, GRAPHS in readable, workers))
            checks.append(_pictures(dataset, readable, font, workers))
            checks += _shortcuts(dataset, configs, workers)
        if training and GRAPHS in readable:
            shared = rows.training_overlap(dataset, training)
            checks.append(Check("overlap", f"{len(shared):,} training graphs are also VGCure graphs", shared))
    except VGCureError as error:
        if checks[0].passed:
            raise
        checks[0].notes.append(f"the other checks stopped: {error}")
    return checks
