"""Finding the dataset that has some rows, and making the default rows in the user's cache folder on first use."""

import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import filelock
import pooch

from ...core import Options, Recipe, registry
from ...core.row import config_of
from ...core.subset import Share
from ...core.support.errors import VGCureError, first_line
from ...core.support.progress import note
from ...core.support.seeds import digest
from ...core.support.workers import Workers
from ..store.dataset import Dataset
from ..store.manifest import ADDED_SPLITS, DataFile, Manifest, SuiteRecord, data_files, package_versions
from ..store.schema import GRAPHS
from ..store.writer import file_hash
from .build import build_suites, chosen_suites, recorded_recipe
from .shipped import unpack

_SUITE_FILES = (".py", ".yaml", ".xz")


class Wanted(NamedTuple):
    """A suite's rows in one config, which may be a subset."""

    suite: str
    config: str

    @classmethod
    def named(cls, configs: Iterable[str]) -> set["Wanted"]:
        """The rows that some configs have of each suite. A name that no suite knows has none."""
        owners = {name: [task.suite] for name, task in registry.tasks().items()}
        owners |= {name: [task.suite for task in tasks] for name, tasks in registry.subsets().items()}
        owners[GRAPHS] = [suite.name for suite in registry.suites().values() if suite.picture_config]
        return {cls(suite, config) for config in configs for suite in owners.get(config, ())}

    @property
    def is_shipped(self) -> bool:
        return self.config in _shipped_files(self.suite)

    def is_in(self, builds: Manifest) -> bool:
        if not (build := builds.get(self.suite)):
            return False
        return self.config in build.configs if self.config in registry.subsets() else not build.full_counts


def _shipped_files(suite: str) -> dict[str, Path]:
    return {subset.name: subset.shipped for subset in registry.suites()[suite].subsets if subset.shipped}


def _cache_folder() -> Path:
    """A folder for this installation, so that an upgrade never finds an earlier one's rows, or deletes them."""
    files = (path for suite in registry.suites().values() for path in sorted(Path(suite.wording).parent.iterdir()))
    hashes = [file_hash(path) for path in files if path.suffix in _SUITE_FILES]
    return Path(pooch.os_cache("vgcure"), "datasets", digest(package_versions(), hashes)).resolve()


def _builds_in(folder: Path) -> Manifest:
    with suppress(VGCureError):
        return Dataset.open(folder).suites
    return {}


def _is_intact(folder: Path, file: DataFile) -> bool:
    with suppress(OSError):
        return file_hash(folder / file.path) == file.sha256
    return False


def _damaged(folder: Path, builds: Manifest, skipped: Collection[str] = ()) -> set[str]:
    """The suites that have a file, of any config but the ``skipped``, which is not as it was written."""
    files = ((suite, file) for suite, build in builds.items() for file in build.files if file.config not in skipped)
    return {suite for suite, file in files if not _is_intact(folder, file)}


@contextmanager
def _one_at_a_time(folder: Path) -> Iterator[None]:
    """Wait for any other process that is making the folder, where a second build would be refused."""
    lock = filelock.FileLock(f"{folder}.lock")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        try:
            held = lock.acquire(timeout=0)
        except filelock.Timeout:
            note(f"Waiting for another process that is making {folder}")
            held = lock.acquire()
    except OSError as error:
        raise VGCureError(
            f"Cannot write to the cache {folder.parent} ({first_line(error)}); set XDG_CACHE_HOME to another folder."
        ) from error
    with held:
        yield


def _subset_to_make(suite: str, wanted: Collection[Wanted], held: SuiteRecord | None) -> str:
    """The shipped subset that has all that is wanted and all that was held of a suite; empty if only the whole has."""
    configs = {rows.config for rows in wanted if rows.suite == suite}
    if held:
        configs |= held.configs & _shipped_files(suite).keys() if held.full_counts else held.configs
    return configs.pop() if len(configs) == 1 and configs <= _shipped_files(suite).keys() else ""


