"""One of two labels: true or false, yes or no, balanced or not."""

import re

from ...core import Metric, Row, Score
from ...core.metric import ACCURACY, Sums, accuracy_where, ratio
from ..reading.reader import ReadByRules
from ..reading.verdict_reader import BalanceReader, VerdictReader

_ONE_WORD = re.compile(r"[\s*]{0,4}(?:true|false|yes|no)[\s*.]{0,4}", re.I)


def _f1_terms(score: Score, row: Row) -> list[float]:
    """For each label: right answers, then claims with that label plus replies that gave it.

    A claim that got no answer counts as the wrong label. Otherwise silence would score more than a mistake.
    """
    is_true = bool(score.gold)
    said_true = not is_true if score.parsed is None else bool(score.parsed)
    trues = is_true + said_true
    return [trues == 2, trues, trues == 0, 2 - trues]


def _macro_f1(sums: Sums) -> Sums:
    """The mean F1 of the labels that occur, among the claims or the replies."""
    right, occurrences = sums[..., ::2], sums[..., 1::2]
    return ratio(ratio(2 * right, occurrences, 0).sum(-1), (occurrences > 0).sum(-1))


MACRO_F1 = Metric("macro_f1", "F1", _f1_terms, _macro_f1)


class YesNo(ReadByRules[bool]):
    """Yes or No to a question."""

    name = "yesno"
    reader = VerdictReader
    chance = 0.5
    graded_by_gold_alone = True

    def gold(self, row: Row) -> bool:
        return str(row["answer"]) in ("True", "Yes")

    def is_plain(self, reply: str) -> bool:
        return bool(_ONE_WORD.fullmatch(reply))


class Truth(YesNo):
    """True or False of a claim."""

    name = "truth"
    metrics = (MACRO_F1, ACCURACY)

    def explain(self, parsed: bool, gold: bool, row: Row) -> str:
        return "a false claim accepted" if parsed else "a true claim rejected"


class Balance(YesNo):
    """Whether a signed triad is balanced."""

    name = "balance"
    reader = BalanceReader
    metrics = (
        ACCURACY,
        accuracy_where("acc_balanced", "Balanced", lambda score, row: score.gold),
        accuracy_where("acc_unbalanced", "Unbalanced", lambda score, row: not score.gold),
    )
