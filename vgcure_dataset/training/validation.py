"""Scoring validation rows as training goes, and the curve of those scores."""

import io
import math
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from accelerate.utils import gather_object
from matplotlib.figure import Figure
from PIL import Image
from transformers import TrainerCallback
from transformers.integrations import is_deepspeed_zero3_enabled

from ..answers.scoring import score_reply
from ..core import Metric, Row, Score, registry
from ..core.estimate import graph_keys, jackknife
from ..core.reply import Reply
from ..core.row import config_of
from ..core.support.errors import VGCureError
from ..core.support.files import written_whole
from ..core.support.progress import progress
from ..evaluation.local.model import LocalModel
from .stream import Stream

TABLE, PICTURE = "validation.csv", "validation.png"
COLUMNS = ["step", "config", "variant", "metric", "value", "low", "high"]
USUAL_PICTURES = 12  # of each level
USUAL_SCORINGS = 5  # after the one before training
MOST_NAMED_LINES = 9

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
    """A panel for each suite, with a line for each task's first metric or, if it has one task, for each level."""
    tasks = registry.tasks()
    is_first = curve["metric"] == [tasks[config].metrics_under()[0].name for config in curve["config"]]
    curve = curve[is_first]
    suites = curve.groupby(curve["config"].map(lambda config: tasks[config].suite), sort=False)
    figure = Figure(figsize=(4.5 * len(suites), 3.6), layout="constrained")
    for axes, (suite, own) in zip(figure.subplots(1, len(suites), squeeze=False)[0], suites, strict=True):
        by_level = registry.suites()[suite].levels and own["config"].nunique() == 1 < own["variant"].nunique()
        own = own[(own["variant"] != "") == bool(by_level)]
        scores = 100 * own.pivot(index="step", columns="variant" if by_level else "config", values="value")
        if len(scores.columns) <= MOST_NAMED_LINES:
            axes.plot(scores, marker=".", label=list(scores.columns))
        else:
            axes.plot(scores, color="0.8", linewidth=0.8)
            axes.plot(scores.mean(axis=1), color="black", marker=".", label=f"Mean of {len(scores.columns)} tasks")
        axes.set(
            title=registry.suites()[suite].title, xlabel="Training step", ylabel="Validation score, %", ylim=(-2, 102)
        )
        axes.locator_params(axis="x", integer=True)
        axes.legend(fontsize="small")
    with written_whole(path) as draft:
        figure.savefig(draft, format="png", dpi=130)


def refuse_sharded_weights() -> None:
    """Our processes make unequal numbers of forward calls, for which those that hold other shards would wait."""
    is_fsdp = os.environ.get("ACCELERATE_USE_FSDP", "").lower() == "true"
    if is_fsdp or os.environ.get("ACCELERATE_DEEPSPEED_ZERO_STAGE") == "3" or is_deepspeed_zero3_enabled():
        raise VGCureError("FSDP and ZeRO-3 would hang, as each process needs whole weights; use DDP or ZeRO-2.")


class ValidationCallback(TrainerCallback):
    """Has a trainer's model answer some validation rows before training, every so many steps, and at the end.

    Each metric is logged, as ``validation/CONFIG/METRIC``, and saved with its curve in the trainer's folder.

    Args:
        trainer: Any transformers or TRL trainer of an image-text model. Then call its ``add_callback``.
        tasks: What ``problems`` takes, for rows that are made here; or the rows themselves.
        levels: The ladder's rungs or the primer's steps. The default is all of them.
        pictures: How many graphs of each level.
        every: The steps between scorings. The default is a fifth of the run.
    """

    def __init__(
        self,
        trainer: Any,
        tasks: str | Sequence[str] | Sequence[Row],
        levels: Iterable[int] | None = None,
        pictures: int = USUAL_PICTURES,
        every: int | None = None,
    ) -> None:
        refuse_sharded_weights()
        self.trainer, self.every, self.out = trainer, every, Path(trainer.args.output_dir)
        given: Any = tasks
        self.rows: list[Row] = Stream.of(given, 0, levels).sample(pictures) if isinstance(tasks[0], str) else given
        self.by_picture: dict[bytes, list[Row]] = defaultdict(list)
        self.budgets: dict[str, int] = defaultdict(int)
        for row in self.rows:
            self.by_picture[row["image"]["bytes"]].append(row)
            # Far under the benchmark's budget, which an untrained model would spend on every row.
            tokens = 2 * len(trainer.processing_class.tokenizer(row["answer"])["input_ids"]) + 16
            self.budgets[config_of(row["id"])] = max(self.budgets[config_of(row["id"])], tokens)

    def _replies(self) -> dict[str, Reply]:
        """Every row's reply, by id. Each process answers about its share of the pictures."""
        accelerator = self.trainer.accelerator
        model = LocalModel(accelerator.unwrap_model(self.trainer.model), self.trainer.processing_class)
        found: list[tuple[str, Reply]] = []
        share = list(self.by_picture.items())[accelerator.process_index :: accelerator.num_processes]
        with progress("Validating", len(share), show=accelerator.is_main_process) as advance, accelerator.autocast():
            for png, rows in share:
                limits = (self.budgets[config_of(row["id"])] for row in rows)
                asked = [
                    (row["prompt"], {"max_new_tokens": limit, "repetition_penalty": 1.0})
                    for row, limit in zip(rows, limits, strict=True)
                ]
                replies = model.answer(asked, [Image.open(io.BytesIO(png)).convert("RGB")])
                found += zip((row["id"] for row in rows), replies, strict=True)
                advance(1)
        return dict(gather_object(found))

    def _earlier_lines(self, step: int) -> list[list[object]]:
        """The table up to a step. Later lines are of a run that was interrupted after its last checkpoint."""
        if not (self.out / TABLE).is_file():
            return []
        curve = pd.read_csv(self.out / TABLE, keep_default_na=False, na_values={"low": [""], "high": [""]})
        return list(curve[curve["step"] < step].to_numpy().tolist())

    def _score(self, step: int, control: Any) -> None:
        replies, scored = self._replies(), defaultdict(list)
        for row in self.rows:
            scored[config_of(row["id"])].append((row, score_reply(row, replies[row["id"]])))
        lines = [line for config, own in scored.items() for line in _lines(config, own)]
        is_due = control.should_log  # any log would count as the step's own
        self.trainer.log({"/".join(map(str, filter(None, ["validation", *line[:3]]))): line[3] for line in lines})
        control.should_log = is_due
        if self.trainer.is_world_process_zero():
            curve = pd.DataFrame([*self._earlier_lines(step), *([step, *line] for line in lines)], columns=COLUMNS)
            with written_whole(self.out / TABLE) as draft:
                curve.to_csv(draft, index=False, float_format="%.4f")
            draw_curve(curve, self.out / PICTURE)

    def on_train_begin(self, args: Any, state: Any, control: Any, **others: Any) -> None:
        if not state.global_step:
            self._score(0, control)

    def on_step_end(self, args: Any, state: Any, control: Any, **others: Any) -> None:
        every = self.every or math.ceil(state.max_steps / USUAL_SCORINGS)
        if state.global_step % every == 0 or state.global_step == state.max_steps:
            self._score(state.global_step, control)
