"""A list of basic colour words."""

import re

from ..core import Row, reasons
from .names import NameList, listed
from .reading.vocabulary import Vocabulary

BASIC_COLOURS = ("red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "white", "gray")


class Colours(NameList):
    """Exactly a set of colours. A shade counts as its basic colour."""

    name = "colours"

    def read(self, reply: str, row: Row) -> list[str] | None:
        reply = re.sub(r"\b(?:light|dark|bright|pale)[ -]?", "", reply, flags=re.I)
        reply = re.sub(r"\bviolet\b", "purple", reply, flags=re.I)
        for name in re.findall(r'"(.+)"', row.get("question") or ""):  # "Red Sox" is not an answer
            reply = reply.replace(name, "it") if name.lower() not in BASIC_COLOURS else reply
        return listed(reply, Vocabulary(names=BASIC_COLOURS), "")

    def explain(self, parsed: list[str], gold: list[str], row: Row) -> str:
        return reasons.INCOMPLETE if set(parsed) <= set(gold) else reasons.OTHER
