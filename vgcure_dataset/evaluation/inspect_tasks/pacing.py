"""When a request may start: the first goes alone, none goes past the budget, and none after repeated errors."""

from dataclasses import dataclass, field
from typing import Any

import anyio
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import EarlyStop

from ...core.support.progress import Advance

MOST_ERRORS = 5  # in a row


def root_cause(error: BaseException) -> BaseException:
    """The vendor's client's own error, which has the server's status and words."""
    while error.__cause__ and not hasattr(error, "body"):
        error = error.__cause__
    return error


def status_of(error: BaseException) -> int | None:
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    return status if isinstance(status, int) else None


@dataclass
class Pacer:
    """It is the task's ``early_stopping``, and ``paced`` reports each row's tokens and errors to it.

    Attributes:
        budget: The most tokens to use, input and output together.
        advance: Shows progress.
        errors: Those of the rows that failed.
    """

    budget: int | None
    advance: Advance
    tokens: int = 0
    answered: int = 0
    errors: list[BaseException] = field(default_factory=list)
    _errors_in_a_row: int = 0
    _in_flight: int = 0
    _dearest_row: int = 0  # in tokens
    _change: anyio.Event | None = None

    @property
    def is_hopeless(self) -> bool:
        return self._errors_in_a_row >= (MOST_ERRORS if self.answered else 1)

    def _has_room(self) -> bool:
        if not self.answered:
            return not self._in_flight
        return self.budget is None or self.tokens + (self._in_flight + 1) * self._dearest_row <= self.budget

    async def schedule_sample(self, id: str | int, epoch: int) -> EarlyStop | None:
        while not self._has_room() and self._in_flight:
            self._change = self._change or anyio.Event()
            await self._change.wait()
        if self.is_hopeless or not self._has_room():
            return EarlyStop(id=id, epoch=epoch)
        self._in_flight += 1
        return None

    def finish(self, tokens: int, error: BaseException | None) -> None:
        self.tokens, self._dearest_row = self.tokens + tokens, max(self._dearest_row, tokens)
        self._in_flight -= 1
        if error:
            self.errors.append(root_cause(error))
            self._errors_in_a_row += 1
        else:
            self.answered, self._errors_in_a_row = self.answered + 1, 0
        self.advance(1, f"{self.tokens:,} tokens")
        if self._change:
            self._change.set()
            self._change = None

    async def start_task(self, task: Any, samples: Any, epochs: int) -> str:
        return "budget"

    async def complete_sample(self, id: str | int, epoch: int, scores: Any) -> None:
        pass

    async def complete_task(self) -> dict[str, Any]:
        return {"tokens": self.tokens}


def with_pacing(answer: Solver, pacer: Pacer) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        async def generate_unless_unreachable(state: TaskState, *arguments: Any, **options: Any) -> TaskState:
            """Inspect would try a wrong address for minutes."""
            if not pacer.answered:
                try:
                    return await generate(state, *arguments, **options, max_retries=0)
                except Exception as error:
                    status = status_of(root_cause(error)) or 0
                    if status != 429 and status < 500:
                        raise
            return await generate(state, *arguments, **options)

        try:
            state = await answer(state, generate_unless_unreachable)
        except Exception as error:
            pacer.finish(state.token_usage, error)
            raise
        pacer.finish(state.token_usage, None)
        return state

    return solver(name="paced")(lambda: solve)()
