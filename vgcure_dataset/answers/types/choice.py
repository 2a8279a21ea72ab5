"""One of two nodes that the question names: the one that has more of something."""

import re

from ...core import Row
from ..reading.list_reader import ListReader
from ..reading.prose import NEGATED, assertions, cue
from ..reading.vocabulary import TOKEN
from .names import Names

_REJECTED = re.compile(rf"\b(?:than|not|compared (?:to|with)) (?:does |is )?[\"']?{TOKEN}")
_CHOOSING = cue("more, most, answer, choose, pick")
_AGAINST = cue("fewer, less, least, same, equal, equally, tie, tied, both, neither, or, whether")


class ChoiceReader(ListReader):
    """Either name would otherwise be taken to restate the question, so this reader is given no row."""

    def accounts_for(self, answer: list[str], text: str) -> bool:
        return super().accounts_for(answer, _REJECTED.sub("", text))

    def stated_choice(self, text: str) -> list[str] | None:
        """The one name that the last sentence about the choice does not reject.

        >>> read("choice", "Oslo is the object of more facts than Rome.", nodes=["Oslo", "Rome"])
        ['Oslo']
        """
        choosing = [said for said in assertions(text) if _CHOOSING.search(said) or _AGAINST.search(said)]
        sentence = _REJECTED.sub("", choosing[-1]) if choosing else ""
        names = set(self.vocabulary.names(sentence))
        return list(names) if len(names) == 1 and not (_AGAINST.search(sentence) or NEGATED.search(sentence)) else None

    statement_rules = (stated_choice,)


class Choice(Names):
    name = "choice"

    def reader(self, row: Row) -> ListReader:
        return ChoiceReader({}, self.vocabulary(row))
