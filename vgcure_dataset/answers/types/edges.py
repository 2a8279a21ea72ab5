"""Every edge of a graph, with or without the labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations, permutations
from typing import ClassVar

from ...core import AnswerType, Grade, Metric, Reading, Row, reasons
from ...core.lists import read_paths
from ...core.metric import mean_part, mean_score
from ...core.namesakes import shown
from ...core.row import drawn, is_directed
from ..alignment import Alignment, align
from ..reading.documents import Edge
from ..reading.spelling import key, likeness
from ..reading.transcriptions import TranscriptionReader, shielded
from ..reading.turns import read_first_turn
from .sets import set_f1

Rows = list[list[str]]  # each a source, a target and, in a labelled answer, a label

WHOLE_GRAPH = Metric("whole_graph", "Whole graph", lambda score, row: (float(score.value == 1), 1))
NODE_F1 = mean_part("node_f1", "Node F1", "nodes")
PARALLEL = " / "  # between the labels of edges with the same ends, which count as one


@dataclass
class Comparison:
    """The edges of a reply and of a picture, by what became of them."""

    right: list[Edge] = field(default_factory=list)
    missing: list[Edge] = field(default_factory=list)
    extra: list[Edge] = field(default_factory=list)


@lru_cache(maxsize=4096)
def _parts(label: str) -> frozenset[str]:
    return frozenset(re.sub(r"^(-?\d+)\.0+$", r"\1", key(part)) for part in label.split(PARALLEL))


def _is_same_label(given: str, wanted: str, labels: Collection[str]) -> bool:
    """A slip is none of the picture's own ``labels``, and has no room for a "not" or an "un". No weights are all 1."""
    if not wanted:
        return key(given) in ("", "none", "null", "n/a", "-", "nolabel", "(none)") or (given == "1" and not any(labels))
    may_be_a_slip = key(given) not in labels and abs(len(key(given)) - len(key(wanted))) <= 1
    return (
        key(given) == key(wanted) or _parts(given) == _parts(wanted) or (may_be_a_slip and likeness(given, wanted) > 0)
    )


def _by_ends(edges: Iterable[Edge], directed: bool) -> dict[tuple[str, str], list[str]]:
    labels = defaultdict(list)
    for source, target, label in edges:
        labels[(source, target) if directed or source < target else (target, source)].append(label)
    return labels


def _matched(
    given: Sequence[str], wanted: Sequence[str], labels: Collection[str]
) -> tuple[list[str], list[str], list[str]]:
    """The right, missing and extra labels between two names. An edge that is only repeated is not extra."""
    if given == wanted:
        return list(given), [], []
    unused, right, missing = Counter(given), [], []
    for label, count in Counter(wanted).items():
        for text in (text for text in unused if count and _is_same_label(text, label, labels)):
            used = min(count, unused[text])
            unused[text] -= used
            count -= used
            right += [label] * used
        missing += [label] * count
    extra = [text for text, count in unused.items() if count and (missing or count == given.count(text))]
    return right, missing, extra


def compare(aligned: Alignment, directed: bool) -> Comparison:
    """Several edges of the picture have the same ends only if the reply could not tell namesakes apart."""
    given, wanted, found = _by_ends(aligned.given, directed), _by_ends(aligned.wanted, directed), Comparison()
    every_label = {key(edge.label) for edge in aligned.wanted}
    for ends in wanted | given:
        own, labels = given.get(ends, []), wanted.get(ends, [])
        if not labels and ends[0] == ends[1]:
            continue
        if len(own) > 1 >= len(labels):
            own = [PARALLEL.join(filter(None, dict.fromkeys(own)))]
        right, missing, extra = _matched(own, labels, every_label)
        for edges, texts in ((found.right, right), (found.missing, missing), (found.extra, extra)):
            edges += [Edge(*ends, text) for text in texts]
    return found


