"""Scoring the validation rows as training goes, and the curve of those scores."""

import io
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from accelerate import PartialState
from accelerate.utils import gather_object
from matplotlib.figure import Figure
from PIL import Image
from transformers import TrainerCallback

from ..answers.scoring import score_reply
from ..core import Metric, Row, Score, registry
from ..core.estimate import graph_keys, jackknife
from ..core.reply import Reply
from ..core.row import config_of
from ..core.support.files import written_whole
from ..core.support.progress import progress
from ..dataset.store.dataset import Dataset
from ..evaluation.local.generation import Generator, Prompt, why_plain

TABLE, PICTURE = "validation.csv", "validation.png"
COLUMNS = ["step", "config", "variant", "metric", "value", "low", "high"]
QUESTIONS_AT_ONCE = 32
USUAL_SCORINGS = 5  # after the one before training
MOST_NAMED_LINES = 8

Scored = Sequence[tuple[Row, Score]]


def _lines(config: str, scored: Scored) -> Iterator[list[object]]:
    """A config's value by each of its metrics, and by the first of them for each variant, such as a rung."""
    metrics = registry.tasks()[config].metrics_under()
    samples: list[tuple[str, Metric, Scored]] = [("", metric, scored) for metric in metrics]
    if len(variants := sorted({row["variant"] for row, _ in scored})) > 1:
        samples += [(name, metrics[0], [pair for pair in scored if pair[0]["variant"] == name]) for name in variants]
    for variant, metric, sample in samples:
        terms = np.array([metric.terms(score, row) for row, score in sample], float)
        if estimate := jackknife(metric, terms, graph_keys(row["graph_id"] for row, _ in sample)):
            yield [config, variant, metric.name, estimate.value, *(estimate.interval or (None, None))]


def draw_curve(curve: pd.DataFrame, path: Path) -> None:
    """A panel for each suite, with a line for each task's first metric."""
    tasks = registry.tasks()
    is_first = curve["metric"] == [tasks[config].metrics_under()[0].name for config in curve["config"]]
    curve = curve[is_first & (curve["variant"] == "")]
    suites = curve.groupby([tasks[config].suite for config in curve["config"]], sort=False)
    figure = Figure(figsize=(4.5 * len(suites), 3.6), layout="constrained")
    for axes, (suite, own) in zip(figure.subplots(1, len(suites), squeeze=False)[0], suites, strict=True):
        scores = 100 * own.pivot(index="step", columns="config", values="value")
        if len(scores.columns) <= MOST_NAMED_LINES:
            axes.plot(scores, marker=".", label=list(scores.columns))
        else:
            axes.plot(scores, color="0.8", linewidth=0.8)
            axes.plot(scores.mean(axis=1), color="black", marker=".", label=f"Mean of {len(scores.columns)} tasks")
        axes.set(title=registry.suites()[suite].title, xlabel="Step", ylabel="Validation score, %", ylim=(-2, 102))
        axes.locator_params(axis="x", integer=True)
        axes.legend(fontsize="small")
    with written_whole(path) as draft:
        figure.savefig(draft, format="png", dpi=130)


class Validation(TrainerCallback):
    """Has the model answer every validation row before training, every so many steps, and at the end."""

    def __init__(
        self, dataset: Dataset, model: Any, processor: Any, options: Mapping[str, Any], out: Path, every: int | None
    ) -> None:
        self.model, self.out, self.every = model, out, every
        self.generator = Generator(model, processor, QUESTIONS_AT_ONCE, options)
        self.rows: dict[str, list[Row]] = {}
        self.by_picture: dict[bytes, list[Row]] = defaultdict(list)
        self.budgets: dict[str, int] = {}
        for config in (config for config in dataset.files if config in registry.tasks()):
            self.rows[config] = list(dataset.rows(config))
            for row in self.rows[config]:
                self.by_picture[row.pop("image")["bytes"]].append(row)
            # Far under the benchmark's budget, which an untrained model would spend on every row.
            answers = processor.tokenizer([row["answer"] for row in self.rows[config]])["input_ids"]
            self.budgets[config] = 2 * max(map(len, answers)) + 16

    def _replies(self) -> dict[str, Reply]:
        """Every row's reply, by id. Each process answers about its share of the pictures."""
        state = PartialState()
        found: list[tuple[str, Reply]] = []
        share = list(self.by_picture.items())[state.process_index :: state.num_processes]
        answer = self.generator.plain if why_plain(self.model) else self.generator.shared
        with progress("Validating", len(share), show=state.is_main_process) as advance:
            for png, rows in share:
                budgets = [self.budgets[config_of(row["id"])] for row in rows]
                prompts = [Prompt(row["prompt"], budget, {}, 1.0) for row, budget in zip(rows, budgets, strict=True)]
                replies = answer(prompts, [Image.open(io.BytesIO(png)).convert("RGB")])
                found += zip((row["id"] for row in rows), replies, strict=True)
                advance(1)
        return dict(gather_object(found))

    def _earlier_lines(self, step: int) -> list[list[object]]:
        """The table up to a step. Later lines are of a run that was interrupted after its last checkpoint."""
        if not (self.out / TABLE).is_file():
            return []
        curve = pd.read_csv(self.out / TABLE, keep_default_na=False, na_values={"low": [""], "high": [""]})
        return list(curve[curve["step"] < step].to_numpy().tolist())

    def _score(self, step: int) -> None:
        was_training = self.model.training
        self.model.eval()
        replies = self._replies()
        self.model.train(was_training)
        if not PartialState().is_main_process:
            return
        lines = self._earlier_lines(step)
        for config, rows in self.rows.items():
            scored = [(row, score_reply(row, replies[row["id"]])) for row in rows]
            lines += ([step, *line] for line in _lines(config, scored))
        curve = pd.DataFrame(lines, columns=COLUMNS)
        with written_whole(self.out / TABLE) as draft:
            curve.to_csv(draft, index=False, float_format="%.4f")
        draw_curve(curve, self.out / PICTURE)

    def on_train_begin(self, args: Any, state: Any, control: Any, **others: Any) -> None:
        if not state.global_step:
            self._score(0)

    def on_step_end(self, args: Any, state: Any, control: Any, **others: Any) -> None:
        every = self.every or math.ceil(state.max_steps / USUAL_SCORINGS)
        if state.global_step % every == 0 or state.global_step == state.max_steps:
            self._score(state.global_step)
