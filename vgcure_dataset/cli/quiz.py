"""The command that writes a quiz for people."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..core import Condition
from ..core.support.errors import VGCureError, counted

MOST_QUESTIONS = 1000  # each brings its picture into the page


def quiz(
    out: Annotated[Path, Option(help="The page to write.")] = Path("quiz.html"),
    tasks: Annotated[
        str, Option(metavar="NAME,...", help="The tasks and groups to ask.")
    ] = "vgcure_quick_ladder_neighbors",
    dataset: Annotated[
        str | None,
        Option(
            metavar="DIR",
            help="A dataset folder or Hub id. Default: VGCURE_DATASET, else ./vgcure, else the default rows.",
        ),
    ] = None,
    graphs: Annotated[
        int, Option(min=1, help="How many graphs to ask about for each task and variant, such as a rung.")
    ] = 2,
    seed: Annotated[int, Option(min=0, help="Give each person the next seed, and they get different pictures.")] = 0,
) -> None:
    """Write one offline page on which a person answers what a model is asked, and saves a file to score."""
    from ..evaluation.quiz.page import write_quiz
    from ..evaluation.quiz.sampling import sample
    from ..evaluation.requests import Requests

    if out.suffix.lower() not in (".html", ".htm"):
        raise VGCureError(f"--out is {out}; give a name that ends in .html.")
    requests = Requests.named([name.strip() for name in tasks.split(",")], dataset, Condition())
    asked = sample(requests, graphs, seed)
    if len(asked) > MOST_QUESTIONS:
        raise VGCureError(
            f"That would be {len(asked):,} questions, and a page holds {MOST_QUESTIONS:,}; "
            "give fewer --tasks or --graphs."
        )
    write_quiz(requests, asked, out)
    print(f"Wrote {out}, with {counted(len(asked), 'question')} from {requests.dataset.location}.")
    print("Open it in a browser, or send it on. Give the files that it saves to `vgcure score`.")
