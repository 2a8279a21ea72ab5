"""What both backends need to be an lmms-eval model, on one process or many."""

from typing import Any, NoReturn

from accelerate import Accelerator
from lmms_eval.api.model import lmms


class Backend(lmms):
    def __init__(self) -> None:
        super().__init__()
        self.accelerator = Accelerator()
        self.device = self.accelerator.device
        self._rank, self._world_size = self.accelerator.process_index, self.accelerator.num_processes

    def loglikelihood(self, requests: Any) -> NoReturn:
        raise SystemExit("Error: this backend only generates replies; use a stock backend for likelihood tasks.")

    def generate_until_multi_round(self, requests: Any) -> NoReturn:
        raise SystemExit("Error: this backend answers one turn; use a stock backend for multi-round tasks.")
