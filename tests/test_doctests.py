"""Every example in a docstring, wherever it is."""

import doctest
import importlib
import inspect
import re

import pytest
from conftest import SLOW_PARTS
from helpers import ROOT
from reply_cases import read

import vgcure_dataset

PROMPT = re.compile(r"(?m)^\s*(?:r?\"\"\")?>>> (?!#)")
EXPORTED = {name: getattr(vgcure_dataset, name) for name in vgcure_dataset.__all__}
PUBLIC_FUNCTIONS = {f"{value.__module__}.{name}" for name, value in EXPORTED.items() if inspect.isfunction(value)}


def modules_with_examples():
    """Found by their text, as importing every module would import torch."""
    for package in ("vgcure_dataset", "lmms_eval_tasks"):
        for path in sorted((ROOT / package).rglob("*.py")):
            if count := len(PROMPT.findall(path.read_text(encoding="utf-8"))):
                within = path.relative_to(ROOT)
                name = ".".join(within.with_suffix("").parts).removesuffix(".__init__")
                is_slow = within.as_posix().removeprefix("vgcure_dataset/").startswith(SLOW_PARTS)
                yield pytest.param(name, count, id=name, marks=[pytest.mark.slow] * is_slow)


@pytest.mark.parametrize(("name", "count"), list(modules_with_examples()))
def test_the_examples_give_what_they_show(name, count, tmp_path, monkeypatch):
    module, runner = importlib.import_module(name), doctest.DocTestRunner()
    helpers = {"read": read} if name.startswith("vgcure_dataset.answers.") else {}
    for examples in doctest.DocTestFinder().find(module, extraglobs=helpers):
        if examples.name in PUBLIC_FUNCTIONS:  # a user has only what the package exports
            examples.globs = EXPORTED.copy()
        if examples.examples:
            (tmp_path / examples.name).mkdir()
            monkeypatch.chdir(tmp_path / examples.name)
            runner.run(examples)
    assert not runner.failures
    assert runner.tries == count, "doctest finds only the docstrings of a module, its classes and their functions"
