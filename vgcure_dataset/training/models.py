"""Loading models and processors, for training and for the lmms-eval backend alike."""

from typing import Any

from ..errors import VGCureError, first_line

DTYPES = ("auto", "float32", "bfloat16", "float16")


def _cannot_load(name: str, error: Exception) -> VGCureError:
    return VGCureError(f"Cannot load {name} ({first_line(error)}); give the Hub id or folder of an image-text model.")


def picture_options(processor: Any) -> list[str]:
    return list(getattr(getattr(processor.image_processor, "valid_kwargs", None), "__annotations__", ()))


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
    return processor


def load_model(name: str, dtype: str, **options: Any) -> Any:
    from transformers import AutoModelForImageTextToText

    if dtype not in DTYPES:
        raise VGCureError(f"Unknown dtype {dtype!r}; choose from {', '.join(DTYPES)}.")
    try:
        return AutoModelForImageTextToText.from_pretrained(name, dtype=dtype, **options)
    except (OSError, ValueError) as error:
        raise _cannot_load(name, error) from error
