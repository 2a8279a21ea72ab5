"""The VNA authors' release, as rows with our configs and columns."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from ...core import Row
from ...core.release import Importer, Release, ReleasedPicture
from ...core.support.errors import VGCureError, first_line
from ...core.support.tabular import column_key, read_text
from ...core.wording import Wording
from .pictures import DEFINITIONS, questions

MOST_BYTES = 1_000_000
DEGREE_LABELS, COMPONENT_LABELS = "labels/degree_labels.json", "labels/connected_components_labels.csv"
_TASKS = {"degree": "degree", "structuralbalance": "balance", "components": "components"}
_CONDITIONS = {"formal": "formal", "human": "friendship", "nodefinition": "no_definition", "definition": "definition"}
_NAMINGS = {
    "numbers": ("number_nodeIDs", "nodes_with_max_degree"),
    "letters": ("letter_nodeIDs", "letter_nodes_with_max_degree"),
}
# The "like" edges of each kind of triad in their files' names.
_LIKES = {"balanced": (3, 1, 1, 1), "imbalanced": (0, 2, 2, 2)}
_LAYOUTS = 10  # of each kind


class Labelled(NamedTuple):
    """A released picture's file, with the answer that its authors give."""

    task: str
    file: str
    columns: Row
    answer: str
    variants: Sequence[str] = DEFINITIONS


def _table(path: Path) -> Iterator[dict[str, str]]:
    return csv.DictReader(io.StringIO(read_text(path, MOST_BYTES)))


def _degree(folder: Path) -> Iterator[Labelled]:
    labels = json.loads(read_text(folder / DEGREE_LABELS, MOST_BYTES))
    for (key, file), (naming, (place, column)) in product(labels["file"].items(), _NAMINGS.items()):
        answer = json.dumps({"max_degree": int(labels["max_degree"][key]), "nodes": [*map(str, labels[column][key])]})
        columns: Row = {"graph_id": f"degree-{int(key):04}", "structure": "er", "num_nodes": labels["num_nodes"][key]}
        yield Labelled(
            "degree", f"degree/{place}/{file}", columns, answer, [f"formal/{naming}", f"friendship/{naming}"]
        )


def _balance() -> Iterator[Labelled]:
    """Balanced and unbalanced in turn, so that the first rows are a fair sample."""
    for number, (layout, kind, label) in enumerate(product(range(_LAYOUTS), range(4), _LIKES)):
        file, likes = f"structural_balance/{label}_triads/{label}_{kind + 1}_{layout}.png", _LIKES[label][kind]
        columns: Row = {
            "graph_id": f"balance-{number:04}",
            "structure": f"triad_{likes}",
            "num_nodes": 3,
            "num_edges": 3,
        }
        yield Labelled("balance", file, columns, "Yes" if label == "balanced" else "No")


def _components(folder: Path) -> Iterator[Labelled]:
    for line in _table(folder / COMPONENT_LABELS):
        answer = json.dumps({"components": int(line["component_count"]), "isolates": int(line["isolate_count"])})
        name = Path(line["file"]).name
        columns: Row = {"graph_id": f"components-{int(re.sub('[^0-9]', '', name)):04}", "structure": "er_union"}
        yield Labelled("components", f"connected_components/{name}", columns, answer)


def _prompts(path: Path) -> dict[tuple[str, str], str]:
    """Those that GPT-4 was given, by task and condition, without the stray quotes at their ends."""
    try:
        found = {
            (_TASKS[column_key(line["Task"])], _CONDITIONS[column_key(line["Name"])]): line["Prompt"].strip().strip("'")
            for line in _table(path)
            if column_key(line["Model"]) == "gpt4"
        }
    except (KeyError, AttributeError, csv.Error):
        found = {}
    if found.keys() != {
        ("degree", "formal"),
        ("degree", "friendship"),
        *product(("balance", "components"), DEFINITIONS),
    }:
        raise VGCureError(f"{path} lacks the six GPT4 prompts; give the release's prompts.csv, or --prompts ours.")
    return found


def _read(folder: Path, wording: Wording, prompts: Path | None) -> Release:
    theirs = _prompts(prompts) if prompts else None
    try:
        labelled = [*_degree(folder), *_balance(), *_components(folder)]
    except (ValueError, LookupError, TypeError, AttributeError, csv.Error) as error:
        raise VGCureError(
            f"Cannot read the labels in {folder} ({first_line(error)}); get the release again."
        ) from error
    pictures = []
    for task, file, columns, answer, variants in labelled:
        asked = [one._replace(identity=one.variant) for one in questions(wording, task, answer, variants)]
        if theirs:
            texts = [theirs[task, one.variant.partition("/")[0]] for one in asked]
            asked = [one._replace(question=text, prompt=text) for one, text in zip(asked, texts, strict=True)]
        pictures.append(ReleasedPicture(folder / file, file, columns | {"directed": False}, asked))
    return Release(pictures, grey=False)


IMPORTER = Importer("VNA release", "labels/ and degree/", DEGREE_LABELS, _read, ("prompts/prompts.csv",))
