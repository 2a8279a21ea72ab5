"""What the backends of real models share: requests regrouped by picture, and replies saved as they come."""

import hashlib
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import torch
from accelerate.utils import gather_object
from lmms_eval.api.instance import GenerationResult

from vgcure_dataset import Condition, Row
from vgcure_dataset.core.reply import FAILED_TEXT, FINISHED, Reply
from vgcure_dataset.core.support.progress import note, progress
from vgcure_dataset.core.support.seeds import digest
from vgcure_dataset.evaluation.saved_replies import command_id, in_use, reuse_note

from ..adapter import Counts
from ..task_files import CONFIG_KEY
from .base import Backend
from .journal import Journal


class Question(NamedTuple):
    """A request, in a form that any rank can answer."""

    key: str
    picture: str  # a hash of its content; empty if there is none
    text: str
    settings: Mapping[str, Any]  # the task's generation settings, less its stop strings
    row: tuple[str, str, int]  # task, split, index
    is_ours: bool
    names: Row  # the ``id`` and ``graph_id`` by which messages call it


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
        journal: The user's option of that name: a folder for saved replies, or off.
        decides_replies: All that does, besides the request.
        weights_may_change: Whether that may stand for another model tomorrow.
    """

    journal: str | bool = True
    decides_replies: object = None
    weights_may_change = False

    def __init__(self) -> None:
        super().__init__()
        self._until_the_end = ExitStack()
        self._finished_journal: Path | None = None

    def varies(self, settings: Mapping[str, Any]) -> bool:
        """Whether a request may get another reply when it is repeated."""
        raise NotImplementedError

    def answer(self, groups: Sequence[Sequence[Question]], is_resumed: bool) -> Iterator[Replies]:
        """Answer each picture's questions, giving replies as soon as they are known."""
        raise NotImplementedError

    def in_batches(self, pictureless: Sequence[Question], by_picture: Iterable[Sequence[Question]]) -> list[Any]:
        return [*by_picture, *([question] for question in pictureless)]

    def finished(self, replies: Replies) -> Replies:
        """The replies, with anything that can be known only from all of them."""
        return replies

    def pictures(self, question: Question) -> list[Any]:
        task, split, index = question.row
        visuals = self._to_visual[task](self.task_dict[task][split][index]) or []
        if not all(hasattr(visual, "convert") for visual in visuals):
            raise SystemExit(f"Error: {task} has video or audio, and we take pictures only; use a stock backend.")
        return [visual.convert("RGB") for visual in visuals]

    def stored_picture(self, question: Question) -> bytes:
        """The picture of one of our rows, as it is in the dataset."""
        task, split, index = question.row
        return self.task_dict[task][split].data.column("image")[index]["bytes"].as_py()

    def _picture_of(self, question: Question, metadata: Mapping[str, Any]) -> str:
        if question.is_ours:  # hashing the stored file spares decoding it once for every question
            return (
                hashlib.sha256(self.stored_picture(question)).hexdigest()
                if Condition(metadata["input"]).shows_picture
                else ""
            )
        pictures = self.pictures(question)
        return (
            digest([(p.size, hashlib.sha256(p.tobytes()).hexdigest()) for p in pictures], length=64) if pictures else ""
        )

    def _questions(self, requests: Sequence[Any]) -> Iterator[Question]:
        @cache
        def settings_of(task: str) -> dict[str, Any]:
            return {name: value for name, value in given[task].items() if name != "until"}

        @cache
        def column(task: str, split: str, name: str) -> list[str]:
            return self.task_dict[task][split].data.column(name).to_pylist()

        given = {request.args[4]: request.args[1] for request in requests}
        self._to_visual = {request.args[4]: request.args[2] for request in requests}
        drawn: Counter[str] = Counter()
        for request in requests:
            text, _, _, index, task, split = request.args
            is_ours = CONFIG_KEY in request.metadata
            question = Question("", "", text, settings_of(task), (task, split, index), is_ours, {})
            picture = self._picture_of(question, request.metadata)
            row_id, graph_id = (column(task, split, name)[index] if is_ours else "" for name in ("id", "graph_id"))
            names: Row = {"id": row_id or f"{index} of {task}", "graph_id": graph_id or picture[:8]}
            key = digest(picture, self.system_instruction, text, question.settings, length=32)
            if self.varies(question.settings):  # each repeat, and each seed, is a draw of its own
                drawn[key] += 1
                key = digest(key, drawn[key], torch.initial_seed(), length=32)
            yield question._replace(key=key, picture=picture, names=names)

    def _groups(self, needed: Sequence[Question]) -> list[list[Question]]:
        """This rank's share. lmms-eval deals rows to ranks in turn, so every rank would encode every picture."""
        by_picture: dict[str, list[Question]] = defaultdict(list)
        for question in {
            question.key: question for question in (gather_object(needed) if self.world_size > 1 else needed)
        }.values():
            by_picture[question.picture].append(question)
        blind = sorted(by_picture.pop("", []), key=lambda question: question.text)  # like prompts share more
        return self.in_batches(blind, by_picture.values())[self.rank :: self.world_size]

    def _journal_folder(self, questions: Sequence[Question]) -> Path | None:
        """It lies in the run's folder. If the weights may change, it is this very command's."""
        parent = self.output_path if self.journal is True else self.journal
        if parent in (None, False, "off", "none"):
            return None
        folder = Path(str(parent)).expanduser() / ".vgcure-journal" / digest(self.decides_replies, length=32)
        if self.rank == 0:
            self._until_the_end.enter_context(in_use(folder))
        keys = [question.key for question in questions]
        return (
            folder / command_id(gather_object(keys) if self.world_size > 1 else keys)
            if self.weights_may_change
            else folder
        )

    def end_command(self, has_succeeded: bool) -> None:
        if has_succeeded and self._finished_journal and self.rank == 0:
            shutil.rmtree(self._finished_journal, ignore_errors=True)
        self._until_the_end.close()

    def generate_until(self, requests: list[Any]) -> list[GenerationResult]:
        mine = list(self._questions(requests))
        folder = self._journal_folder(mine)
        journal = Journal(folder)
        needed = [question for question in mine if not journal.has_answer(question.key)]
        if reused := [journal.dates[question.key] for question in mine if journal.has_answer(question.key)]:
            self.notes = [reuse_note(reused)]
            note(self.notes[0], show=self.rank == 0)
        groups = self._groups(needed)
        fresh: Replies = {}
        read = written = 0
        with progress("Questions", sum(map(len, groups)), show=self.rank == 0) as advance:
            for replies in self.answer(groups, bool(reused)):
                fresh |= journal.add(replies)
                read += sum(reply.usage.input_tokens or 0 for reply in replies.values())
                written += sum(reply.usage.output_tokens or 0 for reply in replies.values())
                advance(len(replies), f"{read:,} tokens in, {written:,} out")
        fresh = dict(gather_object(list(fresh.items()))) if self.world_size > 1 else fresh
        if self.weights_may_change and not any(reply.failure for reply in fresh.values()):
            self._finished_journal = folder
        known = journal.replies | fresh
        known = self.finished({question.key: known[question.key] for question in mine})
        return [
            _result(known[question.key], request.args[1].get("until"))
            for question, request in zip(mine, requests, strict=True)
        ]
