"""The ``vgcure`` command: argument parsing and printing only.

Commands import what they need when they run, so that ``--help`` is quick and only training needs torch.
"""

import sys

import typer

from ..errors import VGCureError, first_line
from . import datasets, results, show, training

app = typer.Typer(
    help="Measure whether a vision-language model can read a graph, and teach it to.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    datasets.build,
    show.show,
    datasets.verify,
    results.score,
    results.report,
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
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {first_line(error)}; check the path, its permissions and the free space.")
