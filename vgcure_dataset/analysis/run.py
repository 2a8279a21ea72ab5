"""One model's replies, each with its row."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .. import registry
from ..core import Condition, Row, Task
from ..store.dataset import Dataset
from .sources import Reply


@dataclass
class Run:
    """One model's replies under one condition."""

    name: str
    model: str
    rows: dict[str, tuple[Row, Reply]] = field(default_factory=dict)  # by id
    dataset: Dataset | None = None
    logged: bool = False  # whether lmms-eval wrote it, so that ``model`` is known
    prompts_by: dict[str, str] = field(default_factory=dict)  # for each suite whose rows are its authors' own
    condition: Condition = field(default_factory=Condition)
    look: str = ""
    fingerprints: dict[str, str] = field(default_factory=dict)  # of each suite's build, where that is known
    versions: dict[str, int] = field(default_factory=dict)  # of each task, by config, if it was logged
    duplicates: int = 0
    unknown: list[str] = field(default_factory=list)
    missing: dict[str, int] = field(default_factory=dict)  # by config, for those that the run has
    notes: list[str] = field(default_factory=list)
    mini: Mapping[str, int] = field(default_factory=dict)  # the rows of each config in mini, if the run is on that

    def could_answer(self, task: Task) -> bool:
        is_in_mini = task.config in self.mini or not (self.mini and registry.suites()[task.suite].mini)
        return self.condition.can_ask(task) and is_in_mini and (not self.dataset or task.config in self.dataset.files)
