"""Gold answers as text, and back. This is exact, unlike the reading of a model's reply."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache

_NEEDS_QUOTES = re.compile(r'[,\[\]"]|^\s|\s$')


def write_list(names: Sequence[str], quoted: bool = False) -> str:
    """``[E4, E7]``; as JSON if a name holds a comma, a bracket or a quote."""
    if quoted or any(map(_NEEDS_QUOTES.search, names)):
        return json.dumps(list(names), ensure_ascii=False)
    return f"[{', '.join(names)}]"


@lru_cache(maxsize=16_384)
def _bare_names(text: str) -> tuple[str, ...]:
    """A large run has a few lists many times over, and they can share their names."""
    return tuple(name.strip() for name in text.strip().strip("[]").split(",") if name.strip())


def read_list(text: str) -> list[str]:
    if '"' in text:
        return json.loads(text)
    return list(_bare_names(text))


def write_lists(lists: Sequence[Sequence[str]]) -> str:
    """``[[E1, E4], [E4, E7]]``; all as JSON if any name needs that."""
    quoted = any(_NEEDS_QUOTES.search(name) for names in lists for name in names)
    return f"[{', '.join(write_list(names, quoted) for names in lists)}]"


def write_paths(paths: Sequence[Sequence[str]]) -> str:
    return f"Yes. {write_lists(paths)}" if paths else "No"


def read_paths(text: str) -> list[list[str]]:
    if '"' in text:
        return json.loads(text[text.index("[") :])
    return [read_list(path) for path in re.findall(r"\[[^\[\]]+\]", text)]
