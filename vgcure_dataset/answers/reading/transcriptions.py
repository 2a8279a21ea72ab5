"""The edges that a reply gives: by the parser of its document if it has one, and else by the rules for prose."""

import json
import re
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress

from ...core import Reading, Row
from ...core.lists import read_paths, write_lists
from ...core.row import drawn, is_directed
from .documents import LONGEST, Document, Edge, documents, edges_of
from .edge_reader import EdgeReader
from .prose import ADDING, SECOND_THOUGHTS, cue, sentences
from .reader import Undecided
from .spelling import Spelling, key

LONGEST_AFTERWORD = 5_000  # characters
_COLON = "\uf8f1"
_ENCLOSED = r'"[^"\n]*+"|\[[^\[\]\n]*+\]|\([^()\n]*+\)|\{[^{}\n]*+\}'
_INSTEAD = re.compile(
    rf"{SECOND_THOUGHTS.pattern}|{cue('final, rather, instead, correct(?:ed)?, revised').pattern}", re.I
)
_OR = re.compile(r"(?i)(?:^|[.,(\n])[\W_]*(?:</\w+>)?\W*(?:or|alternatively|otherwise|possibly)\b|could (?:also )?be")
_CORRECTION = re.compile(rf"(?:but |hmm,? |oh,? |sorry,? )?(?!wait \w)(?:{SECOND_THOUGHTS.pattern})", re.I)
_MARK = re.compile(r"(?i)(?:answer\W{0,9}|boxed\{)$")  # before a document
_SAMPLE = {"x", "y", "z"}  # the names with which a prompt shows the form of a reply


def spelling_of(row: Row) -> Spelling:
    graph = drawn(row)
    return Spelling(graph["nodes"] if graph else ())


def shielded(reply: str, row: Row) -> str:
    """A node may be called "User: log in". So a colon in quotes or brackets, or beside an arrow, is disguised."""
    if ":" not in reply:
        return reply
    data = _ENCLOSED if spelling_of(row).numbered else rf"(?m)^(?=[^\n]*(?:->|→|--|\|))[^\n]*+|{_ENCLOSED}"
    return re.sub(data, lambda found: found[0].replace(":", _COLON), reply[:LONGEST]) + reply[LONGEST:]


