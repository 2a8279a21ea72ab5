"""The words of every prompt: each suite's wording file, and any entries that a user replaces."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from string import Formatter
from typing import NamedTuple, Self

import yaml

from .support.errors import VGCureError, first_line

SHARED_WORDING = Path(__file__).with_name("wording.yaml")


def _flattened(tree: object, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(tree, dict | list):
        for name, branch in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from _flattened(branch, f"{key}.{name}" if key else str(name))
    else:
        yield key, " ".join(tree.split()) if isinstance(tree, str) else ""


def read_entries(path: Path) -> dict[str, str]:
    """A wording file's entries by dotted key. One that is not text is empty."""
    return dict(_flattened(yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))))


def _slots(text: str) -> set[str] | None:
    """The slots of a template; None if it is malformed, or formats a slot in some special way."""
    try:
        parts = list(Formatter().parse(text))
    except ValueError:
        return None
    if any(specification or conversion for _, _, specification, conversion in parts):
        return None
    return {slot for _, slot, _, _ in parts if slot is not None}


class Frame(NamedTuple):
    """The parts of a prompt other than its question."""

    description: str  # of the picture
    lead: str = ""  # before the question, on its line
    reply: str = ""  # the form that the reply should take

    def around(self, question: str) -> str:
        asking = f"{self.lead} {question}" if self.lead else question
        return "\n".join(line for line in (self.description, asking, self.reply) if line)


@dataclass(frozen=True)
class Wording:
    """One-line templates by dotted key, such as ``vna.balance.question``."""

    standard: Mapping[str, str] = field(repr=False)
    replaced: Mapping[str, str] = field(default_factory=dict)

    def __getitem__(self, key: str) -> str:
        return self.replaced.get(key) or self.standard[key]

    def __contains__(self, key: str) -> bool:
        return key in self.standard

    def fill(self, key: str, /, **slots: object) -> str:
        return self[key].format(**slots)

    def keys(self, prefix: str) -> list[str]:
        return [key for key in self.standard if key.startswith(prefix + ".")]

    def changed_by(self, path: str | Path | None) -> Self:
        """This wording with the entries of a user's file, if there is one: a whole or partial copy of ours."""
        if not path:
            return self
        remedy = f"copy its entries from the wording.yaml files under {Path(__file__).parent.parent}"
        try:
            entries = read_entries(Path(path))
        except (OSError, yaml.YAMLError, RecursionError) as error:
            raise VGCureError(f"Cannot read the wording file {path} ({first_line(error)}); {remedy}.") from error
        for key, text in entries.items():
            if key not in self:
                raise VGCureError(f"The wording file {path} has an unknown entry {key!r}; {remedy}.")
            wanted = _slots(self.standard[key]) or set()
            if not text or _slots(text) != wanted:
                slots = ", ".join(f"{{{slot}}}" for slot in sorted(wanted)) or "none"
                raise VGCureError(
                    f"{key} in {path} must be text with the standard slots ({slots}); double any other brace."
                )
        return replace(self, replaced={key: text for key, text in entries.items() if text != self.standard[key]})