def _make(folder: Path, wanted: Collection[Wanted]) -> None:
    """Add what the folder lacks, and make again whatever in it is damaged."""
    builds = _builds_in(folder)
    if not builds:  # a build would refuse a folder whose card is lost
        shutil.rmtree(folder, ignore_errors=True)
    missing = {rows.suite for rows in wanted if not rows.is_in(builds)} | _damaged(folder, builds)
    # In the card's order, as writing a card reads a row of its first suite.
    subsets = {name: _subset_to_make(name, wanted, builds.get(name)) for name in registry.suites() if name in missing}
    for subset, group in groupby(subsets, subsets.get):
        suites = list(group)
        note(f"Making {subset or ', '.join(suites)} in {folder}; later runs will reuse it.")
        if subset:
            unpack({suite: Share.read(_shipped_files(suite)[subset]) for suite in suites}, folder)
        else:
            recipe = Recipe(Options(), registry.wording(), verbose=True)
            build_suites(chosen_suites(suites), folder, {}, recipe, None, Workers())


def cached_dataset(wanted: Collection[Wanted]) -> Dataset:
    """The default rows, with at least those that are wanted. A suite is a shipped subset until more of it is."""
    configs, folder = {rows.config for rows in wanted}, _cache_folder()
    wanted = {*wanted, *Wanted.named(configs & registry.subsets().keys())}  # a subset comes with every suite's share
    builds = _builds_in(folder)
    if not all(rows.is_in(builds) for rows in wanted) or _damaged(folder, builds, registry.tasks().keys() - configs):
        with _one_at_a_time(folder):
            _make(folder, wanted)
    return Dataset.open(folder)


def default_questions_id(name: str) -> str:
    """The ``questions_id`` that a suite has in the cache."""
    suite = registry.suites()[name]
    return SuiteRecord(recorded_recipe(suite, Recipe(suite.options(), registry.wording())), "", [], {}).questions_id


def _having(suite: str, ids: Collection[str]) -> set[Wanted]:
    """A shipped subset that has all of a suite's rows among ``ids``, or else their whole configs."""
    configs = {task.config for task in registry.suites()[suite].tasks}
    own = {name for name in ids if config_of(name) in configs}
    for subset, path in _shipped_files(suite).items():
        if own <= {row["id"] for row in Share.read(path).rows}:
            return {Wanted(suite, subset)}
    return Wanted.named(set(map(config_of, own)))


def find_dataset(location: str | Path | None, wanted: Iterable[Wanted] = (), ids: Collection[str] = ()) -> Dataset:
    """The dataset at ``location``, else ``VGCURE_DATASET``, else ``./vgcure``, else the default rows.

    Only ``./vgcure`` is passed over if it lacks a suite or a subset that is ``wanted``, or the suite of one of ``ids``.
    """
    wanted, of_ids = set(wanted), Wanted.named(set(map(config_of, ids)))
    if location or os.environ.get("VGCURE_DATASET") or not (wanted or of_ids):
        return Dataset.open(location)
    if nearby := Dataset.nearby():
        lacking = [rows for rows in wanted | of_ids if not rows.is_in(nearby.suites)]
        if not lacking:
            return nearby
        names = sorted({rows.config if rows.config in registry.subsets() else rows.suite for rows in lacking})
        note(f"{nearby.location} lacks rows of {', '.join(names)}, so the default rows are used in its place.")
    return cached_dataset(wanted.union(*(_having(suite, ids) for suite in {rows.suite for rows in of_ids})))


def find_configs(
    location: str | Path | None, configs: Collection[str], ids: Collection[str] = (), split: object = None
) -> Dataset:
    """As ``find_dataset``, for a reader who may also want training rows, which the default rows never have."""
    if location or split in ADDED_SPLITS:
        return Dataset.open(location)
    nearby, every = Dataset.nearby(), {*configs, *map(config_of, ids)}
    if nearby and not split and every <= data_files(nearby.builds).keys():
        return nearby
    if not nearby and (unknown := sorted(config for config in every if not Wanted.named([config]))):
        likely = get_close_matches(unknown[0], [*registry.tasks(), *registry.subsets()], 1, 0)
        raise VGCureError(f"There is no config {unknown[0]!r}; did you mean {likely[0]}?")
    return find_dataset(None, Wanted.named(configs), ids)
