"""The words of every prompt: ``wording.yaml``, and any entries that a user replaces."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, Self

import yaml

from .errors import VGCureError, first_line

WORDING_FILE = Path(__file__).with_name("wording.yaml")


def _flattened(tree: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(tree, dict | list):
        for name, branch in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from _flattened(branch, f"{key}.{name}" if key else str(name))
    else:
        yield key, " ".join(tree.split()) if isinstance(tree, str) else tree


@cache
def _standard() -> dict[str, str]:
    return dict(_flattened(yaml.safe_load(WORDING_FILE.read_bytes())))


def _slots(text: str) -> set[str] | None:
    try:
        parts = list(Formatter().parse(text))
    except ValueError:
        return None
    return None if any(part[2] or part[3] for part in parts) else {p[1] for p in parts if p[1] is not None}


@dataclass(frozen=True)
class Wording:
    """One-line templates by dotted key, such as ``vgcure.forms.DQ.directed.claim``."""

    replaced: Mapping[str, str] = field(default_factory=dict)

    def __getitem__(self, key: str) -> str:
        return self.replaced.get(key) or _standard()[key]

    def __contains__(self, key: str) -> bool:
        return key in _standard()

    def fill(self, key: str, /, **slots: object) -> str:
        return self[key].format(**slots)

    def keys(self, prefix: str) -> list[str]:
        return [key for key in _standard() if key.startswith(prefix + ".")]

    @classmethod
    def from_file(cls, path: str | Path) -> Self:
        """Read a whole or partial copy of the wording file."""
        remedy = f"start from a copy of {WORDING_FILE}"
        try:
            entries = dict(_flattened(yaml.safe_load(Path(path).read_bytes())))
        except (OSError, yaml.YAMLError, RecursionError) as error:
            raise VGCureError(f"Cannot read the wording file {path} ({first_line(error)}); {remedy}.") from error
        for key, text in entries.items():
            if key not in _standard():
                raise VGCureError(f"The wording file {path} has an unknown entry {key!r}; {remedy}.")
            wanted = _slots(_standard()[key]) or set()
            if not isinstance(text, str) or not text or _slots(text) != wanted:
                slots = ", ".join(f"{{{slot}}}" for slot in sorted(wanted)) or "none"
                raise VGCureError(
                    f"{key} in {path} must be text with the standard slots ({slots}); double any other brace."
                )
        return cls({key: text for key, text in entries.items() if text != _standard()[key]})
