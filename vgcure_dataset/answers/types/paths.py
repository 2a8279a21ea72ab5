"""Whether there is a path, and all of the paths."""

from collections.abc import Sequence

from ...core import Grade, Metric, Row, Score, lists, reasons
from ...core.metric import mean_part
from ...core.row import drawn, is_directed
from ..reading.reader import ReadByRules
from ..reading.route_reader import RouteAnswer, RouteReader
from .sets import distinct_walks, precision_and_recall, set_f1


def both_say_no(score: Score) -> bool:
    return score.parsed == [] and score.gold == []


def _path_terms(score: Score, row: Row) -> Sequence[float]:
    return (0, 0) if both_say_no(score) else (score.value, 1)


def _is_directed(row: Row) -> bool:
    return is_directed(row, default=" between " not in (row.get("question") or ""))


LABEL_ACCURACY = mean_part("label_acc", "Label Acc", "label")


class RouteType(ReadByRules[RouteAnswer]):
    """What answers share that are No (``[]``), a bare ``"yes"``, or lists of nodes to walk along."""

    def describe(self, parsed: RouteAnswer) -> object:
        return "Yes, with none listed" if parsed == "yes" else parsed or "No"

    def walks(self, parsed: list[list[str]]) -> list[list[str]]:
        return parsed

    def explain(self, parsed: RouteAnswer, gold: RouteAnswer, row: Row) -> str:
        graph = drawn(row)
        if graph and parsed != "yes":
            walks = self.walks(parsed)
            names = (name for walk in walks for name in walk)
            if found := reasons.unknown_name(names, graph) or reasons.wrong_step(walks, graph):
                return found
        if bool(parsed) != bool(gold):
            return "a path claimed that is not there" if parsed else "a path missed"
        return reasons.INCOMPLETE if parsed == "yes" or all(path in gold for path in parsed) else reasons.OTHER


class Paths(RouteType):
    """No, or Yes and every path. Each whole path earns credit."""

    name = "paths"
    # With no path to find and none claimed, nothing was missed.
    metrics = (Metric("path_em_f1", "EM F1", _path_terms, when_empty=1.0), LABEL_ACCURACY)
    label_limit = 0.75
    graded_by_gold_alone = True

    def gold(self, row: Row) -> RouteAnswer:
        return lists.read_paths(row["answer"])

    def reader(self, row: Row) -> RouteReader:
        return RouteReader(row, shortest=not _is_directed(row))

    def grade(self, parsed: RouteAnswer | None, gold: RouteAnswer, row: Row) -> Grade:
        directed = _is_directed(row)
        given, wanted = (distinct_walks(paths if isinstance(paths, list) else [], directed) for paths in (parsed, gold))
        label_is_right = parsed is not None and bool(parsed) == bool(gold)
        parts = {"label": float(label_is_right), **precision_and_recall(given, wanted)}
        return Grade(set_f1(given, wanted) if label_is_right else 0.0, parts)

    def reward(self, score: Score) -> float:
        """A wrong No costs what a right one earns. Otherwise always saying No, which takes no reading, would pay."""
        return -1.0 if score.parsed == [] and score.gold else score.value

    def fixed_replies(self, answers: Sequence[str]) -> list[str]:
        """No earns nothing by the first metric, unless it is every answer."""
        return super().fixed_replies([answer for answer in answers if answer != "No"] or answers)

    def label(self, answer: str) -> str:
        return answer.partition(".")[0]
