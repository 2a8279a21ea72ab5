"""Reading replies that hold more than one thing: VNA's pairs, triples, and descriptions."""

import re
from typing import Any

from .lists import read_names
from .numbers import NOUNS, digits, read_count, stated_count
from .replies import read_declared, sentences, without_markup
from .vocabulary import TOKEN, Vocabulary, normal

Record = dict[str, Any]


def _or_none(record: Record) -> Record | None:
    return record if any(value is not None for value in record.values()) else None


def read_components(text: str) -> Record | None:
    """``components`` and ``isolates``; either may be None. Two bare numbers are read in that order."""

    def read(part: str) -> Record | None:
        part = digits(part)
        if bare := re.fullmatch(r"\W*(\d{1,9})(?:[^\w.]|and)+(\d{1,9})\W*", part):
            return {"components": int(bare[1]), "isolates": int(bare[2])}
        part = re.sub(r"\s*\n\s*(?=[\d\]])", "", re.sub(r"(?:num(?:ber)?|n)_(?:of_)?|connected_", "", part))
        return _or_none({name: stated_count(part, NOUNS[name]) for name in ("components", "isolates")})

    return read_declared(without_markup(text), read)


def read_max_degree(text: str, vocabulary: Vocabulary) -> Record | None:
    """``max_degree`` and ``nodes``; either may be None. Names may be numbers, so each needs its cue."""

    def read(part: str) -> Record | None:
        value = re.search(
            r"""["']?\b(?:max|largest|degree|friends)\w*["']?\s*:\s*\[?\s*["']?(\d{1,9})\b(?![.,]\d)""", part, re.I
        )
        listed = re.search(r"""\b\w{0,30}(?:node|student|name)\w*["']?\s*:\s*(\[[^\]]*\]?|[^\n}]*)""", part, re.I)
        if listed:
            count = int(value[1]) if value else stated_count(digits(part.replace(listed[0], "")), NOUNS["degree"])
            return _or_none({"max_degree": count, "nodes": read_names(vocabulary.encode(listed[1]), vocabulary, "")})
        if pair := re.fullmatch(r"\W*(\d{1,9})[\s,\]]*(\[[^\]]*\])\W*", part):
            return {"max_degree": int(pair[1]), "nodes": vocabulary.items(vocabulary.encode(pair[2][1:-1]))}
        count = int(value[1]) if value else stated_count(digits(part), NOUNS["degree"])
        if count is None and re.fullmatch(r"\W*\d+\W*", part):
            return {"max_degree": read_count(part, "degree"), "nodes": None}
        cue = rf"\b(?:degree|centrality)(?: of| is|:| =)? {count}\b|\b{count} (?:friends?|edges?)"
        prose = [re.sub(cue, "it", sentence, flags=re.I) for sentence in sentences(part)]
        return _or_none(
            {"max_degree": count, "nodes": read_names(vocabulary.encode(" ".join(prose)), vocabulary, "") or None}
        )

    return read_declared(without_markup(text), read)


def read_description(text: str, vocabulary: Vocabulary) -> Record | None:
    """``num_nodes``, ``num_edges`` and ``nodes`` from encoded text; any may be None."""
    plain = digits(re.sub(TOKEN, "x", text))
    return _or_none(
        {
            "num_nodes": stated_count(plain, NOUNS["nodes"]),
            "num_edges": stated_count(plain, NOUNS["edges"]),
            "nodes": list(dict.fromkeys(vocabulary.names(text))) or None,
        }
    )


def relation_key(relation: str) -> str:
    """``birthPlace``, ``birth_place`` and ``Birth place`` are one relation."""
    return re.sub(r"\W", "", normal(relation))


def read_triples(text: str, vocabulary: Vocabulary) -> list[list[str]] | None:
    """``[subject, relation, object]`` lists from encoded text, written in brackets or one to a line."""

    def read(part: str) -> list[list[str]] | None:
        part = re.sub(r"""["'](?:subject|head|source|relation|predicate|object|tail|target)["']\s*:""", "", part)
        groups = re.findall(r"[\[{]([^\[\]{}]*)[\]}]", part) or re.findall(r"\(([^()]*)\)", part)
        lines = [re.sub(r"^ ?(?:[-•]|\d+[.)]) ", "", line) for line in part.splitlines() if re.search(TOKEN, line)]
        listings = [re.sub(r" ?(?:-+>|→|\|| -+ ) ?", ",", listing) for listing in groups or lines]
        triples = [items for listing in listings if len(items := vocabulary.items(listing)) == 3]
        return triples or ([] if re.fullmatch(r"\[\s*\]|none\.?", part.strip(), re.I) else None)

    triples = read_declared(text, read)
    return None if triples is None else [list(triple) for triple in dict.fromkeys(map(tuple, triples))]
