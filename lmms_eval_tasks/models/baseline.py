"""Replies that need no model, as a check on the pipeline and a measure of chance."""

from functools import cache
from typing import Any

from vgcure_dataset.core.support.seeds import seeded

from .base import Backend

MODES = ("oracle", "random", "constant")


class Baseline(Backend):
    """``mode=oracle`` gives the gold answer, ``mode=random`` that of a random row, and ``reply=TEXT`` that text."""

    def __init__(
        self,
        mode: str | None = None,
        reply: object = None,
        seed: int = 0,
        batch_size: object = None,
        max_batch_size: object = None,
        device: object = None,
        **unknown: object,
    ) -> None:
        super().__init__()
        self.mode = mode or ("oracle" if reply is None else "constant")
        if unknown or self.mode not in MODES or (self.mode == "constant") != (reply is not None):
            raise SystemExit("Error: vgcure_baseline takes --model_args mode=oracle, mode=random or reply=TEXT.")
        self.reply, self.seed = str(reply), seed

    def generate_until(self, requests: list[Any]) -> list[str]:
        @cache
        def answers(task: str, split: str) -> list[str]:
            return self.task_dict[task][split].data.column("answer").to_pylist()

        def reply(row: int, task: str, split: str) -> str:
            if self.mode == "constant":
                return self.reply
            golds = answers(task, split)
            return golds[row] if self.mode == "oracle" else seeded(self.seed, task, row).choice(golds)

        return [reply(*request.args[3:6]) for request in requests]