class TranscriptionReader:
    def __init__(self, row: Row, labelled: bool) -> None:
        self.row, self.labelled, self.spelling = row, labelled, spelling_of(row)
        # For a bare list of tags, the rules also know boxes, hedges and second thoughts.
        self.prefers_rules = self.spelling.numbered and not labelled

    def read(self, reply: str, cut_off: bool) -> Reading[list[Edge]] | None:
        reply = reply.replace(_COLON, ":")
        try:
            found = self._exact(reply) or self._by_documents(reply[:LONGEST], cut_off or len(reply) > LONGEST)
        except Undecided:
            return None
        if not found and (stated := EdgeReader(self.row).read(reply, cut_off)):
            found = Reading([Edge(*pair) for pair in stated.answer], stated.rule, stated.from_prose)
        edges = self._distinct(found.answer) if found else []
        return found._replace(answer=edges) if found and edges else None

    def _exact(self, reply: str) -> Reading[list[Edge]] | None:
        """Names of the user's own may look like anything, so a gold answer's form is taken at its word."""
        with suppress(ValueError, TypeError, RecursionError):
            rows = read_paths(reply) if reply.startswith("[[") and not self.prefers_rules else []
            names = {self.spelling.spelt(name) for name in self.spelling.tags.listed}
            is_known = all(len(row) == 2 + self.labelled and names.issuperset(row[:2]) for row in rows)
            if rows and is_known and reply in (write_lists(rows), json.dumps(rows, ensure_ascii=False)):
                return Reading([Edge(*row) for row in rows], "bare answer")
        return None

    def _distinct(self, edges: Iterable[Edge]) -> list[Edge]:
        """Without self-loops and repeats, but for a name that several nodes share, which may mean any of them."""
        distinct: dict[Hashable, Edge] = {}
        directed = is_directed(self.row)
        for place, edge in enumerate(edges):
            edge = edge if self.labelled else edge._replace(label="")
            if any("‹" not in name and len(self.spelling.nodes_for(name)) > 1 for name in edge[:2]):
                distinct[place] = edge
            elif edge.source != edge.target:
                distinct.setdefault((edge[:2] if directed else frozenset(edge[:2]), edge.label), edge)
        return list(distinct.values())

    def _is_a_transcription(self, document: Document, reply: str) -> bool:
        ends = {end for link in document.diagram.links for end in link[:2]}
        if set(map(key, ends)) <= _SAMPLE and not document.diagram.nodes and not all(map(self.spelling.knows, ends)):
            return False
        if document.notation != "JSON" or document.is_fenced or not self.prefers_rules:
            return True
        return bool(re.search(r"""(?i)["']E\d+["']""", reply[document.start : document.end]))

    def _pairs(self, document: Document) -> set[Hashable]:
        ends = ([key(name) for name in edge[:2]] for edge in edges_of([document.diagram], self.spelling))
        return {tuple(pair if is_directed(self.row) else sorted(pair)) for pair in ends}

    def _chosen(self, found: Sequence[Document], reply: str) -> tuple[list[Document], set[Hashable]]:
        """A later document replaces an earlier one. If unmarked, it may be an excerpt, or go on with other edges."""
        chosen, pairs = [found[0]], self._pairs(found[0])
        for document in found[1:]:
            between, own = reply[chosen[-1].end : document.start][-LONGEST_AFTERWORD:], self._pairs(document)
            replaces = _INSTEAD.search(EdgeReader(self.row).vocabulary.encode(between[-300:]))
            if own != pairs and not replaces and _OR.search(between[-300:]):
                raise Undecided
            if _MARK.search(between[-20:]):
                chosen, pairs = [document], own
                continue
            is_small = 2 * len(own) < len(pairs)
            if is_small and replaces and not own <= pairs:  # it corrects some edge, and does not say which
                raise Undecided
            if not replaces and (own.isdisjoint(pairs) or (is_small and not own <= pairs)):
                chosen.append(document)
                pairs |= own
            elif not is_small:
                chosen, pairs = [document], own
        return chosen, pairs

    def _is_revised(self, afterword: str, pairs: set[Hashable]) -> bool:
        """Whether the words after a document take back an edge or add one."""
        reader = EdgeReader(self.row)
        text = reader.prepare(afterword[:LONGEST_AFTERWORD])
        stated = [[key(name) for name in pair] for pair in reader.stated_edges(text) or ()]
        is_new = any(tuple(pair if is_directed(self.row) else sorted(pair)) not in pairs for pair in stated)
        adds = is_new and (ADDING.search(text) or re.match(r"(?i)(?:and|or|plus)\b", text))
        corrects = any(_CORRECTION.match(sentence) for sentence in sentences(text))
        return bool(adds or (corrects and reader.vocabulary.names(text)))

    def _without_unfinished_edge(self, document: Document, reply: str) -> None:
        """A name or an id at which the reply was cut off may be the start of another."""
        diagram = document.diagram
        if document.notation != "JSON" and document.end == len(reply) and reply[-1] not in "])};`\n":
            last = diagram.links[-1].target
            label = diagram.nodes.get(last, {}).get("label", last)
            others = self.spelling.tags.listed if label == last else diagram.nodes
            may_go_on = any(key(name) != key(last) and key(name).startswith(key(last)) for name in others)
            if last in reply[-len(last) - 2 :] and (may_go_on or not self.spelling.knows(label)):
                diagram.links.pop()

    def _by_documents(self, reply: str, cut_off: bool) -> Reading[list[Edge]] | None:
        if (tags := self.spelling.tags).numbered:
            reply = tags.decode(tags.encode(reply))  # TeX's E_{7} is E7
        found = documents(reply, self.spelling, with_lines=not self.prefers_rules)
        found = [document for document in found if self._is_a_transcription(document, reply)]
        if not found:
            return None
        if cut_off:
            self._without_unfinished_edge(found[-1], reply)
        chosen, pairs = self._chosen(found, reply)
        if self._is_revised(reply[found[-1].end :], pairs):
            if self.prefers_rules:
                return None
            raise Undecided
        lead_up, notation = reply[: chosen[0].start], chosen[-1].notation
        is_marked = _MARK.search(lead_up[-20:])
        is_alone = not re.search(r"\w", lead_up + reply[chosen[-1].end :])
        from_prose = notation == "lines" or not (is_alone or is_marked)
        return Reading(edges_of([document.diagram for document in chosen], self.spelling), notation, from_prose)
