"""A run: one model's replies under one setting, each with its row."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ...core import Condition, Row, Task, registry
from ...core.reply import Reply
from ...core.wording import Wording
from ...dataset.store.dataset import Dataset


@dataclass(frozen=True)
class Setting:
    """How a harness says that it got its replies. All is empty for a file that does not say.

    Attributes:
        harness: The program that wrote the log.
        model: The model's whole name.
        options: Everything about the model and its requests that can change a reply.
    """

    harness: str = ""
    model: str = ""
    options: Mapping[str, object] = field(default_factory=dict)


class Answered(NamedTuple):
    row: Row
    replies: tuple[Reply, ...]


@dataclass(eq=False)
class Run:
    """One model's replies under one setting and one condition.

    Attributes:
        name: What tables call it. No two runs that are read together have the same one.
        model: The model's name if a log gives it, and otherwise that of the file or folder.
        setting: How its replies were got.
        date: When the last of its commands was run, in ISO form, if a log says.
        harness_version: The releases of its harness.
        sent: Its generation settings as they were sent. One that differed between tasks is a list of its values.
        answered: Each row with its replies, by the row's id.
        dataset: The build that it was run on, if that is at hand.
        condition: What the model was given.
        appearance: The style, layout and names of its pictures.
        imported: For each suite whose rows are its authors' own, whose prompts they had.
        fingerprints: Those of its suites' builds, where they are known.
        task_versions: The version of each task, by config, if a log gives it.
        vgcure_versions: The releases that wrote its logs.
        subsets: The subsets that it was run on, each with its number of rows of each config.
        missing: How many rows of each of its configs it has no reply to.
        duplicates: How many replies were passed over for others to the same rows.
        unknown: The ids that the dataset does not have.
        other_names: The ``--names`` that its replies seem to use, if that is not its dataset's.
        notes: What else a user should know about its files.
    """

    name: str
    model: str
    setting: Setting = field(default_factory=Setting)
    date: str = ""
    harness_version: str = ""
    sent: Mapping[str, object] = field(default_factory=dict)
    answered: dict[str, Answered] = field(default_factory=dict)
    dataset: Dataset | None = None
    condition: Condition = field(default_factory=Condition)
    appearance: str = ""
    imported: dict[str, str] = field(default_factory=dict)
    fingerprints: dict[str, str] = field(default_factory=dict)
    task_versions: dict[str, int] = field(default_factory=dict)
    vgcure_versions: list[str] = field(default_factory=list)
    subsets: dict[str, Mapping[str, int]] = field(default_factory=dict)
    missing: dict[str, int] = field(default_factory=dict)
    duplicates: int = 0
    unknown: list[str] = field(default_factory=list)
    other_names: str = ""
    notes: list[str] = field(default_factory=list)

    def could_answer(self, task: Task) -> bool:
        """Whether the run could have been asked a task. A group's score needs all of its tasks for which that holds."""
        if not self.dataset:
            return self.condition.can_ask(task)
        if any(task in registry.subsets()[name] and task.config not in rows for name, rows in self.subsets.items()):
            return False
        return self.condition.can_ask(task) and self.dataset.full_count(task.config) > 0

    def wording(self, config: str) -> Wording:
        """The words that a config's rows were built with, or the standard ones if its dataset is not at hand."""
        return self.dataset.wording(config) if self.dataset and config in self.dataset.files else registry.wording()
