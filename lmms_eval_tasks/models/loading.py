"""Loading a transformers image-text model, and naming exactly what was loaded."""

import re
import time
import timeit
from pathlib import Path
from typing import Any

import torch
import transformers

from vgcure_dataset.core.support.errors import VGCureError, first_line
from vgcure_dataset.core.support.seeds import digest
from vgcure_dataset.dataset.store.writer import file_hash
from vgcure_dataset.evaluation.local.loading import load_model, load_processor, picture_options

_WEIGHTS_AND_SETTINGS = (".safetensors", ".bin", ".json", ".jinja", ".model", ".txt", ".py")
CLEARLY_FASTER = 1.25  # times, so that a CPU on which two dtypes are level always gets the same one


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


@torch.inference_mode()
def _layer_seconds(dtype: torch.dtype) -> float:
    """The CPU time of a layer like a small vision encoder's, where nearly all of an evaluation goes."""
    with torch.random.fork_rng(devices=[]):
        layer = torch.nn.TransformerEncoderLayer(768, 12, 3072, activation="gelu", batch_first=True, dtype=dtype).eval()
        patches = torch.randn(1, 1024, 768, dtype=dtype)
    return min(timeit.repeat(lambda: layer(patches), timer=time.process_time, repeat=3, number=1))


def fastest_dtype(device: torch.device) -> str:
    """On a GPU, the checkpoint's own. On a CPU without instructions for it, bfloat16 is several times slower."""
    if device.type != "cpu":
        return "auto"
    capabilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    if capabilities.get("amx_bf16"):
        return "bfloat16"
    # These vector instructions are faster than float32 on some CPUs and slower on others, so they are tried.
    if capabilities.get("avx512_bf16") and CLEARLY_FASTER * _layer_seconds(torch.bfloat16) < _layer_seconds(
        torch.float32
    ):
        return "bfloat16"
    return "float32"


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
    model = load_model(pretrained, fastest_dtype(device) if dtype == "auto" else dtype, **model_options)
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
