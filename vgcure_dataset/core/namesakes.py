"""Nodes that show the same text. A graph needs a name for each, so they are numbered: ``End ‹1›`` and ``End ‹2›``."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

MARK = re.compile(r" ‹\d+›")


def shown(name: str) -> str:
    """The text that a node shows."""
    return MARK.sub("", name) if "‹" in name else name


def marked(text: str, number: int) -> str:
    return f"{text} ‹{number}›"


def numbered(texts: Sequence[str]) -> list[str]:
    """A name for each text. Letter case and spacing do not tell nodes apart.

    >>> numbered(["End", "Start", "end"])
    ['End ‹1›', 'Start', 'end ‹2›']
    """
    keys = ["".join(unicodedata.normalize("NFKC", text).casefold().split()) for text in texts]
    counts, seen, names = Counter(keys), Counter[str](), []
    for text, key in zip(texts, keys, strict=True):
        seen[key] += 1
        names.append(marked(text, seen[key]) if counts[key] > 1 else text)
    return names
