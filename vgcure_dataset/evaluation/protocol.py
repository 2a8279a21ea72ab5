"""What a fair run is, whichever harness makes it.

A harness takes from here the rows that a task name stands for, the prompt and the token budget of each request, and
the record that it must put in its log. Two harnesses that do so send the same requests, and their logs score alike.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from ..answers.reading.reasoning import as_thought, closes_unopened_thought
from ..answers.scoring import score
from ..core import Condition, Row, Score, Task, registry
from ..core.reply import EMPTY, FINISHED, OUT_OF_TOKENS, Reply, Usage
from ..core.row import config_of
from ..core.subset import subset_group, subset_task
from ..core.support.errors import VGCureError
from ..core.support.seeds import digest
from ..core.support.version import __version__
from ..core.wording import Wording

if TYPE_CHECKING:
    from ..dataset.store.dataset import Dataset

TASK_VERSION = 2  # raised when the scores of every task stop being comparable with earlier ones

BUDGET = 1024  # new tokens, as in the VGCure paper
ROOM_TO_REASON = 3072  # more, when the prompt asks for reasoning
API_BUDGET = 16_384  # for a model that may reason at length whatever it is asked

LOG_KEY = "vgcure"  # under which a harness logs each row's record
QUIZ_KEY = "vgcure_quiz"  # under which a quiz saves a record that has only the origin, as a row holds its answer
LOG_VERSION = 2
LOGGED_COLUMNS = (
    *("id", "question", "answer", "answer_type", "variant", "graph_id", "structure", "directed"),
    *("num_nodes", "num_edges", "avg_degree", "graph", "contradicted"),
)


@dataclass(frozen=True)
class EvalTask:
    """What a harness runs under one name: all the rows of a task, or those of them that are in a subset."""

    task: Task
    subset: str = ""

    @property
    def name(self) -> str:
        return subset_task(self.subset, self.task) if self.subset else self.task.eval_task

    @property
    def source(self) -> str:
        """The config that its rows are read from."""
        return self.subset or self.task.config


@cache
def eval_groups() -> Mapping[str, Sequence[EvalTask]]:
    """The members of each group, by the group's name."""
    groups = {subset_group(name): [EvalTask(t, name) for t in tasks] for name, tasks in registry.subsets().items()}
    for suite in registry.suites().values():
        groups |= {name: list(map(EvalTask, suite.picked(picks))) for name, picks in suite.groups.items()}
    return groups


@cache
def eval_tasks() -> Mapping[str, EvalTask]:
    """Everything that a harness can run, by name. Each suite has a group of all its tasks, so none is missed."""
    return {member.name: member for members in eval_groups().values() for member in members}


def check_askable(dataset: "Dataset", asked: EvalTask, condition: Condition) -> None:
    """Raise ``VGCureError`` if a dataset has no rows of a task, or if they cannot be asked under a condition."""
    dataset.require(asked.task.config, asked.subset)
    if not condition.can_ask(asked.task):
        raise VGCureError(f"{asked.task.eval_task} asks about the picture itself; leave it out, or use another input.")
    if condition.shows_text and dataset.record(asked.task.config).imported:
        raise VGCureError("The authors' release has no edge lists to write out; use the input image or none.")


def left_out(dataset: "Dataset", members: Sequence[EvalTask], condition: Condition) -> dict[str, VGCureError]:
    """The names of a group's members that cannot be asked, each with the reason. Raises if that is all of them."""
    reasons = {}
    for member in members:
        try:
            check_askable(dataset, member, condition)
        except VGCureError as error:
            reasons[member.name] = error
    if len(reasons) == len(members):
        raise reasons[members[0].name]
    return reasons


def left_out_notes(reasons: Mapping[str, VGCureError]) -> list[str]:
    """What to tell the user of the members that are ``left_out``, in a line for each reason."""
    names = defaultdict(list)
    for name, reason in reasons.items():
        names[str(reason)].append(name)
    return [f"Leaving {', '.join(own)} out of the group: {reason}" for reason, own in names.items()]


def prompt(condition: Condition, wording: Wording, row: Row) -> str:
    """The text of a row's request. The row's picture goes before it, if ``condition.shows_picture``."""
    task = registry.tasks()[config_of(row["id"])]
    return condition.prompt_for(row, task, registry.suites()[task.suite], wording)


def budget(dataset: "Dataset", asked: EvalTask, condition: Condition) -> int:
    """The usual number of new tokens, raised if a gold answer might not fit. A byte is at most about a token."""
    rows = dataset.rows(asked.source, ["id", "answer"])
    longest = max(len(row["answer"].encode()) for row in rows if config_of(row["id"]) == asked.task.config)
    is_imported = dataset.record(asked.task.config).imported  # the authors' rows keep the authors' budget
    tokens = BUDGET if is_imported else max(BUDGET, longest + 16)
    return tokens + (ROOM_TO_REASON if condition.asks_for_reasoning or asked.task.invites_reasoning else 0)


