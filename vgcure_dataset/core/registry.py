"""The installed suites, ours among them, found through the entry point group ``vgcure.suites``."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import metadata
from pathlib import Path

from .answer import AnyAnswerType
from .suite import Suite
from .support.errors import SuiteError, VGCureError, first_line
from .task import Task
from .wording import SHARED_WORDING, Wording, read_entries

GROUP = "vgcure.suites"


def _loaded(entry: metadata.EntryPoint) -> Suite:
    suite = entry.load()
    if not isinstance(suite, Suite):
        raise TypeError(f"{entry.value} is not a Suite")
    if strays := [key for key in read_entries(Path(suite.wording)) if not key.startswith(f"{suite.name}.")]:
        raise ValueError(f"the wording entry {strays[0]} is not under {suite.name}")
    return suite


def _is_ours(suite: Suite) -> bool:
    return Path(suite.wording).is_relative_to(Path(__file__).parents[1])


@contextmanager
def running(suite: Suite) -> Iterator[None]:
    """Surround a call to a suite's code, so that an outside suite's bug is not taken for a bad disk or dataset."""
    try:
        yield
    except Exception as error:
        if isinstance(error, VGCureError) or _is_ours(suite):
            raise
        raise SuiteError(f"The code of the suite {suite.name} failed; the traceback above shows where.") from error


def _names(suite: Suite) -> list[str]:
    """Whatever a user can call the suite or a part of it."""
    tasks = [name for task in suite.tasks for name in {task.config, task.eval_task}]
    return [suite.name, *suite.groups, *tasks, *(subset.name for subset in suite.subsets)]


def _skip(entry: metadata.EntryPoint, why: str) -> None:
    package = entry.dist.name if entry.dist else entry.module
    logging.getLogger(__name__).warning(f"The suite {entry.name} is left out ({why}); repair or uninstall {package}.")


@cache
def suites() -> Mapping[str, Suite]:
    """Every suite by name: ours in their order, then the others. One that cannot be used is named and left out."""
    loaded = []
    for entry in metadata.entry_points(group=GROUP):
        try:
            loaded.append((entry, _loaded(entry)))
        except (Exception, SystemExit) as error:  # someone else's code may raise anything
            _skip(entry, f"{type(error).__name__}: {first_line(error)}")

    def rank(pair: tuple[metadata.EntryPoint, Suite]) -> tuple[bool, int, str]:
        suite = pair[1]
        return not _is_ours(suite), suite.order, suite.name

    found: dict[str, Suite] = {}
    taken: list[str] = []
    subsets_of: dict[str, list[str]] = {}  # by package, as another package must not change what a subset holds
    for entry, suite in sorted(loaded, key=rank):
        names, shared = _names(suite), subsets_of.setdefault(entry.module.partition(".")[0], [])
        if repeated := [name for name in names if (name in taken and name not in shared) or names.count(name) > 1]:
            _skip(entry, f"the name {repeated[0]} is used twice")
        else:
            found[suite.name] = suite
            taken += names
            shared += [subset.name for subset in suite.subsets]
    if not found:
        raise VGCureError("No suite is registered, not even the package's own; install it again with pip.")
    return found


def own_suites() -> list[Suite]:
    return list(filter(_is_ours, suites().values()))


def default_suite() -> Suite:
    return next(iter(suites().values()))


@cache
def tasks() -> Mapping[str, Task]:
    """Every task by the name of its config, in the standard order."""
    return {task.config: task for suite in suites().values() for task in suite.tasks}


@cache
def subsets() -> Mapping[str, Sequence[Task]]:
    """The tasks of each subset, by its name."""
    found: dict[str, list[Task]] = {}
    for suite in suites().values():
        for subset in suite.subsets:
            found.setdefault(subset.name, []).extend(suite.picked(subset.picks))
    return found


@cache
def answer_types() -> Mapping[str, AnyAnswerType]:
    """Every answer type that some task uses, by name."""
    found: dict[str, AnyAnswerType] = {}
    for task in tasks().values():
        for kind in task.answer_types:
            found.setdefault(kind.name, kind.without_task())
    return found


@cache
def _standard_wording() -> dict[str, str]:
    files = [SHARED_WORDING, *(suite.wording for suite in suites().values())]
    return {key: text for file in files for key, text in read_entries(file).items()}


def wording(replaced: Mapping[str, str] | None = None) -> Wording:
    """Every suite's words, with the entries that a build replaced."""
    return Wording(_standard_wording(), replaced or {})
