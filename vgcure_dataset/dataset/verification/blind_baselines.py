"""How well the questions can be answered without the picture."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...answers.baselines import best_fixed
from ...answers.classifier_baseline import FEWEST_GRAPHS, allowance, chance_limit, held_out, share_right
from ...core import Task, registry
from ...core.check import Check
from ...core.suite import BlindScope
from ..store.dataset import Dataset
from ..store.manifest import lost_card
from ..store.schema import LIGHT_COLUMNS

_NUMBERS = 8


class Guess(NamedTuple):
    """The score of one way of answering a config without its pictures."""

    config: str
    method: str  # ``blind`` for the classifier, ``constant`` for a fixed reply
    accuracy: float | None
    limit: float | None  # None if there is no verdict
    detail: str = ""


def _form(text: str) -> str:
    return re.sub(r"\d+", "0", text)


def _features(prompts: list[str]) -> NDArray[np.float64]:
    """Each prompt's form, its numbers and their differences, and its words and pairs of words."""
    from sklearn.feature_extraction.text import CountVectorizer

    forms = {form: rank for rank, (form, _) in enumerate(Counter(map(_form, prompts)).most_common())}
    numbers = np.full((len(prompts), _NUMBERS), -1.0)
    for row, prompt in zip(numbers, prompts, strict=True):
        found = re.findall(r"\d{1,9}", prompt)[-_NUMBERS:]
        row[_NUMBERS - len(found) :] = found
    differences = [numbers[:, i] - numbers[:, j] for i, j in combinations(range(_NUMBERS), 2)]
    words = CountVectorizer(token_pattern=r"\w+", ngram_range=(1, 2), binary=True).fit_transform(prompts)
    share = np.asarray(words.mean(0)).ravel()
    telling = np.argsort(-share * (1 - share), kind="stable")[:120]
    columns = np.column_stack(
        [
            [forms[_form(p)] for p in prompts],
            list(map(len, prompts)),
            numbers,
            *differences,
            words[:, telling].toarray(),
        ]
    )
    return np.column_stack([np.zeros(len(prompts)), columns[:, np.ptp(columns, axis=0) > 0]])


def _blind(task: Task, scope: BlindScope) -> Guess:
    rows = scope.rows
    graphs = [row["graph_id"] for row in rows]
    if len(set(graphs)) < FEWEST_GRAPHS:
        return Guess(task.config, "blind", None, None, scope.detail or f"under {FEWEST_GRAPHS} graphs")
    right = held_out(_features([row["prompt"] for row in rows]), [row["answer"] for row in rows], graphs)
    limit = chance_limit(len({graphs[place] for place in right}))
    accuracy = share_right(right)
    return Guess(task.config, "blind", accuracy, limit if scope.judged and limit < 1 else None, scope.detail)


def _constant(task: Task, scope: BlindScope) -> Iterator[Guess]:
    def limit(share: float) -> float | None:
        """None where a small build's allowance for luck would let any score pass."""
        allowed = share + allowance(share, len({row["graph_id"] for row in scope.rows}))
        return allowed if scope.judged and allowed < 1 else None

    first = task.metrics_under()[0]
    (value,), reply = best_fixed(task, [first], scope.rows)
    is_judged = first.fraction and first.higher_is_better
    yield Guess(task.config, "constant", value, limit(task.answer.blind_limit) if is_judged else None, reply[:80])
    if task.answer.label_limit:
        label, count = Counter(task.answer.label(row["answer"]) for row in scope.rows).most_common(1)[0]
        yield Guess(f"{task.config} label", "constant", count / len(scope.rows), limit(task.answer.label_limit), label)


def guess(dataset: Dataset, config: str) -> list[Guess]:
    """A classifier for a config with two labels, and the best fixed reply for any other."""
    task, record = registry.tasks()[config], dataset.record(config)
    suite, rows = registry.suites()[task.suite], list(dataset.rows(config, LIGHT_COLUMNS))
    if record.imported:
        scope = BlindScope(rows, judged=False, detail="the rows are not of our making")
    else:
        try:
            with registry.running(suite):
                scope = suite.blind_scope(task, record.recipe, rows)
        except (LookupError, TypeError, ValueError) as error:  # only a suite knows what its recipe should hold
            raise lost_card(dataset.location) from error
    return list(_constant(task, scope)) if task.answer.chance is None else [_blind(task, scope)]


def checks_of(guesses: Iterable[Guess]) -> list[Check]:
    checks = {
        "blind": Check("blind", "accuracy of a classifier that reads only the prompt"),
        "constant": Check("constant", "first metric of the best fixed reply"),
    }
    for config, method, accuracy, limit, detail in guesses:
        check = checks[method]
        check.figures[config] = {"accuracy": accuracy, "limit": limit, "detail": detail}
        verdict = "no verdict" if limit is None else f"limit {limit:.1%}"
        figure = "-" if accuracy is None else f"{accuracy:.1%}"
        check.notes.append(f"{config:22}{figure:>6}  {verdict:12} {detail}".rstrip())
        if accuracy is not None and limit is not None and accuracy > limit:
            check.problems.append(f"{config}: {figure} without the picture, over the {verdict}")
    return list(checks.values())
