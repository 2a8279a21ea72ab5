"""One command of a run: its folder, which of its requests are left, and which of the folder's logs are its own."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from ..core.reply import Reply, Usage
from ..core.support.errors import VGCureError
from ..core.support.seeds import digest
from .logs import Log, logs_at, read_log
from .requests import Request, Requests


class Harness(Protocol):
    """What puts requests to one model."""

    name: str

    @property
    def weights_may_change(self) -> bool:
        """Whether the same name and settings may stand for another model tomorrow."""

    @property
    def most_output_tokens(self) -> int: ...

    @property
    def identity(self) -> Mapping[str, str]:
        """Equal for commands that continue each other. A log that lacks an entry is taken to have it."""

    def recover(self, folder: Path) -> None:
        """Complete the logs of commands that were killed."""

    def send(self, command: "Command") -> str | None:
        """Log the replies to what remains, and give a line on any requests that failed."""


def _folder_name(parts: Sequence[str], zoom: int) -> Path:
    return Path("runs", re.sub(r"[^\w.-]+", "-", "-".join(parts)).strip(".") + (f"-zoom{zoom}" if zoom else ""))


def default_folder(model: str, zoom: int) -> Path:
    """``runs/NAME`` or, if that holds another owner's model of the same name, ``runs/OWNER-NAME``."""
    parts = [part for part in model.split("/") if part]
    folders = [_folder_name(parts[-length:], zoom) for length in range(1, len(parts) + 1)]
    models = {folder: {read_log(path, header_only=True).model for path in logs_at(folder)} for folder in folders}
    own = (folder for folder in folders if model in models[folder])
    return next(own, None) or next((folder for folder in folders if not models[folder]), folders[-1])


@dataclass
class Command:
    """Some requests to one model, in a folder that may already hold replies."""

    harness: Harness
    requests: Requests
    out: Path

    @property
    def header(self) -> dict[str, Any]:
        """What its log must hold, as ``Log.run``."""
        return {**self.harness.identity, "builds": self.requests.builds, "command": self.requests.id}

    def _is_of_this_run(self, log: Log) -> bool:
        """It is of this model and its settings, and of builds that this dataset has."""
        if not log.run or any(log.run.get(name, value) != value for name, value in self.harness.identity.items()):
            return False
        here = self.requests.dataset.suites
        shared = log.run["builds"].keys() & here.keys()
        return bool(shared) and all(log.run["builds"][suite] == here[suite].fingerprint for suite in shared)

    def logs(self) -> list[Path]:
        """This run's logs so far, oldest first."""
        here = (path for path in logs_at(self.out) if path.parent == self.out)
        return [path for path in here if self._is_of_this_run(read_log(path, header_only=True))]

    @cached_property
    def _earlier_logs(self) -> dict[Path, Log]:
        return {path: read_log(path) for path in self.logs()}

    @cached_property
    def _saved(self) -> dict[str, tuple[Reply, Log]]:
        """Each row's latest reply from before this command."""
        return {record["id"]: (reply, log) for log in self._earlier_logs.values() for record, reply in log.samples}

    @cached_property
    def answered(self) -> dict[str, Log]:
        """The rows that earlier commands have answered, each with its log."""
        return {row_id: log for row_id, (reply, log) in self._saved.items() if not reply.failure}

    @cached_property
    def remaining(self) -> list[Request]:
        return [request for request in self.requests.each if request.row["id"] not in self.answered]

    def billed(self, request: Request) -> Usage:
        """The tokens of a request's earlier failures."""
        return self._saved[request.row["id"]][0].usage if request.row["id"] in self._saved else Usage()

    def refuse_an_old_score(self) -> None:
        """Raise unless the saved replies that it would use are known to be this model's, or only finish it."""
        used = [self.answered[row["id"]] for row, *_ in self.requests.each if row["id"] in self.answered]
        is_resumed = self.remaining and all(log.run.get("command") in (None, self.requests.id) for log in used)
        if used and self.harness.weights_may_change and not is_resumed:
            raise VGCureError(
                f"{self.out} has answers of {self.harness.name} to these rows from {used[0].date[:10]}, and the model "
                f"behind that name may have changed; see them with `vgcure score {self.out}`, or give another --out "
                "for a new run."
            )

    @cached_property
    def report(self) -> Path:
        """``report.html`` belongs to the folder's first run."""
        first = next(iter(logs_at(self.out)), None)
        is_first = first in self._earlier_logs if first else not (self.out / "report.html").exists()
        run = digest(self.harness.identity, self.requests.dataset.address, length=6)
        return self.out / ("report.html" if is_first else f"report-{run}.html")
