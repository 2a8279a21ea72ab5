"""Edges in prose, and in a bare list of tags such as ``[[E1, E2]]``."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise

from ...core.row import is_directed
from .edge_lines import SUMMING_UP
from .json_fields import Field
from .prose import CUT, HYPOTHETICAL, NEGATED, assertions
from .reader import Reader
from .route_candidates import STEP
from .vocabulary import QUOTE_BY_A_NAME, TOKEN

Pairs = list[list[str]]

_PAIR = rf"[\[({{] ?{TOKEN} ?, ?{TOKEN} ?[\])}}]"  # [E1, E2] or (E1, E2)
_CHAIN = rf"{TOKEN}(?:(?:{STEP}| to ){TOKEN})++"  # E1-E2, or E1 - E2 - E3
_JOINED = r" ?(?::|→|->|[-–]| (?:is )?(?:connected|connects|joined|linked|adjacent) (?:to|with):?) ?"
_ADJACENCY = rf"^(?:- )?({TOKEN}){_JOINED}[\[{{]?({TOKEN}(?:(?:,? and |, ?){TOKEN})*+)[\]}}]?[.,]?$"  # E1: E2, E3
_LIST = rf"[\[{{] ?(?:(?:{_PAIR}|{_CHAIN})[ ,]*+)++[\]}}]"
_GROUP = rf"[\[({{](?=[^\[\](){{}},]{{1,60}},)([^\[\](){{}}:{CUT}]{{1,120}})[\])}}]"  # a pair, whatever its names
_GROUPS = re.compile(rf"{_GROUP}(?:[\s,\]-]{{1,6}}(?:and )?{_GROUP})*+")
_WORD = r"\b(?!R\d)[A-Z]\w{0,30}\b"
_BARE_LINE = re.compile(rf"(?m)^(?:{TOKEN}|{_WORD}|[^\w\n])++(?<!:)$")  # names and punctuation alone


def _in_one_notation(text: str) -> str:
    """Objects as pairs, arrows without their labels, and a list over several lines on one."""
    text = re.sub(r'\{ ?"(?:source|from)": ?([^,{}]++), ?"(?:target|to)": ?([^,{}]++)[^{}]*+\}', r"[\1, \2]", text)
    text = re.sub(r"-{1,2}[\[(][^\[\]()\n]{1,80}[\])]-", "-", text)  # A -[owns]-> B
    return re.sub(r"(?<=[\[,])\n(?=[\[(])|\n(?=\])", " ", text)


def _with_arrows_to_the_right(text: str) -> str:
    """An arrow with two heads is an edge each way. Both ends stay in place, as a chain may go on from either."""
    text = re.sub(rf"({TOKEN}) ?(?:<-{{1,2}}>|↔) ?(?=({TOKEN}))", r"\1 → \2 → \1 → ", text)
    return re.sub(rf"({TOKEN}) ?(?:<-+|←) ?(?=({TOKEN}))", r"\1 | \2 → \1 | ", text)


class EdgeReader(Reader[Pairs]):
    """The distinct pairs that a reply joins, each in the order in which it first gives them."""

    lists_names = True

    def prepare(self, text: str) -> str:
        text = _in_one_notation(self.vocabulary.prepare(text))
        text = _with_arrows_to_the_right(re.sub(QUOTE_BY_A_NAME, "", text))
        return _BARE_LINE.sub(self._words_as_names, _GROUPS.sub(self._items_as_names, text))

    def _items_as_names(self, groups: re.Match[str]) -> str:
        """Among pairs that have a known name, an invented name is a name too, and a longer list is a chain."""

        def pairs(group: re.Match[str]) -> str:
            names = [self.vocabulary.token(name) for name in self.vocabulary.items(group[1])]
            return ", ".join(f"[{a}, {b}]" for a, b in pairwise(names)) or group[0]

        has_a_pair = re.search(rf"[\[({{] ?(?:{TOKEN} ?, ?(?:{TOKEN}|\w+)|\w+, ?{TOKEN}) ?[\])}}]", groups[0])
        return re.sub(_GROUP, pairs, groups[0]) if has_a_pair else groups[0]

    def _words_as_names(self, line: re.Match[str]) -> str:
        """In a line with no prose, such as "E1-E2, E2-Foo", a word with a capital is an invented name."""
        label, start, edges = line[0].partition("".join(re.findall(TOKEN, line[0])[:1]) or "\n")
        return label + start + re.sub(_WORD, lambda word: self.vocabulary.token(word[0]), edges)

    def may_hold_the_answer(self, field: Field) -> bool:
        return bool(re.fullmatch(r"(?:all )?(?:edge|link|connection|pair)s?(?: list)?", field.key))

    def _ends(self, line: str) -> Iterator[tuple[str, str]]:
        if adjacency := re.match(_ADJACENCY, line):
            yield from ((adjacency[1], other) for other in re.findall(TOKEN, adjacency[2]))
            return
        for match in re.finditer(rf"{_PAIR}|{_CHAIN}", line):
            yield from pairwise(re.findall(TOKEN, match[0]))

    def _distinct(self, pairs: Iterable[list[str]]) -> Pairs | None:
        distinct: dict[Hashable, list[str]] = {}
        directed = is_directed(self.row)
        for ends in pairs:
            distinct.setdefault(tuple(ends) if directed else frozenset(ends), ends)
        return list(distinct.values()) or None

    def _pairs(self, lines: Sequence[str]) -> Pairs | None:
        return self._distinct(list(map(self.vocabulary.decode, ends)) for line in lines for ends in self._ends(line))

    def leading_list(self, text: str) -> Pairs | None:
        """An opening list of pairs, if no other such list follows.

        >>> read("edges", "[[E1, E2], [E2, E5]]")
        [['E1', 'E2'], ['E2', 'E5']]
        """
        lists = list(re.finditer(_LIST, text))
        goes_on = re.search(rf",\s*{CUT}|\]\][\s,]*+(?:and )?{_PAIR}", text)
        return self._pairs([lists[0][0]]) if len(lists) == 1 and lists[0].start() == 0 and not goes_on else None

    def closing_list(self, text: str) -> Pairs | None:
        r"""A list of pairs after the working, if the reply names no node after it.

        >>> read("edges", "E1 - E3 is only a crossing.\nThe edges are [(E1, E2), (E2, E5)].")
        [['E1', 'E2'], ['E2', 'E5']]
        """
        lists = list(re.finditer(_LIST, text))
        is_one_for_each_node = len(lists) > 2 and len(lists[-1][0]) < max(len(found[0]) for found in lists)
        if not lists or is_one_for_each_node or re.search(TOKEN, text[lists[-1].end() :]):
            return None
        lead_up = text[: lists[-1].start()].rpartition("\n")[2]
        return None if re.search(TOKEN, lead_up) else self._pairs([lists[-1][0]])

    def stated_edges(self, text: str) -> Pairs | None:
        r"""Every edge that is stated, after any words that start to sum up.

        >>> read("edges", "E1: E2, E5\nE2 - E5")
        [['E1', 'E2'], ['E1', 'E5'], ['E2', 'E5']]
        """
        lines = [line for line in assertions(text) if not NEGATED.search(line) and not HYPOTHETICAL.search(line)]
        starts = [at for at, line in enumerate(lines) if SUMMING_UP.search(line) and ":" in line]
        return next(filter(None, (self._pairs(lines[at:]) for at in [*starts[-1:], 0])), None)

    opening_rules = (leading_list,)
    statement_rules = (closing_list, stated_edges)
