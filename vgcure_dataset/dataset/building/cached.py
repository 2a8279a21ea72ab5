"""Datasets that are made on first use, in the user's cache folder."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock
import pooch

from ...core import Options, Recipe, registry
from ...core.support.errors import VGCureError, first_line
from ...core.support.progress import note
from ...core.support.seeds import digest
from ...core.support.workers import Workers
from ..store.dataset import Dataset
from ..store.manifest import package_versions
from ..store.writer import file_hash
from .build import build_suites, chosen_suites
from .shipped import Share, unpack

_SUITE_FILES = (".py", ".yaml", ".xz")


def _cache_folder() -> Path:
    """A folder for this installation, so that an upgrade never finds an earlier one's rows, or deletes them."""
    files = (path for suite in registry.suites().values() for path in sorted(Path(suite.wording).parent.iterdir()))
    hashes = [file_hash(path) for path in files if path.suffix in _SUITE_FILES]
    return Path(pooch.os_cache("vgcure"), "datasets", digest(package_versions(), hashes)).resolve()


def _intact_suites(folder: Path) -> set[str]:
    with suppress(VGCureError):
        builds = Dataset.open(folder).suites
        return {name for name, build in builds.items() if all((folder / file.path).is_file() for file in build.files)}
    return set()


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


def shipped_files(subset: str) -> dict[str, Path]:
    """The files in which suites ship their rows of a subset, by suite."""
    return {
        suite.name: share.shipped
        for suite in registry.suites().values()
        for share in suite.subsets
        if share.name == subset and share.shipped
    }


def cached_dataset(suites: Sequence[str], subset: str = "") -> Dataset:
    """A dataset with the default builds of some suites, or with at least their rows of ``subset``.

    If the package ships those rows, the dataset has that whole subset and nothing else. Otherwise it has whole suites,
    with any that earlier calls built.
    """
    shipped = shipped_files(subset)
    is_shipped = bool(shipped) and shipped.keys() >= set(suites)
    wanted = set(shipped) if is_shipped else {suite.name for suite in chosen_suites(suites)}
    folder = _cache_folder() / (subset if is_shipped else "default-builds")
    if wanted - _intact_suites(folder):
        with _one_at_a_time(folder):
            intact = _intact_suites(folder)
            if not intact:  # a build would refuse a folder whose card is lost
                shutil.rmtree(folder, ignore_errors=True)
            if missing := sorted(wanted - intact):
                note(f"Making {subset if is_shipped else ', '.join(missing)} in {folder}; later runs will reuse it.")
                if is_shipped:
                    unpack({suite: Share.read(path) for suite, path in shipped.items()}, folder)
                else:
                    recipe = Recipe(Options(), registry.wording(), verbose=True)
                    build_suites(chosen_suites(missing), folder, {}, recipe, None, Workers())
    return Dataset.open(folder)
