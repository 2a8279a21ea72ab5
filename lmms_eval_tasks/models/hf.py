"""``vgcure_hf``: any transformers image-text model, with requests regrouped by picture."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import torch
import transformers
from loguru import logger

from vgcure_dataset import VGCureError
from vgcure_dataset.core.support.seeds import digest
from vgcure_dataset.evaluation.local.generation import Generator, Prompt, why_plain

from ..source import one_line_errors
from . import loading
from .base import decoded
from .grouped import GroupedBackend, Job, Replies
from .journal import folder_for

DEFAULT_BATCH = 40  # more than the questions about one VGCure picture
DECODING_VERSION = 1  # raise it when the same model and request may give another text


def decoding_version() -> list[object]:
    """A journal never mixes the replies of two versions of the code that decides their text."""
    return [transformers.__version__, DECODING_VERSION]


def _prompt(text: str, settings: Mapping[str, Any]) -> Prompt:
    options = {name: value for name, value in settings.items() if name != "max_new_tokens"}
    if (options.pop("do_sample", False) and "temperature" not in options) or options.get("temperature"):
        options["do_sample"] = True
    else:
        options = {name: value for name, value in options.items() if name not in ("temperature", "top_p", "top_k")}
    if options.get("num_beams") == 1:
        del options["num_beams"]
    penalty = options.pop("repetition_penalty", None)
    return Prompt(text, int(settings.get("max_new_tokens", 256)), options, penalty and float(penalty))


def _given(**options: object) -> dict[str, object]:
    return {name: value for name, value in options.items() if value}


def _batch_size(given: int | str) -> int | None:
    """None if the user gave none. lmms-eval passes the number 1 then, and otherwise text."""
    if given == 1 or str(given).startswith("auto"):
        return None
    if not str(given).isdigit() or int(given) < 1:
        raise VGCureError(f"--batch_size is {given}; give a positive number, or leave it out.")
    return int(given)


class VGCureHF(GroupedBackend):
    """``--model_args`` that are not named here go to the chat template if it uses them, else to the processor."""

    def __init__(
        self,
        pretrained: str | None = None,
        adapter: str | None = None,
        dtype: str = "auto",
        device: str | None = None,
        device_map: str | None = None,
        revision: str | None = None,
        attn_implementation: str | None = None,
        trust_remote_code: bool = False,
        shared_prefix: bool = True,
        journal: str | bool = True,
        batch_size: int | str = 1,
        max_batch_size: int | None = None,
        **other_options: Any,
    ) -> None:
        super().__init__()
        with one_line_errors():
            if not pretrained:
                raise VGCureError("vgcure_hf needs a model; add --model_args pretrained=NAME.")
            size = _batch_size(batch_size)
            if device and (self.world_size == 1 or device == "cpu"):
                self.device = torch.device(device)
            source = _given(revision=revision, trust_remote_code=trust_remote_code)
            placing = _given(device_map=device_map, attn_implementation=attn_implementation)
            for_template, for_pictures = loading.divided(pretrained, decoded(other_options), source)
            model, processor = loading.load(pretrained, adapter, dtype, self.device, for_pictures, **source, **placing)
        self.generator = Generator(model, processor, size or DEFAULT_BATCH, for_pictures, for_template)
        self.blind_group = self.generator.batch_size
        self.plain_together = size is not None or model.device.type != "cpu"

        reason = why_plain(model) if shared_prefix else "shared_prefix=False"
        self.shared_prefix = reason is None
        logger.info(
            f"Taking the plain path, not the shared-prefix one: {reason}." if reason else "Encoding each picture once."
        )
        contents = [
            loading.content_id(pretrained, "config.json", revision),
            adapter and loading.content_id(adapter, "adapter_config.json"),
        ]
        self.identity = {"weights": digest(contents, length=8), "dtype": str(model.dtype).removeprefix("torch.")}
        self.journal_folder = folder_for(
            journal,
            [
                *contents,
                [str(model.dtype), model.device.type, attn_implementation, self.shared_prefix],
                [for_pictures, for_template, decoding_version()],
            ],
        )

    def varies(self, settings: Mapping[str, Any]) -> bool:
        return bool(_prompt("", settings).options.get("do_sample"))

    def answer(self, groups: Sequence[Sequence[Job]], is_resumed: bool) -> Iterator[Replies]:
        self.generator.chat.system = self.system_instruction
        if self.shared_prefix and any(_prompt("", job.settings).options for group in groups for job in group):
            logger.info("Taking the plain path, not the shared-prefix one: the generation settings are not greedy.")
        for group in groups:
            prompts, pictures = [_prompt(job.text, job.settings) for job in group], self.pictures(group[0])
            if self.shared_prefix and not any(prompt.options for prompt in prompts):
                replies = self.generator.shared(prompts, pictures)
            else:
                replies = self.generator.plain(prompts, pictures, self.plain_together)
            yield dict(zip((job.key for job in group), replies, strict=True))
