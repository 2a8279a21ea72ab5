"""How well the questions can be answered without the picture."""

import re
from collections import Counter, defaultdict
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ..graphs.synthetic import SYNTHETIC
from ..seeds import digest
from ..store.dataset import Dataset, Row
from ..store.manifest import SuiteRecord
from ..suites import CONFIGS

BLIND_LIMIT = 0.53
CONSTANT_LIMIT = 0.5
PATH_YES_LIMIT = 0.75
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


def _narrowed(record: SuiteRecord) -> bool:
    """Whether the recipe itself limits the answers, as a build of stars, or of one size, does."""
    recipe = record.recipe
    return "structures" in recipe and bool(recipe["nodes"] or not set(SYNTHETIC) <= set(recipe["structures"]))


def _form(text: str) -> str:
    return re.sub(r"\d+", "0", text)


def _features(prompts: list[str]) -> Any:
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


def _settled(rows: list[Row], task: str) -> set[bool]:
    """The directions in which one count, or for DC one kind, is so common that no false claim can hide it."""
    pools: dict[bool | None, Counter[str]] = defaultdict(Counter)
    for row in rows:
        if row["answer"] == "True" and (task in ("NNu", "EN", "DC", "DQ") or (task == "CP" and row["directed"])):
            value = row["question"] if task == "DC" else "".join(re.findall(r"\b\d+\b", row["question"])[-1:])
            pools[row["directed"] if task in ("DQ", "CP") else None][value] += 1
    crowded = [pool for pool, counts in pools.items() if max(counts.values()) > counts.total() / 2]
    return {direction for pool in crowded for direction in ((True, False) if pool is None else (pool,))}


def _blind(config: str, rows: list[Row], record: SuiteRecord) -> Guess:
    from sklearn.ensemble import HistGradientBoostingClassifier

    detail = ""
    # Our own structures come in both directions, so only a user's graphs can settle DC.
    may_settle = _narrowed(record) and (config != "DC_fc" or record.recipe["inputs"])
    if may_settle and (settled := _settled(rows, CONFIGS[config].task)):
        rows = [row for row in rows if row["directed"] not in settled]
        detail = "the recipe settles the label" + (" in one direction, which is left out" if rows else "")
    graphs = sorted({row["graph_id"] for row in rows}, key=digest)
    if len(graphs) < FEWEST_GRAPHS:
        return Guess(config, "blind", None, None, detail or f"under {FEWEST_GRAPHS} graphs")
    tested = set(graphs[::2])
    test = np.array([row["graph_id"] in tested for row in rows])
    features, labels = _features([row["prompt"] for row in rows]), np.array([row["answer"] for row in rows])
    trees = HistGradientBoostingClassifier(
        max_iter=60, min_samples_leaf=min(20, len(rows) // 20), early_stopping=False, random_state=0
    )
    accuracy = float(trees.fit(features[~test], labels[~test]).score(features[test], labels[test]))
    if record.imported or record.recipe.get("keep_names"):
        return Guess(config, "blind", accuracy, None, "the names or the claims are not of our making")
    return Guess(config, "blind", accuracy, max(BLIND_LIMIT, 0.5 + _allowance(0.5, len(tested))), detail)


def _constant(config: str, rows: list[Row], record: SuiteRecord) -> Guess:
    answers = Counter(row["answer"].split(".")[0] if config == "CP_qa" else row["answer"] for row in rows)
    answer, count = answers.most_common(1)[0]
    share = PATH_YES_LIMIT if config == "CP_qa" else CONSTANT_LIMIT
    limit = share + _allowance(share, len({row["graph_id"] for row in rows}))
    return Guess(
        config, "constant", count / len(rows), None if record.imported or _narrowed(record) else limit, answer[:80]
    )


def guess(job: tuple[Dataset, str]) -> Guess:
    """A classifier for a config with two labels, and the best constant answer for any other."""
    dataset, config = job
    rows = list(dataset.rows(config, ["graph_id", "directed", "question", "prompt", "answer"]))
    method = _blind if CONFIGS[config].answer_type in ("truth", "yesno", "balance") else _constant
    return method(config, rows, dataset.record(config))
