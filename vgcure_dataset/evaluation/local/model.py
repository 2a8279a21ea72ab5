"""A transformers image-text model as the harnesses use it: named exactly, and asked a picture's questions at once."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

import torch
import transformers

from ...core.reply import Reply
from ...core.support.errors import VGCureError, first_line
from ...core.support.progress import note
from ...core.support.seeds import digest
from . import loading
from .generation import Generator, Prompt, why_plain

T = TypeVar("T")

DEFAULT_BATCH = 40  # more than the questions about one VGCure picture
DECODING_VERSION = 2  # raise it when the same model and request may give another text


def _given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value}


def _batch_size(given: int | str | None) -> int | None:
    if given is None or str(given).startswith("auto"):
        return None
    if not str(given).isdigit() or int(given) < 1:
        raise VGCureError(f"The batch size is {given}; give a positive number, or leave it out.")
    return int(given)


def _checksum(model: Any) -> str:
    """It changes with any step of training, so a call that was interrupted before one is not resumed after it."""
    each = (weights.detach().float() for weights in model.parameters())
    return digest([(float(weights.norm()), float(weights.sum())) for weights in each])


def _device(given: str | torch.device | None) -> torch.device:
    try:
        return torch.empty(0, device=given or torch.accelerator.current_accelerator(check_available=True)).device
    except (RuntimeError, AssertionError, ImportError) as error:  # by which backend is missing
        raise VGCureError(f"Cannot use the device {given} ({first_line(error)}); leave it out, or give cpu.") from error


class LocalModel:
    """Weights on disk or on the Hub, which are loaded when they are first asked, or a model that is loaded already.

    Options that are not named here go to the chat template if it uses them, and else to the picture processor. An
    adapter of ours brings those that it was trained with.

    Attributes:
        options: What a log says of it.
        decides_replies: A digest of all that does, besides the request. Of a loaded model it has only the weights.
    """

    def __init__(
        self,
        pretrained: Any,
        processor: Any = None,
        adapter: str | None = None,
        dtype: str = "auto",
        device: str | torch.device | None = None,
        device_map: str | None = None,
        revision: str | None = None,
        attn_implementation: str | None = None,
        trust_remote_code: bool = False,
        shared_prefix: bool = True,
        batch_size: int | str | None = None,
        **others: Any,
    ) -> None:
        record = {} if processor else loading.how_trained(pretrained)
        if record:  # an adapter, given by itself
            if adapter:
                raise VGCureError(f"{pretrained} is an adapter too; give {adapter} by itself, or with its base model.")
            pretrained, adapter = loading.base_named_by(pretrained, record), pretrained
        elif adapter:
            record = loading.how_trained(adapter)
        others = record.get("processor_options", {}) | others
        revision = revision or loading.trained_revision(record, pretrained)
        weights = [_checksum(pretrained) if processor else loading.base_id(pretrained, revision, str(adapter), record)]
        weights += [loading.content_id(adapter, "adapter_config.json")] if adapter else []
        self._pretrained, self._adapter, self._shared_prefix = pretrained, adapter, shared_prefix
        self._batch_size = _batch_size(batch_size)
        self._device = pretrained.device if processor else _device(device)
        # A CPU without instructions for the checkpoint's own type, such as bfloat16, is several times slower in it.
        self._dtype = "float32" if (dtype, self._device.type) == ("auto", "cpu") else dtype
        source = _given(revision=revision, trust_remote_code=trust_remote_code)
        self._loading = source | _given(device_map=device_map, attn_implementation=attn_implementation)
        usual = processor or loading.load_processor(pretrained, {}, **source)
        template_words = set(re.findall(r"\w+", str(usual.chat_template))) - set(loading.picture_options(usual))
        self._for_template = {name: value for name, value in others.items() if name in template_words}
        self._for_pictures = {name: value for name, value in others.items() if name not in template_words}
        fixed = _given(adapter=adapter, device=device, dtype=dtype != "auto") | self._loading | self._for_pictures
        if processor and fixed:
            raise VGCureError(f"Set {min(fixed)} as you load the model or processor.")
        self._processor = processor or loading.load_processor(pretrained, self._for_pictures, **source)
        self.options = _given(adapter=adapter, batch_size=self._batch_size) | others | self._loading
        self.options["weights"] = digest(weights, length=8)
        how = [self._dtype, self._device.type, attn_implementation, shared_prefix, others]
        self.decides_replies = digest(weights, how, transformers.__version__, DECODING_VERSION, length=32)

    def _loaded(self) -> Any:
        if not isinstance(self._pretrained, str):
            return loading.without_peft_wrapper(self._pretrained)
        model = loading.load_model(self._pretrained, self._dtype, **self._loading)
        model = loading.with_adapter(model, self._adapter, self._pretrained) if self._adapter else model
        return model if "device_map" in self._loading else model.to(self._device)

    @cached_property
    def generator(self) -> Generator:
        model = self._loaded()
        if self._shared_prefix and (reason := why_plain(model)):
            note(f"Each picture is encoded again for every question, as {reason}.")
            self._shared_prefix = False
        size = self._batch_size or DEFAULT_BATCH
        return Generator(model, self._processor, size, self._for_pictures, self._for_template)

    @property
    def dtype(self) -> str:
        return str(self.generator.model.dtype).removeprefix("torch.")

    def in_batches(self, pictureless: Sequence[T], by_picture: Iterable[Sequence[T]]) -> list[Sequence[T]]:
        """The requests that go together: those about each picture, and batches of those that have none."""
        size = self._batch_size or DEFAULT_BATCH
        return [*by_picture, *(pictureless[at : at + size] for at in range(0, len(pictureless), size))]

    def answer(self, asked: Sequence[tuple[str, Mapping[str, Any]]], pictures: Sequence[Any]) -> list[Reply]:
        """The replies to some questions, each with its generation settings, about the same pictures."""
        generator, prompts = self.generator, [Prompt.of(text, settings) for text, settings in asked]
        modes = {module: module.training for module in generator.model.modules()}
        generator.model.eval()
        try:
            with loading.without_cudnn_attention():
                if self._shared_prefix and not any(prompt.options for prompt in prompts):
                    return generator.shared(prompts, pictures)
                return generator.plain(prompts, pictures, bool(self._batch_size) or self._device.type != "cpu")
        finally:
            for module, was_training in modes.items():  # a training loop goes on with the model
                module.training = was_training
