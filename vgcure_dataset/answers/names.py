"""A list of the names in a picture."""

from ..core import AnswerType, Grade, Row, reasons
from ..core.lists import read_list
from ..core.metric import mean_part, mean_score
from ..core.row import drawn
from ..errors import VGCureError
from .reading.lists import read_names
from .reading.vocabulary import Vocabulary, encoded, node_names, relations_in
from .sets import set_f1


def listed(reply: str, vocabulary: Vocabulary, question: str) -> list[str] | None:
    """A reply that is exactly a list of known names is taken at its word, whatever the names hold."""
    try:
        exact = read_list(reply) if reply.startswith("[") and not vocabulary.numbered else None
    except (ValueError, RecursionError):
        exact = None
    if exact and all(name in vocabulary.listed for name in exact):
        return list(dict.fromkeys(exact))
    return read_names(encoded(reply, vocabulary), vocabulary, question)


class NameList(AnswerType[list[str]]):
    """A list of names. It is right only if it is the whole set, so listing every node earns nothing."""

    def vocabulary(self, row: Row) -> Vocabulary:
        return node_names(row)

    def gold(self, row: Row) -> list[str]:
        return read_list(row["answer"])

    def read(self, reply: str, row: Row) -> list[str] | None:
        return listed(reply, self.vocabulary(row), row.get("question") or "")

    def grade(self, parsed: list[str] | None, gold: list[str], row: Row) -> Grade:
        return Grade(float(parsed is not None and set(parsed) == set(gold)))

    def explain(self, parsed: list[str], gold: list[str], row: Row) -> str:
        shown = self.vocabulary(row).listed
        if shown and set(parsed) - set(shown):
            return reasons.NOT_SHOWN
        return reasons.INCOMPLETE if set(parsed) <= set(gold) else reasons.OTHER


class Names(NameList):
    """Exactly a set of nodes."""

    name = "names"

    def vocabulary(self, row: Row) -> Vocabulary:
        if not drawn(row):
            raise VGCureError("A row of answer type 'names' needs its graph column to be scored; pass the whole row.")
        return node_names(row)


class Nodes(NameList):
    """A list of nodes, with credit for each that is right."""

    name = "nodes"
    metrics = (mean_score("set_f1", "F1"), mean_part("hits_at_1", "Hits@1", "hit"))

    def grade(self, parsed: list[str] | None, gold: list[str], row: Row) -> Grade:
        first_is_right = parsed is not None and len(parsed) > 0 and parsed[0] in gold
        return Grade(0.0 if parsed is None else set_f1(parsed, gold), {"hit": float(first_is_right)})


class Relations(Nodes):
    """A list of relations, with credit for each that is right."""

    name = "relations"

    def vocabulary(self, row: Row) -> Vocabulary:
        return Vocabulary("R", relations_in(row))
