"""Finding the lists and chains of nodes in some text."""

import re

from .prose import CUT
from .vocabulary import TOKEN, Vocabulary

Walk = list[str]

_ARROW = r"(?:[-–—=]{1,3}>?|→|⟶|➔|➝|➡|⇒|↔|<-{1,2}>|>)"
_RELATION = r"[(\[]?(?:via )?R\d{1,6}[)\]]?"
STEP = rf" ?(?:(?:{_ARROW} ?)?{_RELATION} ?)?{_ARROW} ?(?:{_RELATION} ?)?"  # "->", "-R2->", "(R2) ->"
_STEP_IN_WORDS = r",? (?:and )?(?:then |finally )?(?:on )?to "
_WALK = re.compile(
    rf"{TOKEN}(?:{STEP}{TOKEN})++|{TOKEN}(?:{_STEP_IN_WORDS}{TOKEN}){{2,}}+|{TOKEN}(?:, ?{TOKEN})++"
    rf"|[\[(](?P<listed>[^\[\](){CUT}]*+)(?:[\])]|(?P<unclosed>$))"
)


def distinct(walks: list[Walk]) -> list[Walk]:
    return [list(walk) for walk in dict.fromkeys(map(tuple, walks))]


def _joined(ends: list[str]) -> list[Walk]:
    """The walk along edges such as {"from": E1, "to": E2}, if each starts where the last one ended."""
    sources, targets = ends[::2], ends[1::2]
    return [[ends[0], *targets]] if targets and sources[1:] == targets[:-1] else []


def walks_in(text: str, vocabulary: Vocabulary) -> list[Walk]:
    """Every list or chain of two or more names. In square brackets, an invented name is part of the walk."""
    found = []
    for match in _WALK.finditer(text):
        listed = match["listed"]
        if listed is not None and re.search(TOKEN + STEP, listed):
            found += walks_in(listed, vocabulary)  # chains in brackets
        elif listed is not None and "{" in listed:
            found += _joined(vocabulary.names(listed))
        elif match["unclosed"] is None or not found:  # a last path that stops short is no path
            items = vocabulary.items(listed or "") if match[0].startswith("[") else vocabulary.names(match[0])
            names = [name for name in items if vocabulary.knows(name) or not re.fullmatch(r"R\d+", name)]
            if len(names) > 1 and any(map(vocabulary.knows, names)):
                found.append(names)
    return found