def with_finish_reason(usage: Usage, reply: str | None, budget: int | None, row: Row) -> Usage:
    """The usage with a finish reason, for a backend that reports none.

    A reply was cut off if it took the whole budget, or is null and may have, as when hidden reasoning took it all.
    """
    if usage.finish_reason or (reply is not None and usage.output_tokens is None):
        return usage
    if reply is None:
        had_room = bool(usage.output_tokens and budget and usage.output_tokens < budget)
        return usage._replace(finish_reason=EMPTY if had_room else OUT_OF_TOKENS)
    took_the_budget = usage.output_tokens == budget
    # Local backends, which count no input, give each reply of a batch the length of the longest.
    may_be_padding = took_the_budget and usage.input_tokens is None and len(reply) < (budget or 0)
    is_cut_off = took_the_budget and not (may_be_padding and score(row, reply).parsed is not None)
    return usage._replace(finish_reason=OUT_OF_TOKENS if is_cut_off else FINISHED)


def with_opened_thoughts(replies: Sequence[Reply]) -> list[Reply]:
    """A run's replies. If any shows that its prompt opened a thought, those cut off inside one are marked."""
    if not any(reply.usage.cut_off for reply in replies):
        return list(replies)
    is_opened = any(closes_unopened_thought(reply.text or "") for reply in replies)
    return [Reply(as_thought(r.text or ""), r.usage) if is_opened and r.usage.cut_off else r for r in replies]


class Origin(NamedTuple):
    """Which build a logged row came from, and how it was asked. The defaults are for logs that lack a field."""

    fingerprint: str  # of the suite's rows and pictures
    questions_id: str  # equal for builds that differ only in appearance
    appearance: str  # the style, layout and names of the build
    input: str
    config: str
    dataset: str  # its path or Hub address
    task_version: int = 1
    prompt: str = "direct"
    revision: int = 0  # the part of the task's version that is its own, and not TASK_VERSION
    prompts_by: str = ""  # whose prompts the rows have, if they were imported
    vgcure_version: str = "1.0.0"
    subset: str = ""
    zoom: int = 0

    @classmethod
    def of(cls, dataset: "Dataset", asked: EvalTask, condition: Condition) -> "Origin":
        config = asked.task.config
        record = dataset.record(config)
        revision = record.revision(config)  # that of the rows, which may be older than this code
        return cls(
            fingerprint=record.fingerprint,
            questions_id=record.questions_id,
            appearance=record.appearance,
            input=condition.input,
            config=config,
            dataset=dataset.address,
            task_version=TASK_VERSION + revision,
            prompt=condition.prompt,
            revision=revision,
            prompts_by=record.prompts_by,
            vgcure_version=__version__,
            subset=asked.subset,
            zoom=condition.zoom,
        )

    def as_logged(self) -> dict[str, Any]:
        return dict(zip(_ORIGIN_KEYS, self, strict=True))


_ORIGIN_KEYS = [{"questions_id": "basis", "appearance": "look"}.get(name, name) for name in Origin._fields]
_logged_cells = itemgetter(*LOGGED_COLUMNS)


def log_record(
    origin: Origin, row: Row, scores: Sequence[Score] = (), usages: Sequence[Usage] = ()
) -> dict[str, object]:
    """What a log must hold of one row, besides the replies, to be scored again with no dataset at hand."""
    record = {"version": LOG_VERSION, **origin.as_logged()}
    record |= {name: value for name, value in row.items() if name in LOGGED_COLUMNS}
    if scores:
        record |= {"parsed": scores[0].parsed, "rule": scores[0].rule, "status": scores[0].status}
    if len(usages) > 1:  # a harness logs those of the first reply only
        record["token_counts"] = [usage.known() for usage in usages]
    return record


def quiz_id(row_id: str) -> str:
    """What a quiz calls a row. The row's own id may give its answer away, as by saying that its graph is directed."""
    return f"{config_of(row_id)}-{digest(row_id)}"


@lru_cache(maxsize=256)
def _origin(*logged: Any) -> Origin:
    return Origin(**{name: value for name, value in zip(Origin._fields, logged, strict=True) if value is not None})


def read_origin(record: Mapping[str, Any], where: object) -> Origin:
    """The origin in a ``log_record``. ``where`` names the log in messages."""
    if record["version"] > LOG_VERSION:
        raise VGCureError(f"{where} was written by a newer vgcure; upgrade this one.")
    origin = _origin(*map(record.get, _ORIGIN_KEYS))
    if origin.config not in registry.tasks():
        raise VGCureError(f"{where} is a log of {origin.config}, whose suite is not installed; install its package.")
    return origin


def read_record(record: Mapping[str, Any], where: object) -> tuple[Origin, Row]:
    """The inverse of ``log_record``."""
    return read_origin(record, where), cast(Row, dict(zip(LOGGED_COLUMNS, _logged_cells(record), strict=True)))
