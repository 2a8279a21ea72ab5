"""One reply against one row."""

import json
import re
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

from ..errors import VGCureError
from . import gold, records
from .lists import read_names
from .numbers import read_count
from .paths import read_paths
from .replies import FAILED, json_at, without_markup, without_reasoning
from .verdicts import read_balance, read_truth
from .vocabulary import TOKEN, Vocabulary

BASIC_COLOURS = ("red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "white", "gray")


@dataclass(frozen=True)
class Score:
    """How one reply did."""

    value: float  # 0 to 1
    parsed: Any  # what the reply was read as; None if it gave no answer
    failed: bool = False  # the request failed, so there was no reply to read
    gold: Any = None  # the row's answer, in the same form as ``parsed``
    parts: Mapping[str, float] = field(default_factory=dict)  # measures besides ``value``


class _Case:
    """A row and a reply, decoded only as far as an answer type needs."""

    def __init__(self, row: Mapping[str, Any], reply: str) -> None:
        self.row, self.reply = row, reply
        self.answer, self.question = str(row["answer"]), row.get("question") or ""

    @cached_property
    def graph(self) -> Mapping[str, Any]:
        graph = self.row.get("graph")
        return (json.loads(graph) if isinstance(graph, str) else graph) or {}

    @property
    def nodes(self) -> Vocabulary:
        return Vocabulary("E", self.graph.get("nodes"))

    @property
    def relations(self) -> list[str]:
        return list(dict.fromkeys(edge[1] for edge in self.graph.get("edges", ())))

    def encoded(self, vocabulary: Vocabulary) -> str:
        """The reply with names as tokens. Names go first, as they may hold what looks like markup."""
        reply = self.reply
        if not vocabulary.numbered:
            reply = re.sub(r"(?:\\u[0-9a-fA-F]{4})+", lambda match: json_at(f'"{match[0]}"'), reply)
        return without_markup(vocabulary.encode(reply))

    def listed(self, vocabulary: Vocabulary) -> list[str] | None:
        """A reply that is exactly a list of known names is taken at its word, whatever the names hold."""
        try:
            exact = gold.read_list(self.reply) if self.reply.startswith("[") and not vocabulary.numbered else None
        except (ValueError, RecursionError):
            exact = None
        if exact and all(name in vocabulary.listed for name in exact):
            return list(dict.fromkeys(exact))
        return read_names(self.encoded(vocabulary), vocabulary, self.question)

    def paths(self) -> Any:
        vocabulary = self.nodes
        try:
            exact = (
                gold.read_paths(self.reply) if self.reply.startswith("Yes. [[") and not vocabulary.numbered else None
            )
            if (
                exact
                and gold.write_paths(exact) == self.reply
                and all(n in vocabulary.listed for p in exact for n in p)
            ):
                return [list(path) for path in dict.fromkeys(map(tuple, exact))]
        except (ValueError, TypeError, RecursionError):
            pass
        return read_paths(self.encoded(vocabulary), vocabulary)


def set_f1(given: Collection[Hashable], wanted: Collection[Hashable]) -> float:
    return 2 * len({*given} & {*wanted}) / (len({*given}) + len({*wanted})) if given or wanted else 1.0


def _exact(parsed: Any, wanted: Any) -> Score:
    return Score(float(parsed == wanted), parsed, gold=wanted)


def _count(case: _Case) -> Score:
    text = case.reply
    if not re.fullmatch(r"\W*\d+\W*", text) and case.graph and not (vocabulary := case.nodes).numbered:
        # "Apollo 13" is no count. A name that is only a number is told from a count by "of" or "node".
        wordy = Vocabulary(
            "E",
            [
                name
                for name in vocabulary.listed
                if not name.isdigit()
                and re.search(r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten)\b", name, re.I)
            ]
            or ["E1"],
        )
        text = re.sub(TOKEN, "it", wordy.encode(text))
        for name in re.findall(r"(?:of |\")(\d+)\b", case.question):
            text = re.sub(rf'(?i)(?:(?<=the degree of )|(?<=node ))"?{name}\b"?|^"?{name}"?(?= has\b)', "it", text)
    return _exact(read_count(without_markup(text), case.question), int(case.answer))


def _truth(case: _Case) -> Score:
    return _exact(read_truth(without_markup(case.reply)), case.answer in ("True", "Yes"))


def _balance(case: _Case) -> Score:
    return _exact(read_balance(without_markup(case.reply)), case.answer == "Yes")


def _ranked_set(case: _Case, vocabulary: Vocabulary) -> Score:
    parsed, wanted = case.listed(vocabulary), gold.read_list(case.answer)
    hit = float(bool(parsed) and parsed is not None and parsed[0] in wanted)
    return Score(0.0 if parsed is None else set_f1(parsed, wanted), parsed, gold=wanted, parts={"hit": hit})


def _whole_set(case: _Case, vocabulary: Vocabulary) -> Score:
    """All or nothing, so that listing every node earns nothing."""
    parsed, wanted = case.listed(vocabulary), gold.read_list(case.answer)
    return Score(float(parsed is not None and {*parsed} == {*wanted}), parsed, gold=wanted)


def _names(case: _Case) -> Score:
    if not case.graph:
        raise VGCureError("A row of answer type 'names' needs its graph column to be scored; pass the whole row.")
    return _whole_set(case, case.nodes)


def _colours(case: _Case) -> Score:
    case.reply = re.sub(r"\b(?:light|dark|bright|pale)[ -]?", "", case.reply, flags=re.I)
    case.reply = re.sub(r"\bviolet\b", "purple", case.reply, flags=re.I)
    for name in re.findall(r'"(.+)"', case.question):  # "Red Sox" is not an answer
        case.reply = case.reply.replace(name, "it") if name.lower() not in BASIC_COLOURS else case.reply
    case.question = ""
    return _whole_set(case, Vocabulary(names=BASIC_COLOURS))


def _paths(case: _Case) -> Score:
    parsed, wanted = case.paths(), gold.read_paths(case.answer)
    directed = case.row.get("directed", case.graph.get("directed"))
    directed = " between " not in case.question if directed is None else directed
    given, golden = (
        {tuple(path) if directed else min(tuple(path), tuple(path[::-1])) for path in paths}
        for paths in (parsed if isinstance(parsed, list) else [], wanted)
    )
    label = parsed is not None and bool(parsed) == bool(wanted)
    shared = len(given & golden)
    parts = {"label": float(label), "precision": shared / max(1, len(given)), "recall": shared / max(1, len(golden))}
    return Score(set_f1(given, golden) if label else 0.0, parsed, gold=wanted, parts=parts)


def _cycle(case: _Case) -> Score:
    """Any cycle that follows the arrows through the node in question, from any starting point."""
    wanted = [] if case.answer == "No" else gold.read_list(case.answer)
    vocabulary = case.nodes
    parsed: Any = read_paths(case.encoded(vocabulary), vocabulary)
    if not wanted or not isinstance(parsed, list) or not parsed:
        return Score(float(parsed == [] and not wanted), parsed, gold=wanted)
    arcs = {(edge[0], edge[2]) for edge in case.graph.get("edges", ())} or set(pairwise([*wanted, wanted[0]]))
    rings = [path[:-1] if path[0] == path[-1] else path for path in parsed]
    valid = all(
        wanted[0] in ring and len(ring) == len(set(ring)) and set(pairwise([*ring, ring[0]])) <= arcs for ring in rings
    )
    return Score(float(valid), parsed, gold=wanted)


def _triples(case: _Case) -> Score:
    wanted = json.loads(case.answer)
    vocabulary = Vocabulary(names=[*case.graph.get("nodes", ()), *case.relations] or ["?"])
    parsed = records.read_triples(case.encoded(vocabulary), vocabulary)
    given, golden = (
        {tuple(map(records.relation_key, triple)) for triple in triples} for triples in (parsed or [], wanted)
    )
    return Score(float(given == golden), parsed, gold=wanted, parts={"set_f1": set_f1(given, golden)})


def _max_degree(case: _Case) -> Score:
    parsed, wanted = records.read_max_degree(case.reply, case.nodes), json.loads(case.answer)
    count, nodes = (parsed or {}).get("max_degree"), {*((parsed or {}).get("nodes") or ())}
    parts = {
        "right": float(count == wanted["max_degree"]),
        "error": (count or 0) - wanted["max_degree"],
        "jaccard": len(nodes & {*wanted["nodes"]}) / len(nodes | {*wanted["nodes"]}),
        "partial": float(count is None),
    }
    return Score((parts["right"] + parts["jaccard"]) / 2, parsed, gold=wanted, parts=parts)


def _components(case: _Case) -> Score:
    parsed, wanted = records.read_components(case.reply), json.loads(case.answer)
    counts = parsed or dict.fromkeys(wanted)
    parts = {f"{name}_right": float(counts[name] == wanted[name]) for name in wanted}
    value = sum(parts.values()) / len(parts)
    parts |= {f"{name}_error": (counts[name] or 0) - wanted[name] for name in wanted}
    return Score(value, parsed, gold=wanted, parts=parts | {"partial": float(None in counts.values())})


def _description(case: _Case) -> Score:
    vocabulary = case.nodes
    parsed = records.read_description(case.encoded(vocabulary), vocabulary)
    wanted = records.read_description(vocabulary.encode(case.answer), vocabulary) or {}
    if parsed is None:
        return Score(0.0, None, gold=wanted)
    counts = sum(parsed[name] == wanted[name] for name in ("num_nodes", "num_edges"))
    return Score((counts + set_f1(parsed["nodes"] or [], wanted["nodes"])) / 3, parsed, gold=wanted)


_SCORERS: dict[str, Callable[[_Case], Score]] = {
    "count": _count,
    "truth": _truth,
    "nodes": lambda case: _ranked_set(case, case.nodes),
    "relations": lambda case: _ranked_set(case, Vocabulary("R", case.relations)),
    "paths": _paths,
    "yesno": _truth,
    "balance": _balance,
    "names": _names,
    "colours": _colours,
    "cycle": _cycle,
    "triples": _triples,
    "max_degree": _max_degree,
    "components": _components,
    "description": _description,
}


def score(row: Mapping[str, Any], reply: str | None) -> Score:
    """Read ``reply`` and score it against a dataset row.

    The row needs ``answer_type``, ``answer`` and ``question``; ``directed`` and ``graph`` are used if
    present. A reply that gives no answer scores 0. ``None`` stands for a request that failed.
    """
    if row.get("answer_type") not in _SCORERS or "answer" not in row:
        raise VGCureError(f"A row needs an answer and an answer_type ({', '.join(_SCORERS)}); pass a dataset row.")
    failed = reply is None or reply.lstrip().startswith(FAILED)
    result = _SCORERS[row["answer_type"]](_Case(row, "" if failed else without_reasoning(reply or "")))
    return Score(0.0, None, True, result.gold, result.parts) if failed else result
