"""The command that runs a model."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ..core import Condition
from ..core.support.errors import VGCureError, counted
from .arguments import named_values

if TYPE_CHECKING:
    from ..evaluation.inspect_tasks.running import InspectRun
    from ..evaluation.local.running import LocalRun
    from ..evaluation.requests import Requests


def _is_local(model: str, base_url: str | None) -> bool:
    return not base_url and (model.startswith("hf/") or Path(model, "config.json").is_file())


def _engine(
    model: str, base_url: str | None, requests: "Requests", out: Path, options: dict[str, Any]
) -> "LocalRun | InspectRun":
    if _is_local(model, base_url):
        from ..evaluation.local.running import LocalRun

        return LocalRun(model if Path(model).is_dir() else model.removeprefix("hf/"), requests, out, options)
    from ..evaluation.inspect_tasks.running import InspectRun

    left_out = {"temperature": None} if str(options.get("temperature", "")).lower() == "none" else {}
    return InspectRun(model, base_url, requests, out, options | left_out)


def evaluate(
    model: Annotated[
        str,
        Argument(
            help="PROVIDER/NAME, such as anthropic/NAME; a name at --base-url; or hf/NAME or a folder of weights."
        ),
    ],
    base_url: Annotated[str | None, Option(metavar="URL", help="An OpenAI-compatible server, up to /v1.")] = None,
    tasks: Annotated[str, Option(metavar="NAME,...", help="The tasks and groups to run.")] = "vgcure_quick",
    dataset: Annotated[
        str | None,
        Option(
            metavar="DIR",
            help="A dataset folder or Hub id. Default: VGCURE_DATASET, else rows that are built on first use.",
        ),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The folder for the log and the report. Default: runs/NAME.")
    ] = None,
    zoom: Annotated[int, Option(min=0, metavar="CROPS", help="Let the model crop the picture this many times.")] = 0,
    max_tokens: Annotated[int | None, Option(min=1, help="The most tokens for one reply.")] = None,
    budget: Annotated[
        int | None,
        Option(
            min=1, metavar="TOKENS", help="Stop before using more tokens than this; run the command again to go on."
        ),
    ] = None,
    limit: Annotated[int | None, Option(min=1, help="Ask only so many rows of each task, to try the command.")] = None,
    option: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="A setting, such as reasoning_effort=low; may be repeated.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what the run would cost, and stop.")] = False,
) -> None:
    """Run a model, print its scores and write its report. A run that is stopped goes on where it was."""
    from ..analysis import summary
    from ..analysis.results.scored_run import score_runs
    from ..analysis.results_api import Results
    from ..analysis.runs.gather import read_runs
    from ..evaluation.inspect_tasks import require_inspect
    from ..evaluation.requests import Requests

    if not _is_local(model, base_url):
        require_inspect("A model behind an API")
    elif zoom or budget:
        raise VGCureError("--zoom and --budget need an API; serve the weights, as with vLLM, and give --base-url.")
    options = named_values("--option", option) | ({"max_tokens": max_tokens} if max_tokens else {})
    out = out or Path("runs", re.sub(r"[^\w.-]+", "-", Path(model).resolve().name) + (f"-zoom{zoom}" if zoom else ""))
    names = [name.strip() for name in tasks.split(",")]
    requests = Requests.named(names, dataset, Condition.from_environment(zoom=zoom)).limited(limit)
    engine = _engine(model, base_url, requests, out, options)
    remaining = engine.remaining()
    print(*summary.cost(remaining, len(requests.each), engine.most_output_tokens, zoom), sep="\n", flush=True)
    if dry_run:
        return
    out.mkdir(parents=True, exist_ok=True)
    failure = engine.run(budget) if remaining else None
    (run,) = score_runs(read_runs(engine.logs(), [requests.dataset.address]))
    Results([run]).report(out / "report.html")
    print("", *summary.outcome(run), f"Report: {out / 'report.html'}", sep="\n")
    if failure:
        raise VGCureError(failure)
    if unsent := sum(request.row["id"] not in run.ids for request in requests.each):
        print(f"Stopped at the budget, with {counted(unsent, 'row')} left; run the same command to go on.")
    elif all(item.score.failed for item in run.items()):
        raise VGCureError("No reply arrived, so these are not the model's scores; see the warning above.")
