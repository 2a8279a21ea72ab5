"""``vgcure_hf``: any transformers image-text model, with requests regrouped by picture."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from vgcure_dataset import VGCureError
from vgcure_dataset.evaluation.local.generation import Prompt
from vgcure_dataset.evaluation.local.model import LocalModel

from .base import decoded
from .grouped import GroupedBackend, Question, Replies


class VGCureHF(GroupedBackend):
    """``--model_args`` that are not named here are ``LocalModel``'s."""

    def __init__(
        self,
        pretrained: str | None = None,
        device: str | None = None,
        journal: str | bool = True,
        batch_size: int | str = 1,
        max_batch_size: int | None = None,
        **options: Any,
    ) -> None:
        super().__init__()
        if not pretrained:
            raise VGCureError("vgcure_hf needs a model; add --model_args pretrained=NAME.")
        device = device if device and (self.world_size == 1 or device == "cpu") else self.device
        size = None if batch_size == 1 else batch_size  # lmms-eval passes that number if none was given, and else text
        self.local = LocalModel(str(pretrained), device=device, batch_size=size, **decoded(options))
        self.identity = {"weights": self.local.options["weights"], "dtype": self.local.dtype}
        self.journal, self.decides_replies = journal, self.local.decides_replies

    def usual_settings(self, ours: Mapping[str, Any]) -> Mapping[str, Any]:
        return {**ours, "may_think_longer": True} if "max_new_tokens" in ours else ours

    def varies(self, settings: Mapping[str, Any]) -> bool:
        return bool(Prompt.of("", settings).options.get("do_sample"))

    def in_batches(self, pictureless: Sequence[Question], by_picture: Iterable[Sequence[Question]]) -> list[Any]:
        return self.local.in_batches(pictureless, by_picture)

    def answer(self, groups: Sequence[Sequence[Question]], is_resumed: bool) -> Iterator[Replies]:
        self.local.generator.chat.system = self.system_instruction
        for group in groups:
            replies = self.local.answer([(one.text, one.settings) for one in group], self.pictures(group[0]))
            yield dict(zip((question.key for question in group), replies, strict=True))
