"""Reading the slots back out of a question's text."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from string import Formatter
from typing import Any

from ..wording import Wording

Drawn = Mapping[str, Any]  # a row's decoded graph column

_NODE_SLOTS, _RELATION_SLOTS = ("a", "b", "x", "y"), ("r", "r1", "r2")


@lru_cache(maxsize=4096)
def _pattern(form: str, node: str, relation: str) -> re.Pattern[str]:
    pieces, seen = [], set()
    for literal, slot, _, _ in Formatter().parse(form):
        pieces.append(re.escape(literal))
        if slot:
            value = node if slot in _NODE_SLOTS else relation if slot in _RELATION_SLOTS else ".+"
            pieces.append(f"(?P={slot})" if slot in seen else f"(?P<{slot}>{value})")
            seen.add(slot)
    return re.compile("".join(pieces))


def _any_of(names: list[str], plain: str) -> str:
    return plain if all(re.fullmatch(plain, name) for name in names) else "|".join(map(re.escape, names))


def vgcure_slots(wording: Wording, task: str, kind: str, text: str, graph: Drawn) -> dict[str, str] | None:
    """The slots of a VGCure ``question`` or ``claim``; None if it is not in its form for this graph."""
    key = f"vgcure.forms.{task}.{kind}"
    key = key if key in wording else f"vgcure.forms.{task}.{'directed' if graph['directed'] else 'undirected'}.{kind}"
    if key not in wording:
        return None
    # Names may hold the form's own words, such as "and"; then only the graph's names can split the text.
    match = _pattern(wording[key], r"\w+", r"\w+").fullmatch(text)
    if not match:
        relations = [edge[1] for edge in graph["edges"]]
        match = _pattern(wording[key], _any_of(graph["nodes"], r"\w+"), _any_of(relations, r"\w+")).fullmatch(text)
    return match.groupdict() if match else None


def vkgqa_forms(wording: Wording, task: str, text: str) -> Iterator[tuple[str, dict[str, str]]]:
    """The kind and slots of each form of a VKG-QA task that the text fits."""
    for key in wording.keys(f"vkgqa.forms.{task}"):
        if match := _pattern(wording[key], '[^"]+', '[^"]+').fullmatch(text):
            yield key.split(".")[3], match.groupdict()
