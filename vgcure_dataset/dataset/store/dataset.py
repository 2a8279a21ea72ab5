"""Reading a built dataset, from a folder or from the Hub."""

import glob
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, cast

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...core import Row, registry
from ...core.row import config_of
from ...core.support.errors import VGCureError, first_line
from ...core.wording import Wording
from .manifest import (
    ADDED_SPLITS,
    CARD,
    DataFile,
    Manifest,
    SuiteRecord,
    by_split,
    data_files,
    data_paths,
    is_added_split,
    lost_card,
    read_header,
    read_manifest,
    suite_of,
)
from .schema import GRAPHS

DEFAULT_FOLDER = "vgcure"
_HUB_ID = re.compile(r"(?P<repo>\w[\w.-]*/\w[\w.-]*)(?:@(?P<revision>.+))?")


def default_location() -> str:
    return os.environ.get("VGCURE_DATASET") or DEFAULT_FOLDER


def _from_hub(repo_id: str, file: str, revision: str | None) -> Path:
    from huggingface_hub import hf_hub_download  # slow to import

    try:
        return Path(hf_hub_download(repo_id, file, repo_type="dataset", revision=revision))
    except Exception as error:  # its errors, and its HTTP client's, share no base class
        raise VGCureError(
            f"{repo_id} is not a folder, and the Hub did not give its {file} ({type(error).__name__}); "
            "check the name, the network and `hf auth login`, or run `vgcure build`. "
            f"For use offline, first run `hf download {repo_id} --repo-type dataset`."
        ) from error


def _cells(column: pa.Array) -> list[Any]:
    """A column's values, with one copy of each text."""
    if not pa.types.is_string(column.type):
        return list(column.to_pylist())
    encoded = column.dictionary_encode(null_encoding="encode")
    return cast(list[Any], encoded.dictionary.to_numpy(zero_copy_only=False)[encoded.indices.to_numpy()].tolist())


def _rows_of(split: str) -> str:
    return "training rows" if split == "train" else f"{split} rows"


