"""Which of a picture's names a text is, or is a slip for."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache

from ...core.namesakes import shown
from ...graphs.parsing.diagram import shown_text
from .vocabulary import Vocabulary

SHORTEST_WITH_A_SLIP, LONGEST_WITH_A_SLIP = 8, 600  # characters, without spaces
LEAST_LIKENESS = 0.85  # the share of their characters that a slip and its name have in common
MOST_TRIED = 600  # texts of one reply that may be slips

_SIGNS = {"≤": "<=", "≥": ">=", "≠": "!=", "×": "*", "→": "->", "←": "<-", "_": " "} | dict.fromkeys("–—−‐‑", "-")
_UNSEEN = re.compile(r"[`\"'’‘“”\0\u0300-\u036f\u00ad\u200b-\u200d\ufe0f]|\*\*")
_NUMBER = re.compile(
    r"\d+|\b(?:[IVX]{2,4}|(?<=\w )[A-Za-z]$|(?i:zero|one|two|three|four|five|six|seven|eight|nine|ten"
    r"|first|second|third|fourth|fifth))\b"
)


@lru_cache(maxsize=16_384)
def key(text: str) -> str:
    """What is left of a text when markup, case, accents, quotes, spacing and end punctuation are ignored.

    >>> key("Is the <b>Café</b>\\\\nopen?"), key("Web 1 2")
    ('isthecafeopen', 'web1 2')
    """
    text = shown_text(shown(text))
    bare = _UNSEEN.sub("", unicodedata.normalize("NFKD", text.translate(str.maketrans(_SIGNS)))).casefold()
    bare = re.sub(r"^the |(?<!\d) | (?!\d)", "", " ".join(bare.split()))
    return bare.rstrip(".?!:;,。") or bare or text


def _numbers(text: str) -> list[str]:
    """With any letter that stands for one, as in "Plan B", and the signs that compare or join them."""
    numbers = [number.lower() for number in _NUMBER.findall(shown_text(shown(text)).rstrip(".?!"))]
    return numbers + re.findall(r"[<>]=?|!=|[-+*/](?=\d)", key(text))


def likeness(text: str, name: str) -> float:
    """From 0 to 1. It is 0 unless the text is the name, or a small slip in a long name whose numbers it has.

    >>> likeness("Knead the dugh", "Knead the dough") > 0, likeness("Web server 1", "Web server 2")
    (True, 0.0)
    """
    one, other = key(text), key(name)
    if one == other:
        return 1.0
    if not SHORTEST_WITH_A_SLIP <= len(other) <= LONGEST_WITH_A_SLIP or _numbers(text) != _numbers(name):
        return 0.0
    matcher = SequenceMatcher(None, one, other, autojunk=False)
    ratio = matcher.real_quick_ratio() >= LEAST_LIKENESS and matcher.ratio()
    return ratio if ratio >= LEAST_LIKENESS else 0.0


@lru_cache(maxsize=4096)
def _trigrams(text: str) -> frozenset[str]:
    return frozenset(text[place : place + 3] for place in range(min(len(text), LONGEST_WITH_A_SLIP) - 2))


class Spelling:
    """The names of a picture, for one reply."""

    def __init__(self, names: Iterable[str]) -> None:
        self.tags = Vocabulary("E", names)
        self.numbered = self.tags.numbered  # if so, any E7 is a name, and nothing is a slip
        self.by_key: dict[str, list[str]] = {}
        for name in self.tags.listed:
            self.by_key.setdefault(key(name), []).append(name)
        self._all_keys = "\n".join(self.by_key)
        self._slips: dict[str, str | None] = {}

    def tags_in(self, text: str) -> list[str]:
        return self.tags.names(self.tags.encode(text))

    def knows(self, text: str) -> bool:
        return bool(re.fullmatch(r"(?:node)?e\d+", key(text))) if self.numbered else key(text) in self.by_key

    def recognises(self, text: str) -> bool:
        return self.knows(text) or self.slip_for(text) is not None

    def holds(self, separator: str) -> bool:
        """Whether any name has this comma or arrow in it."""
        return key(separator) in self._all_keys

    def nodes_for(self, text: str) -> list[str]:
        """The nodes that a text may mean."""
        return self.by_key.get(key(text) if self.knows(text) else self.slip_for(text) or "", [])

    def spelt(self, text: str) -> str:
        """The text as the picture has it, if it is a name. Of names such as "Done" and "Done?", the closest."""
        if self.numbered:
            return key(text).removeprefix("node").upper() if self.knows(text) else text
        names = [shown(name) for name in self.by_key.get(key(text), ())]
        if text in names or not names:
            return text
        letters = "".join(shown_text(text).casefold().split())
        return next((name for name in names if "".join(name.casefold().split()) == letters), names[0])

    def slip_for(self, text: str) -> str | None:
        """The key of the one name that is most like a text which is no name."""
        if text not in self._slips and not self.numbered and len(self._slips) < MOST_TRIED:
            own = _trigrams(key(text))
            shared = {name: len(own & _trigrams(name)) / max(1, len(own), len(_trigrams(name))) for name in self.by_key}
            likely = sorted((name for name in shared if shared[name] > 0.3), key=shared.__getitem__)[-3:]
            *_, second, best = sorted(
                [(0.0, "")] * 2 + [(likeness(text, self.by_key[name][0]), name) for name in likely]
            )
            self._slips[text] = best[1] if best[0] > second[0] else None
        return self._slips.get(text)
