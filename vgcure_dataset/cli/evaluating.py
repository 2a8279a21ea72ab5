"""The command that runs a model."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .. import api
from .arguments import named_values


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
            help="A dataset folder or Hub id. Default: VGCURE_DATASET, else ./vgcure, else the default rows.",
        ),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The folder for the log and the report. Default: runs/NAME.")
    ] = None,
    input: Annotated[
        str | None, Option(help="What the model is given: image (the default), text, both or none.")
    ] = None,
    prompt: Annotated[
        str | None, Option(help="direct (the default), or reason, which asks for reasoning first.")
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
    api.evaluate(
        model,
        tasks,
        dataset=dataset,
        out=out,
        base_url=base_url,
        input=input,
        prompt=prompt,
        zoom=zoom,
        max_tokens=max_tokens,
        budget=budget,
        limit=limit,
        option=named_values("--option", option),
        dry_run=dry_run,
        verbose=True,
    )
