"""Loading a transformers image-text model, and naming exactly what was loaded."""

import json
from pathlib import Path
from typing import Any

import torch
import transformers

from vgcure_dataset.errors import VGCureError, first_line
from vgcure_dataset.seeds import digest
from vgcure_dataset.store.writer import file_hash
from vgcure_dataset.training.models import load_model, load_processor

_WEIGHTS_AND_SETTINGS = (".safetensors", ".bin", ".json", ".jinja", ".model", ".txt", ".py")


def content_id(name: str, marker: str, revision: str | None = None) -> str:
    """A folder's content hash, or the commit of a Hub repository. Either changes when the weights do."""
    if Path(name).is_dir():
        files = sorted(path for path in Path(name).iterdir() if path.is_file() and path.suffix in _WEIGHTS_AND_SETTINGS)
        return digest([(path.name, file_hash(path)) for path in files])
    return f"{name}@{Path(transformers.utils.cached_file(name, marker, revision=revision)).parent.name}"


def processor_options(options: dict[str, Any]) -> dict[str, Any]:
    """lmms-eval leaves a value such as ``size={"longest_edge":1024}`` as text."""
    try:
        return {k: json.loads(v) if isinstance(v, str) and v.startswith(("{", "[")) else v for k, v in options.items()}
    except ValueError as error:
        raise VGCureError(f"A processor option is not valid JSON ({first_line(error)}); quote its keys.") from error


def load(
    pretrained: str,
    adapter: str | None,
    dtype: str,
    device: torch.device,
    options: dict[str, Any],
    **model_options: Any,
) -> tuple[Any, Any]:
    shared = {key: model_options[key] for key in ("revision", "trust_remote_code") if key in model_options}
    processor = load_processor(pretrained, options, **shared)
    model = load_model(pretrained, dtype, **model_options)
    if adapter:
        from peft import PeftModel

        try:
            # Not merged: in bfloat16, adding a small update to the weights would round much of it away.
            model = PeftModel.from_pretrained(model, adapter).get_base_model()
        except (OSError, ValueError, RuntimeError) as error:
            raise VGCureError(
                f"Cannot load the adapter {adapter} ({first_line(error)}); give the folder that "
                f"`vgcure train --model {pretrained}` wrote."
            ) from error
    return (model if "device_map" in model_options else model.to(device)).eval(), processor
