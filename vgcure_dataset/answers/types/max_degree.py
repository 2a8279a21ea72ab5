"""The largest degree, and the nodes that have it."""

import json
import re
from collections.abc import Sequence

from ...core import Grade, Row, reasons
from ...core.metric import mean_error, mean_part
from ..reading.digits import in_digits, without_sums
from ..reading.json_fields import Field, lone_number
from ..reading.list_reader import ListReader
from ..reading.prose import CUT, HYPOTHETICAL, assertions, cue, plain
from ..reading.reader import Parts, ReadByRules, Reader, record, unless_undecided
from ..reading.vocabulary import BARE_LIST, TOKEN, Vocabulary, node_names

_LARGEST = cue("max, maximum, maximal, largest, highest, most, greatest")
# Names may be numbers, so a degree needs its cue: "degree of 4", "centrality is 4", "4 friends".
_DEGREE = re.compile(
    r"\b(?:degree|centrality|friends)(?: \([^()]{0,30}\)| in (?:the|this) \w+)?(?: of| is|:|,)?(?: =)?"
    r" \(?(\d{1,9})\b(?![.,]\d| or)"
    r"|\b(?<!or )(\d{1,9}) (?:friends?|edges?|connections?|neighbou?rs?)\b"
)
_IN_WORDS = re.compile(
    r"(?i)\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten)(?= friends?| edges?| connections?)"
)
_HELD_BY = re.compile(r"\b(?:achieved|attained|held|shared|reached) (?:by|at)\b|\bbelongs to\b", re.I)


def _from_the_last_maximum(text: str) -> str:
    """The text from its last run of sentences about a maximum. Anything before that may be about any node."""
    said = [sentence for sentence in assertions(text) if not HYPOTHETICAL.search(sentence)]
    with_degree = [i for i, sentence in enumerate(said) if _LARGEST.search(sentence) and _DEGREE.search(sentence)]
    start = max(with_degree, default=0)
    while start > 0 and _LARGEST.search(said[start - 1]) and not said[start - 1].startswith("To "):
        start -= 1
    return "\n".join(said[start:])


class MaxDegreeReader(Reader[Parts]):
    lists_names = True
    form = rf"(?:\d+|{TOKEN})[\s,;]*+{BARE_LIST}"  # a number may also be a name

    def prepare(self, text: str) -> str:
        return _IN_WORDS.sub(lambda word: in_digits(word[0]), without_sums(plain(text)))

    def _names(self, text: str) -> list[str] | None:
        return unless_undecided(lambda: ListReader({}, self.vocabulary).declared(text)) or None

    def from_fields(self, fields: Sequence[Field]) -> Parts | None:
        """The number and the names, under keys that say which they are."""
        degree = nodes = None
        for field in fields:
            number = lone_number(field.value)
            if re.search(r"\b(?:nodes?|students?|names?|ids?)\b", field.key):
                nodes = self._names(field.value)
            elif number is not None and re.search(r"max|degree|friends|largest", field.key):
                degree = number
        is_whole = not any(CUT in field.value for field in fields)
        return (record(max_degree=degree, nodes=nodes) if is_whole else None) or super().from_fields(fields)

    def number_and_list(self, text: str) -> Parts | None:
        """A number and then a list, or the number alone.

        >>> read("max_degree", "4, [E1, E3]")
        {'max_degree': 4, 'nodes': ['E1', 'E3']}
        """
        match = re.fullmatch(r"[\[(]?(\d{1,9})\]?(?:[\s,;]*(\[[^\]]*\]))?[.)\]]?", text)
        return record(max_degree=int(match[1]), nodes=match[2] and self._names(match[2])) if match else None

    def labelled_lines(self, text: str) -> Parts | None:
        r"""A labelled line for each part.

        >>> read("max_degree", "Maximum degree: 5\nNodes: 4", nodes=["4", "5"])
        {'max_degree': 5, 'nodes': ['4']}
        """
        lines = re.findall(r"(?m)^(?:- )?([^\d:\n]{1,60}): (.+)$", text)
        found = self.from_fields([Field(key.lower(), value.rstrip(".")) for key, value in lines[-10:]])
        return found if found and None not in found.values() else None

    def stated_maximum(self, text: str) -> Parts | None:
        """The degree and the names that the reply gives when it last speaks of a maximum.

        >>> read("max_degree", "E2 has degree 1. The maximum degree is 4, held by E1 and E3.")
        {'max_degree': 4, 'nodes': ['E1', 'E3']}
        """
        conclusion = _from_the_last_maximum(text)
        degrees = {int(match[1] or match[2]) for match in _DEGREE.finditer(conclusion.lower())}
        if len(degrees) > 1:
            return None
        # The list reader knows "are" but not "have", and would take the degree for a node with that name.
        about_nodes = re.sub(_DEGREE.pattern, "it", _HELD_BY.sub("are", conclusion), flags=re.I)
        about_nodes = re.sub(r" ha(?:s|ve)\b", " are", about_nodes)
        return record(max_degree=degrees.pop() if degrees else None, nodes=self._names(about_nodes))

    opening_rules = (number_and_list,)
    statement_rules = (labelled_lines, stated_maximum)


class MaxDegree(ReadByRules[Parts]):
    """``max_degree`` and ``nodes``. Half of the score is for each, and a missing number counts as 0."""

    name = "max_degree"
    metrics = (
        mean_part("accuracy", "Acc", "right"),
        mean_error("mse", "MSE", "error", 2),
        mean_part("jaccard", "Jaccard", "jaccard"),
    )

    def gold(self, row: Row) -> Parts:
        return json.loads(row["answer"])

    def vocabulary(self, row: Row) -> Vocabulary:
        return node_names(row)

    def reader(self, row: Row) -> MaxDegreeReader:
        return MaxDegreeReader(row, self.vocabulary(row))

    def grade(self, parsed: Parts | None, gold: Parts, row: Row) -> Grade:
        degree = parsed["max_degree"] if parsed else None
        given, wanted = set(parsed["nodes"] or ()) if parsed else set(), set(gold["nodes"])
        parts = {
            "right": float(degree == gold["max_degree"]),
            "error": (degree or 0) - gold["max_degree"],
            "jaccard": len(given & wanted) / len(given | wanted),
            "partial": float(degree is None),
        }
        return Grade((parts["right"] + parts["jaccard"]) / 2, parts)

    def explain(self, parsed: Parts, gold: Parts, row: Row) -> str:
        shown = self.vocabulary(row).listed
        if shown and set(parsed["nodes"] or ()) - set(shown):
            return reasons.NOT_SHOWN
        return reasons.miscount((parsed["max_degree"] or 0) - gold["max_degree"])
