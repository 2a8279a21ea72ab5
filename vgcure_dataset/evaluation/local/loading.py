"""Loading models and processors, for training and for the lmms-eval backend alike."""

import math
from typing import Any

from ...core.support.errors import VGCureError, first_line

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
