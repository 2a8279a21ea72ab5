"""What both backends need to be an lmms-eval model, on one process or many."""

from typing import Any, NoReturn

from accelerate import Accelerator
from lmms_eval.api.model import lmms
from lmms_eval.caching.response_cache import ResponseCache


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


_through_the_cache = ResponseCache.execute


def _past_the_cache(cache: Any, model: Any, method: str, requests: list[Any]) -> list[Any]:
    """Our backends do without --use_cache, which has no way to be declined.

    It keeps no finish reasons and keeps failures for ever. And it never calls a rank that has nothing left to ask, for
    which the other ranks would wait for ever.
    """
    if isinstance(model, Backend):
        return getattr(model, method)(requests)
    return _through_the_cache(cache, model, method, requests)


ResponseCache.execute = _past_the_cache
