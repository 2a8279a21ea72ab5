"""The page, which holds what a model is sent and nothing from which an answer follows."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import jinja2

from ...core import Row, Task
from ...core.geometry import Box, Geometry
from ...core.support.files import written_whole
from ...core.support.seeds import digest
from .. import protocol
from ..protocol import QUIZ_KEY, EvalTask, Origin
from ..requests import Requests

HERE = Path(__file__).parent

# How each answer type is entered, as one of the CONTROLS in page.js. Any other type is written as text.
_BUTTONS = {"truth": ["True", "False"], "yesno": ["Yes", "No"], "balance": ["Yes", "No"]}
_BY_NODES = {
    **dict.fromkeys(("names", "nodes", "choice"), "nodes"),
    "shortest_path": "path",
    "paths": "paths",
    "cycle": "cycle",
    "edges": "edges",
}


def _boxes(row: Row) -> list[tuple[str, Box]]:
    """Each node by the name that it shows, sorted, as the stored order may follow the edges."""
    nodes = Geometry.from_json(geometry).nodes if (geometry := row["geometry"]) else {}
    return sorted((name, node.box) for name, node in nodes.items())


def _control(task: Task, row: Row) -> dict[str, object]:
    kind = task.answer_to(row).name
    if kind in _BUTTONS:
        return {"control": "buttons", "labels": _BUTTONS[kind]}
    # If the question is about the picture itself, such as what its nodes say, their names and places would answer it.
    if kind in _BY_NODES and task.in_text and (boxes := _boxes(row)):
        return {"control": _BY_NODES[kind], "nodes": boxes}
    return {"control": "number" if kind == "count" else "text"}


def _without_home(address: str) -> str:
    """The page is handed to other people, who have no need of its author's user name."""
    path = Path(address)
    return str("~" / path.relative_to(Path.home())) if path.is_relative_to(Path.home()) else address


def _question(requests: Requests, member: EvalTask, row: Row) -> dict[str, object]:
    dataset, condition = requests.dataset, requests.condition
    origin = Origin.of(dataset, member, condition)._replace(dataset=_without_home(dataset.address))
    prompt = protocol.prompt(condition, dataset.wording(member.task.config), row)
    return {
        "line": {"id": protocol.quiz_id(row["id"]), QUIZ_KEY: protocol.log_record(origin, {})},
        "prompt": prompt.partition(row["question"]) if row["question"] in prompt else ("", prompt, ""),
        "png": base64.b64encode(row["image"]["bytes"]).decode(),
        **_control(member.task, row),
    }


def _level_needs(asked: Mapping[str, EvalTask], rows: Mapping[str, Row]) -> int:
    """How many answers it takes to have one from each rung of a task that has a level; 0 if no number is enough."""
    variants: dict[str, set[str]] = defaultdict(set)
    for number, (name, member) in enumerate(asked.items(), 1):
        seen = variants[member.name]
        seen.add(rows[name]["variant"])
        if any(1 < metric.strata == len(seen) for metric in member.task.metrics):
            return number
    return 0


def write_quiz(requests: Requests, asked: Mapping[str, EvalTask], out: Path) -> None:
    """``asked`` has the rows' ids in order, each with its task."""
    dataset = requests.dataset
    rows = {row["id"]: row for row in dataset.pictures_of(asked.keys())}
    for config in {member.task.config for member in asked.values()}:
        for row in dataset.rows_where(config, "id", asked.keys(), ["id", "variant", "question", "prompt"]):
            rows[row["id"]] |= row
    questions = [_question(requests, member, rows[name]) for name, member in asked.items()]
    script, template = ((HERE / name).read_text(encoding="utf-8") for name in ("page.js", "page.html"))
    page = jinja2.Template(template, autoescape=True, undefined=jinja2.StrictUndefined).render(
        # Browsers may give all local files one storage, so progress is kept under a digest of the questions.
        quiz={
            "key": f"vgcure-quiz-{digest(questions)}",
            "questions": questions,
            "levelNeeds": _level_needs(asked, rows),
        },
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    with written_whole(out) as draft:
        draft.write_text(page, encoding="utf-8")
