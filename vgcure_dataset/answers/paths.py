"""Whether there is a path, and all of the paths."""

from collections.abc import Sequence

from ..core import Grade, Metric, Row, Score, lists, reasons
from ..core.metric import mean_part
from ..core.row import drawn
from .reading.reader import ReadByRules
from .reading.routes import Found, RouteReader
from .reading.vocabulary import node_names
from .sets import set_f1


def both_say_no(score: Score) -> bool:
    return score.parsed == [] and score.gold == []


def _path_terms(score: Score, row: Row) -> Sequence[float]:
    return (0, 0) if both_say_no(score) else (score.value, 1)


def _is_directed(row: Row) -> bool:
    if row.get("directed") is not None:
        return row["directed"]
    graph = drawn(row)
    return graph["directed"] if graph else " between " not in (row.get("question") or "")


def _distinct(paths: Sequence[Sequence[str]], directed: bool) -> set[tuple[str, ...]]:
    """An undirected path counts in either direction."""
    return {tuple(path) if directed else min(tuple(path), tuple(path[::-1])) for path in paths}


LABEL_ACCURACY = mean_part("label_acc", "Label Acc", "label")


class Routes(ReadByRules[Found]):
    """What answers share that are No (``[]``), a bare ``"yes"``, or lists of nodes to walk along."""

    def describe(self, parsed: Found) -> object:
        return "Yes, with none listed" if parsed == "yes" else parsed or "No"

    def walks(self, parsed: list[list[str]]) -> list[list[str]]:
        return parsed

    def explain(self, parsed: Found, gold: Found, row: Row) -> str:
        graph = drawn(row)
        if graph and parsed != "yes":
            walks = self.walks(parsed)
            names = (name for walk in walks for name in walk)
            if found := reasons.unknown_name(names, graph) or reasons.wrong_step(walks, graph):
                return found
        if bool(parsed) != bool(gold):
            return "a path claimed that is not there" if parsed else "a path missed"
        return reasons.INCOMPLETE if parsed == "yes" or all(path in gold for path in parsed) else reasons.OTHER


class Paths(Routes):
    """No, or Yes and every path. Each whole path earns credit."""

    name = "paths"
    # With no path to find and none claimed, nothing was missed.
    metrics = (Metric("path_em_f1", "EM F1", _path_terms, when_empty=1.0), LABEL_ACCURACY)
    label_limit = 0.75
    graded_by_gold_alone = True

    def gold(self, row: Row) -> Found:
        return lists.read_paths(row["answer"])

    def reader(self, row: Row) -> RouteReader:
        return RouteReader(node_names(row), row.get("question") or "", shortest=not _is_directed(row))

    def grade(self, parsed: Found | None, gold: Found, row: Row) -> Grade:
        directed = _is_directed(row)
        given, wanted = (_distinct(paths if isinstance(paths, list) else [], directed) for paths in (parsed, gold))
        label_is_right = parsed is not None and bool(parsed) == bool(gold)
        shared = len(given & wanted)
        parts = {
            "label": float(label_is_right),
            "precision": shared / max(1, len(given)),
            "recall": shared / max(1, len(wanted)),
        }
        return Grade(set_f1(given, wanted) if label_is_right else 0.0, parts)

    def fixed_replies(self, answers: Sequence[str]) -> list[str]:
        """No earns nothing by the first metric, unless it is every answer."""
        return super().fixed_replies([answer for answer in answers if answer != "No"] or answers)

    def label(self, answer: str) -> str:
        return answer.partition(".")[0]
