"""What the backends of real models share: requests regrouped by picture, and replies saved as they come."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import torch
from accelerate.utils import gather_object
from lmms_eval.api.instance import GenerationResult
from loguru import logger

from vgcure_dataset import Condition
from vgcure_dataset.core.reply import FAILED_TEXT, FINISHED, Reply
from vgcure_dataset.core.support.progress import progress
from vgcure_dataset.core.support.seeds import digest

from ..adapter import Counts
from ..task_files import CONFIG_KEY
from .base import Backend
from .journal import Journal


class Job(NamedTuple):
    """A request, in a form that any rank can answer."""

    key: str
    picture: str  # a hash of its content; empty if there is none
    text: str
    settings: Mapping[str, Any]  # the task's generation settings, less its stop strings
    row: tuple[str, str, int]  # task, split, index
    is_ours: bool


Replies = dict[str, Reply]  # by key


def _result(reply: Reply, stops: str | Sequence[str] | None) -> GenerationResult:
    if reply.text is None or reply.failure:
        return GenerationResult(f"{FAILED_TEXT}: {reply.failure}]", Counts(*reply.usage))
    text, usage = reply.text, reply.usage
    for stop in [stops] if isinstance(stops, str) else stops or ():
        if stop and stop in text:
            text, usage = text.split(stop)[0], usage._replace(finish_reason=FINISHED)
    return GenerationResult(text, Counts(*usage))


class GroupedBackend(Backend):
    """A subclass says how to answer the questions about each picture.

    Attributes:
        journal_folder: Where this model's replies are saved; None to save none.
        blind_group: How many questions that have no picture go together.
    """

    journal_folder: Path | None = None
    blind_group = 40

    def varies(self, settings: Mapping[str, Any]) -> bool:
        """Whether a request may get another reply when it is repeated."""
        raise NotImplementedError

    def answer(self, groups: Sequence[Sequence[Job]], is_resumed: bool) -> Iterator[Replies]:
        """Answer each picture's jobs, giving replies as soon as they are known."""
        raise NotImplementedError

    def is_real(self, reply: Reply) -> bool:
        """Whether a reply is the model's own. No other is saved, or taken from a journal that has it."""
        return not reply.failure

    def finished(self, replies: Replies) -> Replies:
        """The replies, with anything that can be known only from all of them."""
        return replies

    def pictures(self, job: Job) -> list[Any]:
        task, split, index = job.row
        visuals = self._to_visual[task](self.task_dict[task][split][index]) or []
        if not all(hasattr(visual, "convert") for visual in visuals):
            raise SystemExit(f"Error: {task} has video or audio, and we take pictures only; use a stock backend.")
        return [visual.convert("RGB") for visual in visuals]

    def stored_picture(self, job: Job) -> bytes:
        """The picture of one of our rows, as it is in the dataset."""
        task, split, index = job.row
        return self.task_dict[task][split].data.column("image")[index]["bytes"].as_py()

    def _picture_of(self, job: Job, metadata: Mapping[str, Any]) -> str:
        if job.is_ours:  # hashing the stored file spares decoding it once for every question
            return (
                hashlib.sha256(self.stored_picture(job)).hexdigest()
                if Condition(metadata["input"]).shows_picture
                else ""
            )
        pictures = self.pictures(job)
        return (
            digest([(p.size, hashlib.sha256(p.tobytes()).hexdigest()) for p in pictures], length=64) if pictures else ""
        )

    def _jobs(self, requests: Sequence[Any]) -> Iterator[Job]:
        @cache
        def settings_of(task: str) -> dict[str, Any]:
            return {name: value for name, value in given[task].items() if name != "until"}

        given = {request.args[4]: request.args[1] for request in requests}
        self._to_visual = {request.args[4]: request.args[2] for request in requests}
        drawn: Counter[str] = Counter()
        for request in requests:
            text, _, _, index, task, split = request.args
            job = Job("", "", text, settings_of(task), (task, split, index), CONFIG_KEY in request.metadata)
            picture = self._picture_of(job, request.metadata)
            key = digest(picture, self.system_instruction, text, job.settings, length=32)
            if self.varies(job.settings):  # each repeat, and each seed, is a draw of its own
                drawn[key] += 1
                key = digest(key, drawn[key], torch.initial_seed(), length=32)
            yield job._replace(key=key, picture=picture)

    def _groups(self, needed: Sequence[Job]) -> list[list[Job]]:
        """This rank's share. lmms-eval deals rows to ranks in turn, so every rank would encode every picture."""
        by_picture: dict[str, list[Job]] = defaultdict(list)
        for job in {job.key: job for job in (gather_object(needed) if self.world_size > 1 else needed)}.values():
            by_picture[job.picture].append(job)
        blind = sorted(by_picture.pop("", []), key=lambda job: job.text)  # like prompts share more
        batches = [blind[at : at + self.blind_group] for at in range(0, len(blind), self.blind_group)]
        return [*by_picture.values(), *batches][self.rank :: self.world_size]

    def generate_until(self, requests: list[Any]) -> list[GenerationResult]:
        mine, journal = list(self._jobs(requests)), Journal(self.journal_folder, self.is_real)
        needed = [job for job in mine if job.key not in journal.replies]
        logger.info(f"{len(mine) - len(needed):,} of {len(mine):,} replies are in the journal.")
        groups = self._groups(needed)
        fresh: Replies = {}
        read = written = 0
        with progress("Questions", sum(map(len, groups)), show=self.rank == 0) as advance:
            for replies in self.answer(groups, len(needed) < len(mine)):
                journal.add(replies)
                fresh |= replies
                read += sum(reply.usage.input_tokens or 0 for reply in replies.values())
                written += sum(reply.usage.output_tokens or 0 for reply in replies.values())
                advance(len(replies), f"{read:,} tokens in, {written:,} out")
        known = journal.replies | (dict(gather_object(list(fresh.items()))) if self.world_size > 1 else fresh)
        known = self.finished({job.key: known[job.key] for job in mine})
        return [
            _result(known[job.key], request.args[1].get("until")) for job, request in zip(mine, requests, strict=True)
        ]
