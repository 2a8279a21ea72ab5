"""A list of the names in a picture."""

from collections.abc import Sequence

from ...core import Grade, Row, reasons
from ...core.lists import read_list, write_list
from ...core.metric import mean_part, mean_score
from ...core.row import drawn
from ...core.support.errors import VGCureError
from ..reading.list_reader import ListReader
from ..reading.reader import ReadByRules
from ..reading.vocabulary import Vocabulary, node_names, relation_names
from .sets import best_fixed_set, set_f1


class NameList(ReadByRules[list[str]]):
    """A list of names. It is right only if it is the whole set, so listing every node earns nothing."""

    graded_by_gold_alone = True

    def vocabulary(self, row: Row) -> Vocabulary:
        return node_names(row)

    def gold(self, row: Row) -> list[str]:
        return read_list(row["answer"])

    def reader(self, row: Row) -> ListReader:
        return ListReader(row, self.vocabulary(row))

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

    def fixed_replies(self, answers: Sequence[str]) -> list[str]:
        return [write_list(best_fixed_set(list(map(read_list, answers))))] if answers else []


class Relations(Nodes):
    """A list of relations, with credit for each that is right."""

    name = "relations"

    def vocabulary(self, row: Row) -> Vocabulary:
        return relation_names(row)
