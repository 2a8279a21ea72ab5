"""Loading models and processors, for training and evaluation alike."""

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ...core.support.errors import VGCureError, first_line
from ...core.support.seeds import digest
from ...dataset.store.writer import file_hash

_WEIGHTS_AND_SETTINGS = (".safetensors", ".bin", ".json", ".jinja", ".model", ".txt", ".py")
TRAINING_RECORD = "vgcure_training.json"  # in an adapter's folder
DTYPES = ("auto", "float32", "bfloat16", "float16")


def _cannot_load(name: str, error: Exception) -> VGCureError:
    return VGCureError(f"Cannot load {name} ({first_line(error)}); give the Hub id or folder of an image-text model.")


def picture_options(processor: Any) -> list[str]:
    return list(getattr(getattr(processor.image_processor, "valid_kwargs", None), "__annotations__", ()))


def _tokens_a_tile(usual: Any, tile_size: Any) -> int:
    """The tokens for a tile of another size than SmolVLM's usual one. Its processor does not work them out."""
    pixels_a_token = usual.image_processor.max_image_size["longest_edge"] // math.isqrt(usual.image_seq_len)
    side = tile_size.get("longest_edge") if isinstance(tile_size, dict) else None
    if not isinstance(side, int) or side < 1 or side % pixels_a_token:
        raise VGCureError(
            f'max_image_size is {tile_size!r}; give {{"longest_edge": N}}, where N is a multiple of {pixels_a_token}.'
        )
    return (side // pixels_a_token) ** 2


def load_processor(name: str, options: dict[str, Any], **loading: Any) -> Any:
    """A processor whose picture preprocessing has ``options``, such as ``do_image_splitting=False``."""
    from transformers import AutoProcessor

    try:
        processor = AutoProcessor.from_pretrained(name, **options, **loading)
        known = picture_options(processor)
    except (OSError, ValueError, AttributeError) as error:
        raise _cannot_load(name, error) from error
    # transformers ignores an option that it does not know, and the run would look like the one asked for.
    for option in options:
        if known and option not in known:
            raise VGCureError(
                f"{option!r} is not an option of ours, or of {name}'s template or processor, which takes "
                f"{', '.join(known)}."
            )
    if "max_image_size" in options and hasattr(processor, "image_seq_len"):
        processor.image_seq_len = _tokens_a_tile(load_processor(name, {}, **loading), options["max_image_size"])
    return processor


def load_model(name: str, dtype: str, **options: Any) -> Any:
    from transformers import AutoModelForImageTextToText

    if dtype not in DTYPES:
        raise VGCureError(f"Unknown dtype {dtype!r}; choose from {', '.join(DTYPES)}.")
    try:
        return AutoModelForImageTextToText.from_pretrained(name, dtype=dtype, **options)
    except (OSError, ValueError) as error:
        raise _cannot_load(name, error) from error
    except ImportError as error:
        raise VGCureError(f"Cannot load {name} ({first_line(error)}); install that, or do without it.") from error


def name_or_folder(model: str) -> str:
    """A Hub id as it is, and a folder as it is called from anywhere."""
    return str(Path(model).resolve()) if Path(model).is_dir() else model


def how_trained(adapter: str) -> dict[str, Any]:
    """What ``vgcure train`` recorded of an adapter or a checkpoint, on disk or on the Hub; nothing for any other."""
    from transformers.utils import cached_file

    folder = Path(adapter).resolve()
    # The checkpoints of earlier releases have no record of their own.
    for place in [adapter, folder.parent] if folder.match("checkpoint-*") else [adapter]:
        with suppress(OSError, ValueError):
            if path := cached_file(place, TRAINING_RECORD):
                break
    else:
        return {}
    return json.loads(Path(path).read_bytes())


def trained_revision(record: Mapping[str, Any], model: str) -> str | None:
    """The commit of a Hub model that an adapter was trained on."""
    name, _, commit = record.get("base_model", "").partition("@")
    return commit if name == model else None


def _wrong_base(model: str, adapter: str) -> VGCureError:
    return VGCureError(
        f"{model} is not known to be the model that {adapter} was trained on; give that model, with the option "
        f"adapter={adapter}."
    )


def base_named_by(adapter: str, record: Mapping[str, Any]) -> str:
    """Earlier releases recorded a folder as it was typed, which is trusted only from a folder above the adapter."""
    base = Path(record["model"])
    is_gone = base.is_absolute() and not base.is_dir()
    may_be_a_namesake = not base.is_absolute() and base.is_dir() and Path.cwd() not in Path(adapter).resolve().parents
    if is_gone or may_be_a_namesake:
        raise _wrong_base(record["model"], adapter)
    return record["model"]


def base_id(model: str, revision: str | None, adapter: str, record: Mapping[str, Any]) -> str:
    """A model's ``content_id``. Raises if an adapter's record is of another model, or of an unfinished run."""
    if record and Path(adapter).is_dir() and not Path(adapter, "adapter_config.json").is_file():
        raise VGCureError(f"{adapter} is not finished; run its `vgcure train` again, or give one of its checkpoints.")
    found = content_id(model, "config.json", revision)
    wanted = record.get("base_model", found)
    if found != wanted and ("@" in found) == ("@" in wanted):  # a commit cannot be compared with a folder's hash
        raise _wrong_base(model, adapter)
    return found


def without_peft_wrapper(model: Any) -> Any:
    """The transformers model, whose layers hold the adapter. Some of peft's methods work in the wrapper instead."""
    if not (config := getattr(model, "active_peft_config", None)):
        return model
    if config.is_prompt_learning or config.peft_type == "XLORA" or getattr(config, "alora_invocation_tokens", None):
        raise VGCureError(
            "This kind of adapter works only through peft's own `generate`; give `vgcure_dataset.evaluate` a function "
            "that calls that."
        )
    return model.get_base_model()


def with_adapter(model: Any, adapter: str, pretrained: str) -> Any:
    from peft import PeftModel

    try:
        # Not merged: in bfloat16, adding a small update to the weights would round much of it away.
        # Strict, or peft only warns of weights that fit no layer, and the base model is scored.
        return without_peft_wrapper(PeftModel.from_pretrained(model, adapter, strict_adapter_check="error"))
    except (OSError, ValueError, RuntimeError) as error:
        raise VGCureError(
            f"Cannot load the adapter {adapter} ({first_line(error)}); give the folder that "
            f"`vgcure train --model {pretrained}` wrote. If it was saved under an older transformers, whose layers "
            "had other names, merge it into its model there."
        ) from error


def content_id(name: str, marker: str, revision: str | None = None) -> str:
    """A folder's content hash, or the commit of a Hub repository. Either changes when the weights do."""
    from transformers.utils import cached_file

    if Path(name).is_dir():
        files = sorted(path for path in Path(name).iterdir() if path.is_file() and path.suffix in _WEIGHTS_AND_SETTINGS)
        return digest([(path.name, file_hash(path)) for path in files])
    try:
        return f"{name}@{Path(cached_file(name, marker, revision=revision)).parent.name}"
    except (OSError, ValueError) as error:
        raise VGCureError(f"Cannot find {name} ({first_line(error)}); give its Hub id or its folder.") from error


@contextmanager
def without_cudnn_attention() -> Iterator[None]:
    """cuDNN plans each new shape anew, and our packed batches and decoding have a new one at each step."""
    from torch.backends import cuda

    was_enabled = cuda.cudnn_sdp_enabled()
    cuda.enable_cudnn_sdp(False)
    try:
        yield
    finally:
        cuda.enable_cudnn_sdp(was_enabled)
