"""The command that looks into a dataset or a run."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from .. import api
from ..core import registry
from ..core.support.errors import VGCureError, counted
from .datasets import BuildFont, DatasetArgument
from .printing import print_table

if TYPE_CHECKING:
    from ..analysis.report.sheet import Panel
    from ..dataset.store.dataset import Dataset


def _list_configs(dataset: "Dataset") -> None:
    from ..dataset.store.manifest import by_split, data_files
    from ..dataset.store.sizes import group_sizes

    titles = {"graphs": "Pictures and geometry"} | dict.fromkeys(registry.subsets(), "A fixed sample of the rows")
    titles |= {name: task.title for name, task in registry.tasks().items()}
    table = [
        [name, titles.get(name, "(its suite is not installed)"), split, f"{sum(file.rows for file in own):,}"]
        for name, files in data_files(dataset.builds).items()
        for split, own in by_split(files).items()
    ]
    print_table(dataset.location, ["Config", "Task", "Split", "Rows"], table, text_columns=3)
    if partial := [name for name, build in dataset.builds.items() if build.full_counts]:
        print(f"This is only a subset of {' and '.join(partial)}; `vgcure build {' '.join(partial)}` makes every row.")
    sizes = [
        [size.group, f"{size.requests:,}", f"{size.pictures:,}", f"{float(f'{size.input_tokens:.2g}'):,.0f}"]
        for size in group_sizes(dataset)
    ]
    if sizes:
        print_table("lmms-eval groups", ["Group", "Requests", "Pictures", "Input tokens, roughly"], sizes)
    print("To look at rows, add --config NAME.")


def _printable(text: str) -> str:
    """A model's text, without what a terminal would obey."""
    return "".join(char if char.isprintable() or char == "\n" else repr(char)[1:-1] for char in text)


def _replies(dataset: str | None, runs: Sequence[Path], ids: Sequence[str]) -> list["Panel"]:
    """Print each run's reply to each row, and give their marked pictures."""
    from ..analysis.report.sheet import of_card

    cards = api.results(runs, dataset).cards(ids)
    for run, card in cards:
        facts = {
            "Run": run,
            "Task": f"{card.task} ({card.row['id']})",
            "Asked": card.row["question"],
            "Reply": card.reply,
            "Read as": f"{card.parsed} ({card.rule})" if card.rule else card.parsed,
            "Gold": card.row["answer"],
            "Score": f"{card.score:.2f} ({card.reason})" if card.reason else f"{card.score:.2f}",
        }
        print(*(f"{name + ':':<9}{_printable(text)}" for name, text in facts.items()), sep="\n", end="\n\n")
    return [of_card(run, card) for run, card in cards]


def show(
    dataset: DatasetArgument = None,
    config: Annotated[list[str] | None, Option(help="Show rows of this config; may be repeated.")] = None,
    rows: Annotated[str | None, Option(help="Row numbers from 0, such as 0-5,9. Default: 0-5.")] = None,
    row_id: Annotated[list[str] | None, Option("--id", help="Show the row with this id; may be repeated.")] = None,
    out: Annotated[Path | None, Option(help="Where to save the contact sheet. Default: sheet.png.")] = None,
    font: BuildFont = None,
    run: Annotated[list[Path] | None, Option(help="Mark this run's reply to each --id; may be repeated.")] = None,
    train: Annotated[bool, Option("--train", help="Show rows of the training split.")] = False,
    named: Annotated[str | None, Option("--dataset", help="The dataset, as `vgcure score` takes it.")] = None,
) -> None:
    """List a dataset's configs and groups, or make a contact sheet of chosen rows or replies."""
    from ..analysis.report.sheet import choose_rows, of_row, save_sheet
    from ..dataset.building.cached import find_configs
    from ..dataset.store.dataset import Dataset

    dataset = dataset or named
    if run and (config or rows or not row_id):
        raise VGCureError("--run takes its rows by --id alone; `vgcure score RUN --rows FILE.csv` lists the ids.")
    if run and row_id:
        panels = _replies(dataset, run, row_id)
    elif config or rows or row_id or out:
        opened = find_configs(dataset, config or [], row_id or [], "train" if train else None)
        splits = [opened, opened.training, opened.in_split("validation")]
        split = opened.training if train else next(one for one in splits if one.suites)
        panels = [of_row(row) for row in choose_rows(split, config or [], rows, row_id or [])]
    else:
        _list_configs(Dataset.open(dataset))
        return
    save_sheet(panels, out or Path("sheet.png"), font)
    print(f"Saved {counted(len(panels), 'row')} to {out or 'sheet.png'}")
