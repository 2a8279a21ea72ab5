"""One copy of each row, however many runs answer it."""

import sys

from ..core import Row
from ..store.dataset import Dataset
from .logs import COLUMNS


class RowPool:
    def __init__(self) -> None:
        self._rows: dict[str, Row] = {}
        self._configs: dict[tuple[str, str], list[Row]] = {}

    def shared(self, row: Row) -> Row:
        """An equal row that was seen before, or else this one. Variants of a build have other rows under one id."""
        known = self._rows.get(row["id"])
        if known == row:
            return known
        if graph := row["graph"]:  # it is most of a row, and dozens have each
            row["graph"] = sys.intern(graph)
        self._rows[row["id"]] = row
        return row

    def of_config(self, dataset: Dataset, config: str) -> list[Row]:
        key = dataset.address, config
        if key not in self._configs:
            self._configs[key] = list(map(self.shared, dataset.rows(config, COLUMNS)))
        return self._configs[key]
