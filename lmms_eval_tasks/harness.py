"""What a whole run does differently with our backends or tasks. lmms-eval has no hooks, so importing this wraps it."""

import os
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from lmms_eval import evaluator
from lmms_eval.evaluator_utils import get_task_list
from loguru import logger

from vgcure_dataset.errors import VGCureError, first_line

from .adapter import OurTask


class OurBackend:
    """What a run needs to know of our backends.

    Attributes:
        system_instruction: The run's. Left to lmms-eval, it would be run into the start of each question.
        budget: The new tokens that our tasks allow it unless the user says otherwise, if not their usual number.
    """

    system_instruction: str | None = None
    budget: int | None = None


@contextmanager
def failing_loudly() -> Iterator[None]:
    """lmms-eval exits with 0 after an exception, and leaves any other ranks waiting for this one."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, VGCureError):
            traceback.print_exc()
        line = f"Error: {error if isinstance(error, VGCureError) else first_line(error)}"
        if int(os.environ.get("WORLD_SIZE", 1)) == 1:
            raise SystemExit(line) from error
        print(line, file=sys.stderr, flush=True)
        os._exit(1)  # an orderly exit would wait for the other ranks


_evaluate = evaluator.evaluate


@wraps(_evaluate)
def _evaluate_ours(lm: Any, task_dict: Any, **options: Any) -> Any:
    tasks = [output.task for output in get_task_list(task_dict) if isinstance(output.task, OurTask)]
    if not isinstance(lm, OurBackend):
        if tasks and options.get("system_instruction") and not lm.is_simple:
            logger.warning("This backend drops --system_instruction on our tasks; vgcure_hf and vgcure_api send it.")
        return _evaluate(lm=lm, task_dict=task_dict, **options)
    lm.system_instruction = options.pop("system_instruction", None)
    for task in tasks if lm.budget else ():
        task.default_to_budget(lm.budget)
    if (arguments := options.get("cli_args")) and isinstance(arguments.model_args, str):  # it prints them
        arguments.model_args = re.sub(r"(?<=api_key=)[^,]*", "[REDACTED]", arguments.model_args)
    # The journal stands in for --use_cache, which keeps no finish reasons and keeps failures for ever. That also never
    # calls a rank that has nothing left to ask, for which the others would wait for ever.
    with failing_loudly():
        return _evaluate(lm=lm, task_dict=task_dict, **options | {"response_cache": None})


evaluator.evaluate = _evaluate_ours
