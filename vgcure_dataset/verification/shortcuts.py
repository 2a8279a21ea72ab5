"""How well the questions can be answered without the picture."""

import re
from collections import Counter
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import registry
from ..core import Task
from ..core.suite import BlindScope
from ..seeds import digest
from ..store.dataset import Dataset

BLIND_LIMIT = 0.53
STANDARD_ERRORS = 3.3  # a sound config fails about once in 2,000 builds
FEWEST_GRAPHS = 20
_NUMBERS = 8


class Guess(NamedTuple):
    config: str
    method: str
    accuracy: float | None
    limit: float | None  # None if there is no verdict
    detail: str = ""


def _allowance(share: float, graphs: int) -> float:
    return STANDARD_ERRORS * (share * (1 - share) / graphs) ** 0.5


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
    from sklearn.ensemble import HistGradientBoostingClassifier

    rows = scope.rows
    graphs = sorted({row["graph_id"] for row in rows}, key=digest)
    if len(graphs) < FEWEST_GRAPHS:
        return Guess(task.config, "blind", None, None, scope.detail or f"under {FEWEST_GRAPHS} graphs")
    tested = set(graphs[::2])
    test = np.array([row["graph_id"] in tested for row in rows])
    features, labels = _features([row["prompt"] for row in rows]), np.array([row["answer"] for row in rows])
    trees = HistGradientBoostingClassifier(
        max_iter=60, min_samples_leaf=min(20, len(rows) // 20), early_stopping=False, random_state=0
    )
    accuracy = float(trees.fit(features[~test], labels[~test]).score(features[test], labels[test]))
    limit = max(BLIND_LIMIT, 0.5 + _allowance(0.5, len(tested)))
    return Guess(task.config, "blind", accuracy, limit if scope.judged else None, scope.detail)


def _constant(task: Task, scope: BlindScope) -> Guess:
    answer, count = Counter(task.answer.label(row["answer"]) for row in scope.rows).most_common(1)[0]
    share = task.answer.blind_limit
    limit = share + _allowance(share, len({row["graph_id"] for row in scope.rows}))
    return Guess(task.config, "constant", count / len(scope.rows), limit if scope.judged else None, answer[:80])


def guess(job: tuple[Dataset, str]) -> Guess:
    """A classifier for a config with two labels, and the best constant answer for any other."""
    dataset, config = job
    task, record = registry.tasks()[config], dataset.record(config)
    rows = list(dataset.rows(config, ["graph_id", "directed", "question", "prompt", "answer"]))
    if record.imported:
        scope = BlindScope(rows, judged=False, detail="the rows are not of our making")
    else:
        scope = registry.suites()[task.suite].blind_scope(task, record.recipe, rows)
    return _constant(task, scope) if task.answer.chance is None else _blind(task, scope)
