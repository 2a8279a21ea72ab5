"""Which headings, or attributes, name an edge's source, relation and target."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import product
from typing import NamedTuple

from ...core.support.tabular import column_key


class Family(NamedTuple):
    """Headings that are used together. Each field is some words, the likeliest first."""

    sources: str
    targets: str
    relation: str = ""  # its own word for a relation, which outranks any other
    may_be_a_period: bool = False


FAMILIES = (
    Family("source src s", "target tgt dst dest destination sink t"),
    Family("subject subj s", "object obj o", "predicate"),
    Family("head h", "tail t"),
    Family("from", "to", may_be_a_period=True),
    Family("start", "end", may_be_a_period=True),
    Family("origin", "destination dest"),
    Family("parent", "child"),
    Family("u", "v"),
    Family("node1 nodea entity1 e1", "node2 nodeb entity2 e2"),
)
_ALIKE = Family("source", "target")
_NUMBERED = "id|name|vertex|item|user|person|author|word|protein|gene|drug"  # as in "protein1" and "protein2"
_ENDINGS = ("", "node", "entity", "id", "nodeid", "name")
_SURELY_A_RELATION = re.compile(r"(?:rel|relation|relationship|pred|predicate)(?:type|name|label|id)?|r|p")
_OFTEN_A_RELATION = re.compile(r"interaction(?:type)?|(?:edge|link)(?:type|label)|labele")
_MAYBE_A_RELATION = re.compile(r"label|edge|type")
_RELATIONS = (_SURELY_A_RELATION, _OFTEN_A_RELATION, _MAYBE_A_RELATION)

NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?", re.I)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_QUANTITY = re.compile(
    rf"{NUMBER.pattern}|[$€£]?[-+\d][\d\s.,:/TZ+%-]*(?:[ap]m|utc)?|(?:\d+[ -])?{_MONTH}[ .-][\d ,]+"
    r"|true|false|nan?|n/a|null|none|inf|(?:un)?directed|-*[->→]",
    re.I,
)
_NEVER_A_RELATION = re.compile(  # ids, weights and dates, and how an edge is drawn
    r"(?:edge|shared)?(?:u?u?id|suid|key|weight|date|time|timestamp|year|selected)|networkxkey"
    r"|\w*(?:colou?r|style|width|port|pos|size)|font\w+|arrow\w+|dir|lp|[hl](?:head|tail)|fill|shape|[cw]"
)
_AN_ID = re.compile(r"[\W_][iI][dD]$|[a-z]I[dD]$")


class Ends(NamedTuple):
    source: int
    target: int
    family: Family | None  # None if its headings are from two


def key_of(heading: str) -> str:
    """Neo4j's headings may end in a group or a type, as ``:START_ID(Person)`` does."""
    return column_key(re.sub(r"\(.*\)$|(?<=\w):(?:string|int|long|float|double)$", "", heading.strip()))


def _pair(keys: Sequence[str], sources: str, targets: str) -> tuple[int, int] | None:
    for ending, source, target in product(_ENDINGS, sources.split(), targets.split()):
        if source + ending in keys and target + ending in keys:
            return keys.index(source + ending), keys.index(target + ending)
    return None


def _alike_but_for_their_role(keys: Sequence[str]) -> list[Ends]:
    """Such as "source airport" and "target airport", or "protein1" and "protein2"."""
    found = []
    for place, key in enumerate(keys):
        twins = (re.sub(r"^source", "target", key), re.sub(rf"^({_NUMBERED})1$", r"\g<1>2", key))
        found += [Ends(place, keys.index(twin), _ALIKE) for twin in twins if twin != key and twin in keys]
    return found


def possible_ends(headings: Sequence[str]) -> list[Ends]:
    """Each whole set of headings that is there, or else any pair that is mixed from two sets."""
    keys = list(map(key_of, headings))
    whole = [Ends(*pair, family) for family in FAMILIES if (pair := _pair(keys, family.sources, family.targets))]
    if found := whole or _alike_but_for_their_role(keys):
        return found
    mixed = (_pair(keys, one.sources, other.targets) for one, other in product(FAMILIES, FAMILIES))
    return [Ends(*pair, None) for pair in dict.fromkeys(mixed) if pair]


def is_surely_a_relation(heading: str) -> bool:
    return len(key_of(heading)) > 1 and bool(_SURELY_A_RELATION.fullmatch(key_of(heading)))


def possible_relations(headings: Collection[str], holds_text: Callable[[str], bool], own_word: str = "") -> list[str]:
    """Those of the headings that are likeliest to name the relation. Words are likelier than numbers."""
    own = [name for name in headings if name.upper() == ":TYPE" or (own_word and key_of(name) == own_word)]
    ranks = [own, *([name for name in headings if rank.fullmatch(key_of(name))] for rank in _RELATIONS)]
    likeliest = next(filter(None, ranks), [])
    return list(filter(holds_text, likeliest)) or likeliest


def has_words(values: Iterable[str]) -> bool:
    """Whether any value is more than a number, a date or a flag."""
    return any(value and not _QUANTITY.fullmatch(value) for value in values)


def could_be_a_relation(heading: str, values: Iterable[str]) -> bool:
    return not _NEVER_A_RELATION.fullmatch(key_of(heading)) and not _AN_ID.search(heading) and has_words(values)
