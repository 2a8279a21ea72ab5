"""What the readers' examples must show. tests/test_doctests.py checks their output."""

import doctest
import importlib
import inspect
import pkgutil
import sys

import pytest
from helpers import ROOT
from reply_cases import read

from vgcure_dataset import answers

MODULES = [
    importlib.import_module(found.name) for found in pkgutil.walk_packages(answers.__path__, f"{answers.__name__}.")
]
RULES = {
    rule.__qualname__: rule
    for module in MODULES
    for _, owner in inspect.getmembers(module, inspect.isclass)
    for name, rules in vars(owner).items()
    if name.endswith("rules") and isinstance(rules, tuple)
    for rule in rules
}


@pytest.mark.parametrize("name", RULES)
def test_a_rule_has_an_example_that_it_decides(name):
    """An example that an earlier rule reads would show nothing about this one."""
    rule, returned = RULES[name], []

    def watch(frame, event, value):
        if event == "return" and frame.f_code is rule.__code__:
            returned.append(value)

    (examples,) = doctest.DocTestFinder().find(rule, globs={"read": read})
    sys.setprofile(watch)
    try:
        doctest.DocTestRunner().run(examples)
    finally:
        sys.setprofile(None)
    assert any(value is not None for value in returned)


def test_the_page_on_reading_shows_real_output():
    page = (ROOT / "docs" / "reference" / "reading.md").read_text(encoding="utf-8")
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(page, {}, "reading.md", None, 0))
    assert result.attempted and not result.failed
