"""``vgcure_hf``: any transformers image-text model, with requests regrouped by picture."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers
from accelerate.utils import gather_object
from lmms_eval.api.instance import GenerationResult
from loguru import logger

from vgcure_dataset import Condition, VGCureError
from vgcure_dataset.analysis.endings import FINISHED
from vgcure_dataset.analysis.logs import Attempt
from vgcure_dataset.progress import progress
from vgcure_dataset.seeds import digest

from ..adapter import Counts
from ..settings import one_line_errors
from ..task_files import CONFIG_KEY
from . import loading
from .base import Backend
from .generation import Generator, Prompt, why_plain
from .journal import Journal, default_folder

DEFAULT_BATCH = 40  # more than the questions about one VGCure picture
DECODING = 2  # in the journal's identity


class Job(NamedTuple):
    """A request, in a form that any rank can answer."""

    key: str
    picture: str  # a hash of its content; empty if there is none
    prompt: Prompt
    row: tuple[str, str, int]  # task, split, index


def _prompt(text: str, settings: Mapping[str, Any]) -> Prompt:
    options = {name: value for name, value in settings.items() if name not in ("until", "max_new_tokens")}
    if (options.pop("do_sample", False) and "temperature" not in options) or options.get("temperature"):
        options["do_sample"] = True
    else:
        options = {name: value for name, value in options.items() if name not in ("temperature", "top_p", "top_k")}
    if options.get("num_beams") == 1:
        del options["num_beams"]
    penalty = options.pop("repetition_penalty", None)
    return Prompt(text, int(settings.get("max_new_tokens", 256)), options, penalty and float(penalty))


def _until(reply: Attempt, stops: str | Sequence[str] | None) -> GenerationResult:
    text, usage = reply.text or "", reply.usage
    for stop in [stops] if isinstance(stops, str) else stops or ():
        if stop and stop in text:
            text, usage = text.split(stop)[0], usage._replace(finish_reason=FINISHED)
    return GenerationResult(text, Counts(*usage))


class VGCureHF(Backend):
    """``--model_args`` that are not named here go to the picture processor."""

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
        **processor_options: Any,
    ) -> None:
        super().__init__()
        with one_line_errors():
            if not pretrained:
                raise VGCureError("vgcure_hf needs a model; add --model_args pretrained=NAME.")
            # lmms-eval passes the number 1 when --batch_size is not given, and text when it is.
            self.batch_given = batch_size != 1 and not str(batch_size).startswith("auto")
            if self.batch_given and not (str(batch_size).isdigit() and int(batch_size) > 0):
                raise VGCureError(f"--batch_size is {batch_size}; give a positive number, or leave it out.")
            if device and (self.world_size == 1 or device == "cpu"):
                self.device = torch.device(device)
            options = loading.processor_options(processor_options)
            named = {"device_map": device_map, "revision": revision, "attn_implementation": attn_implementation}
            model_options = {k: v for k, v in (named | {"trust_remote_code": trust_remote_code}).items() if v}
            model, processor = loading.load(pretrained, adapter, dtype, self.device, options, **model_options)
        self.generator = Generator(model, processor, int(batch_size) if self.batch_given else DEFAULT_BATCH, options)

        reason = why_plain(model) if shared_prefix else "shared_prefix=False"
        self.shared_prefix = reason is None
        logger.info(
            f"Taking the plain path, not the shared-prefix one: {reason}." if reason else "Encoding each picture once."
        )
        self.journal_folder = None
        if journal not in (False, "off", "none"):
            identity = digest(
                loading.content_id(pretrained, "config.json", revision),
                adapter and loading.content_id(adapter, "adapter_config.json"),
                [
                    str(model.dtype),
                    model.device.type,
                    attn_implementation,
                    self.shared_prefix,
                    transformers.__version__,
                    DECODING,
                ],
                options,
                length=32,
            )
            self.journal_folder = (default_folder() if journal is True else Path(str(journal)).expanduser()) / identity

    def _jobs(self, requests: Sequence[Any]) -> Iterator[Job]:
        @cache
        def stored_hashes(task: str, split: str) -> list[str]:
            chunks = self.task_dict[task][split].data.column("image").chunks
            return [hashlib.sha256(png).hexdigest() for chunk in chunks for png in chunk.field("bytes").to_pylist()]

        drawn: Counter[str] = Counter()
        for request in requests:
            text, settings, to_visual, index, task, split = request.args
            self.to_visual[task] = to_visual
            if CONFIG_KEY in request.metadata:
                # Hashing the stored PNGs spares decoding each picture once for every question.
                picture = (
                    stored_hashes(task, split)[index] if Condition(request.metadata["input"]).shows_picture else ""
                )
            else:
                pictures = self._pictures((task, split, index))
                picture = (
                    digest([(p.size, hashlib.sha256(p.tobytes()).hexdigest()) for p in pictures], length=64)
                    if pictures
                    else ""
                )
            prompt = _prompt(text, settings)
            key = digest(picture, text, prompt.max_new_tokens, prompt.options, prompt.repetition_penalty, length=32)
            if prompt.options.get("do_sample"):  # each repeat, and each seed, is a draw of its own
                drawn[key] += 1
                key = digest(key, drawn[key], torch.initial_seed(), length=32)
            yield Job(key, picture, prompt, (task, split, index))

    def _pictures(self, row: tuple[str, str, int]) -> list[Any]:
        task, split, index = row
        visuals = self.to_visual[task](self.task_dict[task][split][index]) or []
        if not all(hasattr(visual, "convert") for visual in visuals):
            raise SystemExit(
                f"Error: {task} has video or audio, and vgcure_hf takes pictures only; use a stock backend."
            )
        return [visual.convert("RGB") for visual in visuals]

    def _answer(self, jobs: Sequence[Job]) -> list[Attempt]:
        prompts, pictures = [job.prompt for job in jobs], self._pictures(jobs[0].row)
        if self.shared_prefix and not any(prompt.options for prompt in prompts):
            return self.generator.shared(prompts, pictures)
        return self.generator.plain(prompts, pictures, together=self.batch_given)

    def generate_until(self, requests: list[Any]) -> list[GenerationResult]:
        self.to_visual: dict[str, Any] = {}
        mine = list(self._jobs(requests))
        # lmms-eval deals rows to ranks in turn, so every rank would encode every picture: deal pictures instead.
        pooled = self.world_size > 1
        journal = Journal(self.journal_folder)
        needed = {job.key: job for job in mine if job.key not in journal.replies}
        logger.info(f"{sum(job.key in journal.replies for job in mine):,} of {len(mine):,} replies are in the journal.")
        if self.shared_prefix and any(job.prompt.options for job in mine):
            logger.info(
                "Taking the plain path, not the shared-prefix one: the generation settings are not plain greedy."
            )
        if pooled:
            needed = {job.key: job for job in gather_object(list(needed.values()))}

        by_picture: dict[str, list[Job]] = defaultdict(list)
        for job in needed.values():
            by_picture[job.picture].append(job)
        unseen = sorted(by_picture.pop("", []), key=lambda job: job.prompt.text)  # like prompts share more
        size = self.generator.batch_size
        groups = [*by_picture.values(), *(unseen[at : at + size] for at in range(0, len(unseen), size))]
        groups = groups[self.rank :: self.world_size] if pooled else groups

        fresh: dict[str, Attempt] = {}
        with progress("Questions", sum(map(len, groups)), show=self.rank == 0) as advance:
            for group in groups:
                replies = dict(zip((job.key for job in group), self._answer(group), strict=True))
                journal.add(replies)
                fresh |= replies
                advance(len(group))
        known = journal.replies | dict(gather_object(list(fresh.items())) if pooled else {})
        return [
            _until(known[job.key], request.args[1].get("until")) for job, request in zip(mine, requests, strict=True)
        ]
