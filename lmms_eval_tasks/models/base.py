"""What all our backends need to be an lmms-eval model, on one process or many."""

import json
from collections.abc import Mapping
from typing import Any, NoReturn

from accelerate import Accelerator
from lmms_eval.api.model import lmms

from vgcure_dataset.core.support.errors import VGCureError, first_line

from .. import harness
from ..patches import patch_runs

patch_runs()


def decoded(options: Mapping[str, Any]) -> dict[str, Any]:
    """lmms-eval leaves a value such as ``size={"longest_edge":1024}`` as text."""
    try:
        return {k: json.loads(v) if isinstance(v, str) and v.startswith(("{", "[")) else v for k, v in options.items()}
    except ValueError as error:
        raise VGCureError(f"An option is not valid JSON ({first_line(error)}); quote its keys.") from error


class Backend(harness.OurBackend, lmms):
    def __init__(self) -> None:
        super().__init__()
        self.accelerator = Accelerator()
        self.device = self.accelerator.device
        self._rank, self._world_size = self.accelerator.process_index, self.accelerator.num_processes

    @classmethod
    def create_from_arg_string(cls, arg_string: str, additional_config: Any = None) -> Any:
        with harness.failing_loudly():
            return super().create_from_arg_string(arg_string, additional_config)

    def loglikelihood(self, requests: Any) -> NoReturn:
        raise SystemExit("Error: this backend only generates replies; use a stock backend for likelihood tasks.")

    def generate_until_multi_round(self, requests: Any) -> NoReturn:
        raise SystemExit("Error: this backend answers one turn; use a stock backend for multi-round tasks.")
