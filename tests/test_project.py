"""Generated files, the public functions, and the wheel."""

import inspect
import re
import runpy
import zipfile
from pathlib import Path

import pytest
from helpers import ROOT, python

import vgcure_dataset
from lmms_eval_tasks.task_files import TASK_FOLDER
from vgcure_dataset.core import registry


def test_the_task_files_are_current():
    script = runpy.run_path(str(ROOT / "build_scripts" / "write_tasks.py"))
    found = {path.relative_to(TASK_FOLDER).as_posix(): path.read_text() for path in TASK_FOLDER.glob("*/*")}
    assert found == script["files"](), "run make generated"


SUITE_HELPERS = {"arrange", "is_for_training", "seeded", "write_list"}  # described with the suite interface
PUBLIC_FUNCTIONS = [
    value
    for name in vgcure_dataset.__all__
    if inspect.isfunction(value := getattr(vgcure_dataset, name)) and name not in SUITE_HELPERS
]


@pytest.mark.parametrize("function", PUBLIC_FUNCTIONS, ids=lambda function: function.__name__)
def test_a_public_function_documents_its_parameters_and_has_an_example(function):
    for name in inspect.signature(function).parameters:
        assert re.search(rf"(?m)^ +\**{name}: ", function.__doc__), name
    assert "Any" not in str(inspect.signature(function))
    assert ">>> " in function.__doc__


def test_the_machinery_names_no_suite():
    ordinary = ("vgcure", "pictures")  # also our own name, and a key of a build's statistics
    names = "|".join(suite.name for suite in registry.own_suites() if suite.name not in ordinary)
    for part in ("core", "dataset", "analysis", "training", "evaluation/quiz"):
        for path in (ROOT / "vgcure_dataset" / part).rglob("*.py"):
            if path.name == "presets.py":  # a recipe may say what to train on
                continue
            assert not re.search(rf"""["'](?:{names})["'_]|== "(?:vgcure|pictures)\"""", path.read_text()), path


@pytest.mark.slow
def test_the_wheel_builds_a_dataset_outside_the_checkout(tmp_path):
    built = python("-m", "build", "--wheel", "--no-isolation", "--outdir", "dist", ROOT)
    assert built.returncode == 0, built.stderr
    zipfile.ZipFile(next(Path("dist").iterdir())).extractall("site")
    for name in ("vgcure_discovery.pth", "_vgcure_discovery.py", "lmms_eval_tasks/tasks/vgcure/vgcure_qa.yaml"):
        assert Path("site", name).is_file()
    assert all(Path("site/vgcure_dataset/evaluation/quiz", name).is_file() for name in ("page.html", "page.js"))
    for shipped in (subset.shipped for suite in registry.own_suites() for subset in suite.subsets if subset.shipped):
        assert Path("site", *shipped.parts[-4:]).is_file()
    assert next(Path("dist").iterdir()).stat().st_size < 5_000_000
    script = "import vgcure_dataset as v; v.build(structures='er', graphs=1, jobs=1); print(v.__file__)"
    done = python("-c", script, PYTHONPATH=tmp_path / "site")
    assert done.stdout.startswith(str(tmp_path / "site")), done.stderr


def test_every_direct_dependency_has_a_constraint():
    script = runpy.run_path(str(ROOT / "build_scripts" / "write_constraints.py"))
    pinned = re.findall(r"(?m)^([\w.-]+)==[\w.]+$", (ROOT / "constraints.txt").read_text())
    assert pinned == script["direct_dependencies"](), "run build_scripts/write_constraints.py"
