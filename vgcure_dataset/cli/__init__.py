"""The ``vgcure`` command: argument parsing and printing only.

Commands import what they need when they run, so that ``--help`` is quick and only training needs torch.
"""

import sys
import textwrap
from typing import Annotated

import typer

from ..core.support.errors import VGCureError, first_line
from ..core.support.version import __version__
from . import datasets, evaluating, quiz, results, show, training

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"vgcure {__version__}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Measure whether a vision-language model can read a graph, and teach it to."""


app.command("eval")(evaluating.evaluate)
for command in (
    datasets.build,
    show.show,
    datasets.verify,
    results.score,
    results.report,
    quiz.quiz,
    datasets.import_release,
    datasets.push,
    training.train,
    training.export,
):
    app.command()(command)


def main() -> None:
    try:
        app(prog_name="vgcure")
    except VGCureError as error:
        sys.exit(textwrap.indent(str(error), "Error: "))
    except OSError as error:
        sys.exit(f"Error: {first_line(error)}; check the path, its permissions and the free space.")