@dataclass(frozen=True)
class Dataset:
    """Rows are read from each suite's own split, or else through ``in_split``."""

    location: str  # an absolute path, or a Hub id
    header: dict[str, Any]
    builds: Manifest  # all of them
    commit: str | None = None  # on the Hub, the one that the card and every file are read from
    split: str = ""  # that rows are read from; empty for each suite's own
    _subset_ids: dict[str, Mapping[str, Set[str]]] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def open(cls, location: str | Path | None = None) -> "Dataset":
        """Open ``location``, else ``VGCURE_DATASET``, else ``./vgcure``."""
        location = str(location or default_location())
        commit = None
        if (hub := _HUB_ID.fullmatch(location)) and not Path(location).exists():
            location, card = hub["repo"], _from_hub(hub["repo"], CARD, hub["revision"])
            commit = card.parent.name  # the cache has a folder for each commit
        else:
            location = str(Path(location).expanduser().resolve())
            card = Path(location, CARD)
        header = read_header(card)
        manifest = read_manifest(header, location)
        if manifest is None and data_paths(card.parent):
            raise lost_card(location)
        if manifest is None:
            raise VGCureError(
                f"No VGCure dataset at {location}; run `vgcure build`, or set VGCURE_DATASET to a folder or Hub id."
            )
        return cls(location, header, manifest, commit)

    @classmethod
    def nearby(cls) -> "Dataset | None":
        """``VGCURE_DATASET`` if that is set, else ``./vgcure`` if it is there."""
        return cls.open() if os.environ.get("VGCURE_DATASET") or Path(DEFAULT_FOLDER, "data").is_dir() else None

    @cached_property
    def suites(self) -> Manifest:
        """The build of each suite that rows are read from."""
        if self.split:
            return {suite_of(name): record for name, record in self.builds.items() if record.split == self.split}
        return {name: record for name, record in self.builds.items() if not is_added_split(name)}

    def in_split(self, split: str) -> "Dataset":
        """The same dataset, as all of its rows in one split."""
        return replace(self, split=split)

    @property
    def training(self) -> "Dataset":
        return self.in_split("train")

    def of_suite(self, suite: str) -> "Dataset":
        """The same dataset, as one suite's rows. Its subsets then have only that suite's share."""
        return replace(self, builds={suite: self.suites[suite]})

    @property
    def address(self) -> str:
        """What would open this very build again."""
        return f"{self.location}@{self.commit}" if self.commit else self.location

    @property
    def local(self) -> bool:
        return Path(self.location).is_absolute()

    @cached_property
    def files(self) -> dict[str, list[DataFile]]:
        return data_files(self.suites)

    def count(self, config: str) -> int:
        return sum(file.rows for file in self.files.get(config, ()))

    def full_count(self, config: str) -> int:
        """The rows of a config in its whole build. That is more than ``count`` if only a subset of it is here."""
        return sum(build.full_counts.get(config, 0) for build in self.suites.values()) or self.count(config)

    def _lacks(self, suite: str) -> VGCureError:
        if suite in self.suites:
            return VGCureError(f"{self.location} has only a subset of {suite}; run `vgcure build {suite}`.")
        if self.split:
            return VGCureError(
                f"{self.location} has no {_rows_of(self.split)} of {suite}; "
                f"run `vgcure build {suite} --split {self.split}`."
            )
        others = [record.split for name, record in self.builds.items() if suite_of(name) == suite]
        held = f"only {' and '.join(map(_rows_of, others))} of {suite}" if others else f"no {suite} suite"
        return VGCureError(f"{self.location} has {held}; run `vgcure build {suite}`.")

    def _lacks_subset(self, what: str, suites: Iterable[str]) -> VGCureError:
        return VGCureError(
            f"{self.location} has no {what}, as it is older, imported or of other suites; "
            f"run `vgcure build {' '.join(dict.fromkeys(suites))}` with the same options, which keeps every row and "
            "id, and adds it."
        )

    def record(self, config: str) -> SuiteRecord:
        """The build that ``config`` came from. For a subset that suites share, it is the first of their builds."""
        for record in self.suites.values():
            if config in record.configs:
                return record
        if config in registry.subsets():
            raise self._lacks_subset(f"config {config}", (task.suite for task in registry.subsets()[config]))
        task = registry.tasks().get(config)
        if task and (task.suite not in self.suites or self.suites[task.suite].full_counts):
            raise self._lacks(task.suite)
        if task and not registry.suites()[task.suite].draws:
            raise VGCureError(f"No graph in {self.location} allows such a question; `vgcure show` lists its configs.")
        raise VGCureError(
            f"{self.location} has no config {config!r}; `vgcure show` lists its configs, "
            "and `vgcure build` with enough --graphs makes them all."
        )

    def require(self, config: str, subset: str = "") -> None:
        """Raise ``VGCureError``, with the remedy, unless it has a task's rows: those in ``subset``, or else all."""
        suite, record = registry.tasks()[config].suite, self.record(config)
        if not subset and record.full_counts:
            raise self._lacks(suite)
        if subset and subset not in record.configs:
            raise self._lacks_subset(f"share of {suite} in {subset}", [suite])
        if subset and config not in self.subset_ids(subset):
            raise VGCureError(f"{subset} has no rows of {config}.")

    def wording(self, config: str) -> Wording:
        """The words that ``config`` was built with."""
        return registry.wording(self.record(config).recipe["wording"])

    def path(self, file: DataFile) -> Path:
        return Path(self.location, file.path) if self.local else _from_hub(self.location, file.path, self.commit)

    @contextmanager
    def _reading(self, what: str) -> Iterator[None]:
        try:
            yield
        except (OSError, pa.ArrowException) as error:
            raise VGCureError(
                f"Cannot read {what} in {self.location} ({first_line(error)}); run `vgcure build` again."
            ) from error

    def _row_groups(self, config: str) -> Iterator[tuple[pq.ParquetFile, int]]:
        self.record(config)
        for file in self.files[config]:
            with self._reading(file.path), pq.ParquetFile(self.path(file)) as parquet:
                yield from ((parquet, group) for group in range(parquet.num_row_groups))

    def batches(self, config: str, columns: Sequence[str] | None = None) -> Iterator[pa.RecordBatch]:
        size = 32 if columns is None or "image" in columns else 4096  # a picture and its geometry may be 300 KB
        for parquet, group in self._row_groups(config):
            with self._reading(config):
                yield from parquet.iter_batches(size, [group], columns, use_threads=False)

    def rows(self, config: str, columns: Sequence[str] | None = None) -> Iterator[Row]:
        """A config's rows in order. ``image`` is ``{"bytes": FILE, "path": None}``."""
        for batch in self.batches(config, columns):
            names, cells = batch.schema.names, list(map(_cells, batch))  # by rows is slower
            yield from (cast(Row, dict(zip(names, row, strict=True))) for row in zip(*cells, strict=True))

    def rows_where(
        self, config: str, key: str, values: Collection[str], columns: Sequence[str] | None = None
    ) -> Iterator[Row]:
        """The rows whose ``key`` has one of some values, without the cost of the row groups that have none."""
        wanted = pa.array(list(values), pa.string())
        for parquet, group in self._row_groups(config):
            with self._reading(config):
                is_wanted = pc.is_in(parquet.read_row_group(group, [key])[key], wanted)
                if pc.any(is_wanted).as_py():
                    yield from parquet.read_row_group(group, columns, use_threads=False).filter(is_wanted).to_pylist()

    def subset_ids(self, subset: str) -> Mapping[str, Set[str]]:
        """The ids of a subset's rows, by the config that each is a copy from."""
        if subset not in self._subset_ids:
            ids: dict[str, set[str]] = {}
            for row in self.rows(subset, ["id"]):
                ids.setdefault(config_of(row["id"]), set()).add(row["id"])
            self._subset_ids[subset] = ids
        return self._subset_ids[subset]

    def pictures_of(self, ids: Collection[str]) -> Iterator[Row]:
        """Some rows' ``id``, ``image`` and ``geometry``, wherever that is kept."""
        for config in sorted(set(map(config_of, ids)) & self.files.keys()):
            rows = list(self.rows_where(config, "id", ids, ["id", "graph_id", "image", "geometry"]))
            if GRAPHS in self.record(config).configs:
                graphs = self.rows_where(GRAPHS, "graph_id", [r["graph_id"] for r in rows], ["graph_id", "geometry"])
                geometry = {graph["graph_id"]: graph["geometry"] for graph in graphs}
                rows = [row | {"geometry": geometry[row["graph_id"]]} for row in rows]
            yield from rows

    def load(self, config: str, **options: Any) -> Any:
        """``datasets.load_dataset`` for one config, in all of its splits or in the one that is asked for."""
        splits, wanted = by_split(data_files(self.builds).get(config, ())), options.get("split")
        if not splits or (wanted in ("test", *ADDED_SPLITS) and wanted not in splits):
            (self.in_split(wanted) if wanted in ADDED_SPLITS else self).record(config)
        import datasets  # slow to import

        if self.commit and (options.get("streaming") or "revision" in options):
            return datasets.load_dataset(self.location, config, **{"revision": self.commit} | options)
        # By its files, as datasets would read the card again, ask the Hub for it, and take brackets for a pattern.
        files: dict[str, list[str]] = {}
        for file in splits.get(str(wanted)) or chain(*splits.values()):
            if not self.path(file).is_file():
                raise VGCureError(f"{self.location} lacks {file.path}; run `vgcure build` again.")
            files.setdefault(file.split, []).append(glob.escape(str(self.path(file))))
        return datasets.load_dataset("parquet", config, data_files=files, **options)
