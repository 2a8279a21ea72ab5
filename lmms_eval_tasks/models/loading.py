"""Loading a transformers image-text model, and naming exactly what was loaded."""

import re
from pathlib import Path
from typing import Any

import torch
import transformers

from vgcure_dataset.core.support.errors import VGCureError, first_line
from vgcure_dataset.core.support.seeds import digest
from vgcure_dataset.dataset.store.writer import file_hash
from vgcure_dataset.evaluation.local.loading import load_model, load_processor, picture_options

_WEIGHTS_AND_SETTINGS = (".safetensors", ".bin", ".json", ".jinja", ".model", ".txt", ".py")


def content_id(name: str, marker: str, revision: str | None = None) -> str:
    """A folder's content hash, or the commit of a Hub repository. Either changes when the weights do."""
    if Path(name).is_dir():
        files = sorted(path for path in Path(name).iterdir() if path.is_file() and path.suffix in _WEIGHTS_AND_SETTINGS)
        return digest([(path.name, file_hash(path)) for path in files])
    return f"{name}@{Path(transformers.utils.cached_file(name, marker, revision=revision)).parent.name}"


def divided(pretrained: str, options: dict[str, Any], source: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options that the model's chat template uses, such as ``enable_thinking``, and the rest."""
    if not options:
        return {}, {}
    processor = load_processor(pretrained, {}, **source)
    words = set(re.findall(r"\w+", str(processor.chat_template))) - set(picture_options(processor))
    return {k: v for k, v in options.items() if k in words}, {k: v for k, v in options.items() if k not in words}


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
    # A CPU without instructions for the checkpoint's own type, such as bfloat16, would be several times slower in it.
    model = load_model(pretrained, "float32" if (dtype, device.type) == ("auto", "cpu") else dtype, **model_options)
    if adapter:
        from peft import PeftModel

        try:
            # Not merged: in bfloat16, adding a small update to the weights would round much of it away.
            # Strict, or peft only warns of weights that fit no layer, and the base model is scored.
            model = PeftModel.from_pretrained(model, adapter, strict_adapter_check="error").get_base_model()
        except (OSError, ValueError, RuntimeError) as error:
            raise VGCureError(
                f"Cannot load the adapter {adapter} ({first_line(error)}); give the folder that "
                f"`vgcure train --model {pretrained}` wrote. If it was saved under an older transformers, whose layers "
                "had other names, merge it into its model there."
            ) from error
    return (model if "device_map" in model_options else model.to(device)).eval(), processor