class Edges(AnswerType[Rows]):
    """A list of pairs of nodes, with credit for each that is right. Only an undirected edge may be turned round."""

    name = "edges"
    labelled: ClassVar[bool] = False
    metrics = (
        mean_score("edge_f1", "F1"),
        mean_part("precision", "Precision", "precision"),
        mean_part("recall", "Recall", "recall"),
    )

    def _rows(self, edges: Iterable[Edge]) -> Rows:
        return [list(edge[: 2 + self.labelled]) for edge in edges]

    def gold(self, row: Row) -> Rows:
        """The answer gives namesakes as the picture shows them, so only the graph can say which is which."""
        graph = drawn(row)
        if graph and any(name != shown(name) for name in graph["nodes"]):
            return self._rows(Edge(source, target, label) for source, label, target in graph["edges"])
        return self._rows(Edge(*cells) for cells in read_paths(row["answer"]))

    def shield(self, reply: str, row: Row) -> str:
        return shielded(reply, row)

    def read(self, reply: str, row: Row, cut_off: bool = False) -> Reading[Rows] | None:
        found = TranscriptionReader(row, self.labelled).read(reply, cut_off)
        return found and Reading(self._rows(found.answer), found.rule, found.from_prose)

    def aligned(self, parsed: Rows, gold: Rows, row: Row) -> Alignment:
        given, wanted = ([Edge(*cells) for cells in rows] for rows in (parsed, gold))
        graph = drawn(row)
        nodes = dict.fromkeys([*(graph["nodes"] if graph else ()), *(name for edge in wanted for name in edge[:2])])
        return align(given, wanted, list(nodes), is_directed(row))

    def grade(self, parsed: Rows | None, gold: Rows, row: Row) -> Grade:
        aligned = self.aligned(parsed or [], gold, row)
        found = compare(aligned, is_directed(row))
        right, given, wanted = (len(found.right) + len(others) for others in ([], found.extra, found.missing))
        ours, theirs = ({name for edge in edges for name in edge[:2]} for edges in (aligned.given, aligned.wanted))
        nodes = set_f1({aligned.slips.get(name, name) for name in ours}, theirs)
        parts = {"precision": right / max(1, given), "recall": right / max(1, wanted), "nodes": nodes}
        return Grade(2 * right / (given + wanted) if given + wanted else 1.0, parts)

    def explain(self, parsed: Rows, gold: Rows, row: Row) -> str:
        aligned = self.aligned(parsed, gold, row)
        found, graph = compare(aligned, is_directed(row)), drawn(row)
        known = {shown(name) for name in graph["nodes"]} if graph else None
        if known and any(shown(name) not in known for edge in found.extra for name in edge[:2]):
            return reasons.NOT_SHOWN
        wanted = _by_ends(aligned.wanted, is_directed(row))
        if any(edge[1::-1] in wanted and edge[:2] not in wanted for edge in found.extra):
            return reasons.REVERSED
        if any(edge[:2] not in wanted for edge in found.extra):
            return reasons.NO_SUCH_EDGE
        return reasons.WRONG_LABEL if found.extra else reasons.INCOMPLETE

    def differences(self, parsed: Rows, gold: Rows, row: Row) -> Mapping[str, Sequence[str]]:
        aligned, directed = self.aligned(parsed, gold, row), is_directed(row)
        found = compare(aligned, directed)

        def written(edge: Edge) -> str:
            return f"{edge.source} {'→' if directed else '–'} {edge.target}{f' [{edge.label}]' if edge.label else ''}"

        extra = _by_ends(found.extra, directed=True)
        lists: dict[str, list[str]] = {"Missing": [], "Extra": [], "Reversed": [], "Wrong label": []}
        for edge in found.missing:
            if labels := extra.get((edge.source, edge.target)):
                lists["Wrong label"].append(f"{written(edge)}, given as [{labels.pop()}]")
            elif labels := extra.get((edge.target, edge.source)):
                labels.pop()
                lists["Reversed"].append(f"{written(edge)}, given the other way")
            else:
                lists["Missing"].append(written(edge))
        lists["Extra"] = [written(Edge(*ends, label)) for ends, labels in extra.items() for label in labels]
        lists["Misspelt"] = [f"{name}, given as {slip}" for name, slip in aligned.slips.items()]
        return {heading: lines for heading, lines in lists.items() if lines}

    def everything(self, row: Row) -> Rows | None:
        graph, pairs = drawn(row), permutations if is_directed(row) else combinations
        return self._rows(Edge(*pair) for pair in pairs(graph["nodes"], 2)) if graph else None


class LabelledEdges(Edges):
    """A list of ``[source, target, label]``. An edge is right only with its label, or with none if it has none."""

    name = "labelled_edges"
    labelled = True


def stated_edges(reply: str, row: Row, cut_off: bool = False) -> list[Edge]:
    """The (source, target, label) edges that a reply states, in the names of the row's graph. Its answer is not used.

    >>> stated_edges("E1 -> E2 (weight 4)\\ne2 -> e3: 1", {"directed": True})
    [Edge(source='E1', target='E2', label='4'), Edge(source='E2', target='E3', label='1')]
    """
    kind, graph = LabelledEdges(), drawn(row)
    reading = read_first_turn(kind, reply, row, cut_off)
    wanted = [[source, target, label] for source, label, target in graph["edges"]] if graph else []
    return kind.aligned(reading.answer, wanted, row).given if reading else []
