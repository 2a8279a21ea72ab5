"""A run of local weights, which lmms-eval makes with our backend in a process of its own."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ...core.support.errors import VGCureError
from ...core.support.progress import progress
from ..requests import Request, Requests

_PROGRESS = re.compile(r"Questions: ([\d,]+)/([\d,]+) ?(.*)")


def _argument(name: str, value: object) -> str:
    return f"{name}={value if isinstance(value, str) else json.dumps(value)}"


@dataclass
class LocalRun:
    """``options`` are the backend's ``--model_args``, apart from ``max_tokens``."""

    weights: str
    requests: Requests
    out: Path
    options: Mapping[str, Any]
    _logs: list[Path] = field(default_factory=list)

    @property
    def most_output_tokens(self) -> int:
        return self.options.get("max_tokens") or self.requests.budget()

    def remaining(self) -> Sequence[Request]:
        """All of them, as only the backend knows which are in its journal."""
        return self.requests.each

    def logs(self) -> list[Path]:
        return self._logs

    def _samples_logs(self) -> list[Path]:
        return sorted(self.out.rglob("*_samples_*.jsonl"))

    def _command(self) -> list[str]:
        options = {"pretrained": self.weights, **self.options}
        tokens = options.pop("max_tokens", None)
        return [
            *(
                sys.executable,
                "-m",
                "lmms_eval",
                "--model",
                "vgcure_hf",
                "--log_samples",
                "--output_path",
                str(self.out),
            ),
            *("--model_args", ",".join(_argument(*pair) for pair in options.items())),
            *("--tasks", ",".join(member.name for member in self.requests.members)),
            *(("--gen_kwargs", f"max_new_tokens={tokens}") if tokens else ()),
            *(("--limit", str(self.requests.limit)) if self.requests.limit else ()),
        ]

    def run(self, budget: int | None) -> None:
        if not find_spec("lmms_eval"):
            raise VGCureError('Local weights need lmms-eval and torch; run pip install ".[eval]" in the checkout.')
        condition, earlier, output = self.requests.condition, self._samples_logs(), self.out / "lmms-eval.log"
        variables = {"DATASET": self.requests.dataset.address, "INPUT": condition.input, "PROMPT": condition.prompt}
        environment = os.environ | {f"VGCURE_{name}": value for name, value in variables.items()}
        total, done, error = len(self.requests.each), 0, "Error: lmms-eval failed."
        with (
            output.open("w", encoding="utf-8", buffering=1) as saved,
            subprocess.Popen(
                self._command(),
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=environment,
                text=True,
                errors="replace",
            ) as child,
            progress("Questions", total) as advance,
        ):
            for line in child.stdout or ():
                saved.write(line)
                error = line.strip() if line.startswith("Error: ") else error
                if found := _PROGRESS.match(line):
                    sent, to_send = (int(number.replace(",", "")) for number in found.group(1, 2))
                    advance(total - to_send + sent - done, found[3])
                    done = total - to_send + sent
        self._logs = [path for path in self._samples_logs() if path not in earlier]
        if child.returncode or not self._logs:  # lmms-eval exits with 0 after most errors
            raise VGCureError(f"{error.removeprefix('Error: ')} Its whole output is in {output}.")
