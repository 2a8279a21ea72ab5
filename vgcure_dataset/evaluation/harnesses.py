"""Which harness runs a model, by how the user gave it."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..core.support.errors import VGCureError
from .addresses import at_own_server
from .in_process import FunctionHarness, LocalHarness
from .inspect_tasks import require_inspect
from .local.loading import name_or_folder
from .requests import Requests
from .running import Harness


def is_behind_an_api(model: object, base_url: str | None) -> bool:
    return isinstance(model, str) and bool(base_url or not (model.startswith("hf/") or Path(model).is_dir()))


def api_harness(
    model: str, base_url: str | None, requests: Requests, options: Mapping[str, Any], budget: int | None
) -> Harness:
    require_inspect("A model behind an API")
    from .inspect_tasks.harness import InspectHarness

    if not base_url:
        model, base_url = at_own_server(model)
    return InspectHarness(model, base_url, requests, options, budget)


def in_process_harness(model: Any, processor: Any, requests: Requests, options: Mapping[str, Any]) -> Harness:
    """For weights, by their name or loaded, and for a function."""
    while processor is not None and not hasattr(model, "generate") and hasattr(model, "module"):  # as under DDP
        model = model.module
    is_loaded = hasattr(model, "generate") and hasattr(model, "config")
    if callable(model) and not is_loaded and processor is None:
        if options:
            raise VGCureError(f"A function takes no {min(options)}; apply that inside it.")
        return FunctionHarness(model, getattr(model, "__name__", type(model).__name__), requests)
    is_named = isinstance(model, str) and processor is None
    if not (is_named or (is_loaded and hasattr(processor, "image_processor"))):
        raise VGCureError(
            "Give a model's name, a function of a picture and a prompt, or a model with what AutoProcessor loads."
        )
    if not all(map(find_spec, ("torch", "transformers"))):
        raise VGCureError('Local weights need torch and transformers; run pip install ".[eval]" in the checkout.')
    from .local.model import LocalModel

    if is_loaded:
        name = model.config.name_or_path or type(model).__name__
    else:
        name = model = name_or_folder(model).removeprefix("hf/")
    others = {option: value for option, value in options.items() if option != "max_tokens"}
    return LocalHarness(LocalModel(model, processor, **others), name, requests, options.get("max_tokens"), is_loaded)
