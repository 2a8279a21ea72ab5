"""The graph descriptions in the VGCure authors' inference script, which is read as data and never run."""

import ast
import warnings
from pathlib import Path

from ...core.support.errors import VGCureError, first_line
from ...core.support.tabular import read_text

Openings = dict[tuple[bool, str], str]  # by whether the graph is directed, and by format

_SCRIPT = "eval_benchmark_qwen2vl.py"
PLACES = (f"scripts/{_SCRIPT}", _SCRIPT, f"../scripts/{_SCRIPT}")  # their repository has scripts/ beside the data
_NAME = "query_dict"
_REMEDY = f"give --prompts the authors' {PLACES[0]}, or --prompts ours"


def _assigned(tree: ast.AST) -> list[ast.expr]:
    found = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            found += [node.value for target in targets if isinstance(target, ast.Name) and target.id == _NAME]
    return found


def read_openings(path: Path) -> Openings:
    text = read_text(path, 1_000_000)
    try:
        with warnings.catch_warnings(action="ignore"):  # about its escapes
            values = [ast.literal_eval(value) for value in _assigned(ast.parse(text))]
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError) as error:
        reason = first_line(error).partition(": <")[0]
        raise VGCureError(f"Cannot read {_NAME} as plain data in {path} ({reason}); {_REMEDY}.") from error
    if not values or any(value != values[0] for value in values):
        raise VGCureError(f"{path} gives {_NAME} {'several values' if values else 'no value'}; {_REMEDY}.")
    try:
        kinds = {True: values[0]["directed"], False: values[0]["undirected"]}
        openings = {(directed, form): kinds[directed][form] for directed in kinds for form in ("qa", "fc")}
    except (KeyError, TypeError):
        openings = {}
    if not openings or not all(isinstance(opening, str) for opening in openings.values()):
        raise VGCureError(f"{_NAME} in {path} lacks a qa and an fc text for each direction; {_REMEDY}.")
    return openings
