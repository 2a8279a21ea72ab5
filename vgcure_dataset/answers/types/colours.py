"""A list of basic colour words."""

import re

from ...core import Row, reasons
from ..reading.list_reader import ListReader
from ..reading.vocabulary import Vocabulary, node_names
from .names import NameList

BASIC_COLOURS = ("red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "white", "gray")
_OTHER_NAMES = {"violet": "purple", "grey": "gray"}


class ColourReader(ListReader):
    """A list whose names are the basic colours.

    >>> read("colours", "The node is filled with light violet.")
    ['purple']
    """

    def __init__(self, row: Row) -> None:
        super().__init__({}, Vocabulary(names=BASIC_COLOURS))
        quoted = re.findall(r'"(.+)"', row.get("question") or "")
        self.names = [name for name in (*quoted, *node_names(row).listed) if name.lower() not in BASIC_COLOURS]

    def prepare(self, text: str) -> str:
        for name in sorted(self.names, key=len, reverse=True):  # "Red Sox" is not an answer
            text = text.replace(name, "it") if re.search("|".join(BASIC_COLOURS), name, re.I) else text
        text = re.sub(r"\b(?:light|dark|bright|pale|sky)[ -]?", "", text, flags=re.I)
        text = re.sub(r"\b(?:violet|grey)\b", lambda word: _OTHER_NAMES[word[0].lower()], text, flags=re.I)
        text = re.sub(r"\b(?:filled|colou?red|shaded|drawn|shown)(?: (?:with|in))?(?: an?)? ", "", text)
        text = re.sub(r"\b(?:black|white) (?:text|outlines?|borders?|background|labels?|arrows?)", "", text)
        return super().prepare(text)


class Colours(NameList):
    """Exactly a set of colours. A shade counts as its basic colour."""

    name = "colours"

    def reader(self, row: Row) -> ListReader:
        return ColourReader(row)

    def explain(self, parsed: list[str], gold: list[str], row: Row) -> str:
        return reasons.INCOMPLETE if set(parsed) <= set(gold) else reasons.OTHER
