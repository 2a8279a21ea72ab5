"""Write the manual's reference of commands from the command line's own declarations."""

import html
from pathlib import Path
from typing import Any

from typer import Context
from typer.main import get_command

from vgcure_dataset.cli import app

PAGE = Path(__file__).parent.parent / "docs" / "reference" / "commands.md"
INTRODUCTION = """<!-- Written by build_scripts/write_commands.py; do not edit. -->

# Commands

`vgcure COMMAND --help` prints the same descriptions as this page, and `vgcure --version` prints the version. A command
that fails says why in one line, and exits with a status other than 0.

| Environment variable | Meaning |
|---|---|
| `VGCURE_DATASET` | The dataset to use when none is named: a folder, or a Hub id |
| `VGCURE_INPUT`, `VGCURE_PROMPT` | The [control conditions](running.md#control-conditions) of a run in any harness |
| `VGCURE_API_KEY` | The key of a server at `--base-url` |
| `VGCURE_SOURCES` | The same as `vgcure build --sources` |
| `XDG_CACHE_HOME` | Moves [the cache](building.md#the-cache), which is otherwise under `~/.cache` |
"""


def table_row(parameter: Any, context: Context) -> str:
    written, meaning = parameter.get_help_record(context)
    # A bar would end the table's cell.
    return f"| `{written.replace('|', ' or ')}` | {html.escape(meaning, quote=False)} |\n"


def section(name: str, command: Any) -> str:
    context = Context(command)
    usage = " ".join(["vgcure", name, *command.collect_usage_pieces(context)])
    rows = "".join(table_row(parameter, context) for parameter in command.params)
    return f"## vgcure {name}\n\n{command.help}\n\n    {usage}\n\n| Option | Meaning |\n|---|---|\n{rows}"


def page() -> str:
    program: Any = get_command(app)
    return "\n".join([INTRODUCTION, *(section(name, command) for name, command in program.commands.items())])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
