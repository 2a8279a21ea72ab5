"""When a request may start: the first goes alone, none goes past the budget, and none once the run is hopeless."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import anyio
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import EarlyStop

from ...core.support.errors import VGCureError
from ...core.support.progress import Advance
from ...dataset.store.sizes import CHARACTERS_A_TOKEN
from ..server import ALONE_SECONDS, Server


@dataclass
class Pacer:
    """It is the task's ``early_stopping``, and its ``solver`` learns each row's tokens and errors.

    Attributes:
        server: Where the requests go.
        budget: The most tokens to use, input and output together.
        input_tokens: A guess for each row, by its id, for a server that counts none.
        is_batch: Whether the requests go in batches, which none may wait for.
        advance: Shows progress.
        stopped: Why the run is hopeless, if it is.
    """

    server: Server
    budget: int | None
    input_tokens: Mapping[str, float]
    is_batch: bool
    advance: Advance
    stopped: VGCureError | None = None
    _tokens: int = 0
    _in_flight: int = 0
    _dearest_row: int = 0  # in tokens
    _is_alone: bool = True
    _change: anyio.Event | None = None

    def _is_within_budget(self, row_id: str) -> bool:
        expected = self._dearest_row or (self.input_tokens[row_id] if self.is_batch else self.budget or 0)
        return self.budget is None or self._tokens + (self._in_flight + 1) * expected <= self.budget

    async def schedule_sample(self, id: str, epoch: int) -> EarlyStop | None:
        while self._in_flight and ((self._is_alone and not self.is_batch) or not self._is_within_budget(id)):
            self._change = self._change or anyio.Event()
            with anyio.move_on_after(ALONE_SECONDS) as waiting:
                await self._change.wait()
            self._is_alone &= not waiting.cancelled_caught  # a request that hangs must not hold up the others
        is_affordable = self._is_within_budget(id) or not self._tokens
        if self.stopped or not is_affordable:
            return EarlyStop(id=id, epoch=epoch)
        self._in_flight += 1
        return None

    def _finish(self, state: TaskState) -> None:
        reply = state.output.completion
        guess = self.input_tokens[str(state.sample_id)] + len(reply) / CHARACTERS_A_TOKEN if reply else 0
        tokens = state.token_usage or round(guess)
        self._tokens, self._dearest_row = self._tokens + tokens, max(self._dearest_row, tokens)
        self._in_flight -= 1
        self._is_alone &= not self.server.answered
        self.advance(1, f"{self._tokens:,} tokens")
        if self._change:
            self._change.set()
            self._change = None

    def solver(self, answer: Solver) -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            try:
                return await answer(state, generate)
            except VGCureError as error:
                self.stopped = self.stopped or error
                raise
            finally:
                self._finish(state)

        return solver(name="paced")(lambda: solve)()

    async def start_task(self, task: Any, samples: Any, epochs: int) -> str:
        return "budget"

    async def complete_sample(self, id: str, epoch: int, scores: Any) -> None:
        pass

    async def complete_task(self) -> dict[str, Any]:
        return {"tokens": self._tokens}
