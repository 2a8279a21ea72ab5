"""Inspect imports this through its entry point, and so finds each task and group as ``vgcure_dataset/NAME``."""

from inspect_ai import Task, task
from inspect_ai.util import registry_info

from ...core import Condition
from ...core.support.errors import VGCureError
from .. import protocol


def _register(name: str) -> None:
    def make(dataset: str | None = None, input: str | None = None, prompt: str | None = None, zoom: int = 0) -> Task:
        """The first three default to VGCURE_DATASET, VGCURE_INPUT and VGCURE_PROMPT."""
        from inspect_ai.model import get_model

        from ..requests import Requests
        from .sending import server_of
        from .tasks import inspect_task

        try:
            requests, model = (
                Requests.named([name], dataset, Condition.from_environment(input, prompt, zoom)),
                get_model(),
            )
            options = model.config.model_dump(exclude_none=True)
            return inspect_task(
                requests, requests.each, model, server_of(model, "", options.get("max_retries")), options
            )
        except VGCureError as error:
            raise SystemExit(f"Error: {error}") from None

    if "/" not in registry_info(task(name=name)(make)).name:  # Inspect does not know an editable install for a package
        task(name=f"vgcure_dataset/{name}")(make)


for _name in (*protocol.eval_groups(), *protocol.eval_tasks()):
    _register(_name)
