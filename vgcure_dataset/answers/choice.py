"""One of two nodes that the question names: the one that has more of something."""

import re
from collections.abc import Sequence

from ..core import Row
from .names import Names
from .reading.lists import ListReader
from .reading.prose import NEGATED, assertions, cue
from .reading.reader import Rule
from .reading.vocabulary import TOKEN, relation_names

_REJECTED = re.compile(rf"\b(?:than|not|compared (?:to|with)) (?:does |is )?[\"']?{TOKEN}")
_CHOOSING = cue("more, most, answer, choose, pick")
_AGAINST = cue("fewer, less, least, same, equal, equally, tie, tied, both, neither, or, whether")


class ChoiceReader(ListReader):
    """Either name would otherwise be taken to restate the question, so this reader is not given it."""

    def statements(self) -> Sequence[Rule[list[str]]]:
        return (self.stated_choice,)

    def stated_choice(self, text: str) -> list[str] | None:
        """As in "A is the object of more facts than B", in the last sentence that chooses."""
        choosing = [
            sentence for sentence in assertions(text) if _CHOOSING.search(sentence) or _AGAINST.search(sentence)
        ]
        sentence = _REJECTED.sub("", choosing[-1]) if choosing else ""
        names = set(self.vocabulary.names(sentence))
        return list(names) if len(names) == 1 and not (_AGAINST.search(sentence) or NEGATED.search(sentence)) else None


class Choice(Names):
    name = "choice"

    def reader(self, row: Row) -> ListReader:
        return ChoiceReader(self.vocabulary(row), others=relation_names(row))
