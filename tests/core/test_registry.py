"""A suite from another package: every command on it, its options, and its bugs."""

import json
import os
import re
import shutil
import sys
import traceback
from pathlib import Path

import pytest
from helpers import ROOT, cli, contents, plant, python, refusal, succeeds, warm_python

import vgcure_dataset
from vgcure_dataset.core import registry
from vgcure_dataset.core.support.errors import SuiteError
from vgcure_dataset.dataset.store.dataset import Dataset

EXAMPLE = ROOT / "docs" / "examples" / "triangles"
IMPORT_SUBSET = "from vgcure_dataset import Subset\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    done = python(
        "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index", "--target", folder, EXAMPLE
    )
    assert done.returncode == 0, done.stderr
    return folder


def python_with(site, *arguments):
    return warm_python(*arguments, PYTHONPATH=os.pathsep.join([str(site), os.environ["PYTHONPATH"]]))


def vgcure(site, *arguments):
    done = python_with(site, "-m", "vgcure_dataset", *arguments)
    assert done.returncode == 0, done.stderr
    return done


def test_the_example_is_short():
    assert sum(len(path.read_text().splitlines()) for path in EXAMPLE.rglob("*.py")) <= 80


@pytest.mark.slow
def test_the_example_gets_every_command(site):
    vgcure(site, "build", "triangles", "--graphs", 60, "--jobs", 2)
    assert "| `triangles_count` | Count |" in Path("vgcure/README.md").read_text()
    checks = json.loads(vgcure(site, "verify", "--jobs", 2, "--json").stdout)["checks"]
    assert (checks["answers"]["figures"], checks["pictures"]["figures"]["checked"]) == ({"solved": 60, "wrong": 0}, 60)
    vgcure(site, "show", "--config", "triangles_count")
    assert Path("sheet.png").is_file()

    reply = "reply=I see 7 nodes and 2 triangles."
    command = ("--model", "vgcure_baseline", "--model_args", reply, "--tasks", "triangles_all", "--log_samples")
    done = python_with(site, "-m", "lmms_eval", *command, "--output_path", "run")
    results = json.loads(next(Path("run").rglob("*_results.json"), None).read_text())["results"]
    scores = json.loads(vgcure(site, "score", "run", "--json").stdout)
    assert 0 < results["triangles_all"]["primary,none"] == scores["groups"]["triangles_all"]["primary"] < 1, done.stdout
    assert scores["counts"]["unreadable"] == 0
    assert "Triangles" in vgcure(site, "score", "run").stdout
    vgcure(site, "report", "run")
    assert "a count off by one" in Path("report.html").read_text()

    for arguments in (("verify", "--jobs", 1), ("score", "run")):  # now without the package
        done = warm_python("-m", "vgcure_dataset", *arguments)
        assert done.returncode == 1 and "installed" in done.stdout + done.stderr and "Traceback" not in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("import networkx as nx", "import a_missing_library", "No module named 'a_missing_library'"),
        ('Task("count",', 'Task("count", config="NQ_qa",', "NQ_qa is used twice"),
        ("SUITE = Suite(", f'{IMPORT_SUBSET}SUITE = Suite(subsets=[Subset("mini", 2)],', "mini is used twice"),
    ],
)
def test_a_suite_that_cannot_be_used_is_named_once_and_stops_no_other(site, old, new, words):
    module = shutil.copytree(site, Path("broken").resolve()) / "vgcure_triangles" / "__init__.py"
    module.write_text(module.read_text().replace(old, new))
    done = vgcure(Path("broken").resolve(), "build", "--structures", "er", "--graphs", 1, "--jobs", 2)
    (line,) = [line for line in done.stderr.splitlines() if "triangles" in line]
    assert words in line


SOURCE = (EXAMPLE / "vgcure_triangles" / "__init__.py").read_text()
BUILD = ("build", "triangles", "--graphs", 2, "--jobs", 1)


def forget_the_suites():
    sys.modules.pop("vgcure_triangles", None)
    for value in vars(registry).values():
        if hasattr(value, "cache_clear"):
            value.cache_clear()


@pytest.fixture
def install(tmp_path_factory, monkeypatch):
    """Make the example, with other source code, an installed suite of this process. It gives the folder."""

    def with_source(source):
        folder = tmp_path_factory.mktemp("site")
        package = shutil.copytree(EXAMPLE / "vgcure_triangles", folder / "vgcure_triangles")
        (package / "__init__.py").write_text(source)
        (metadata := folder / "vgcure_triangles-0.dist-info").mkdir()
        (metadata / "METADATA").write_text("Name: vgcure-triangles\nVersion: 0\n")
        (metadata / "entry_points.txt").write_text("[vgcure.suites]\ntriangles = vgcure_triangles:SUITE\n")
        monkeypatch.syspath_prepend(folder)
        forget_the_suites()
        return folder

    yield with_source
    forget_the_suites()


def with_option(name, default):
    """The example with one option. Its value becomes the ``structure`` of the rows."""
    declared = f"@dataclass(frozen=True)\nclass Own(Options):\n    {name}: object = {default}\n\n\nSUITE = Suite("
    source = SOURCE.replace("SUITE = Suite(", f"from dataclasses import dataclass\n{declared}options=Own,")
    return source.replace('structure="er"', f"structure=str(recipe.options.{name})")


def built_with():
    succeeds("verify", "--jobs", 1)
    return next(Dataset.open().rows("triangles_count"))["structure"]


@pytest.mark.parametrize(
    ("name", "value"),
    [("layout", "ring"), ("layout", "force"), ("style", "default"), ("names", "greek"), ("nodes", 7), ("size", 7)],
)
def test_an_option_may_have_the_name_and_the_default_value_of_one_of_vgcures(install, name, value):
    install(with_option(name, "'own'"))
    succeeds(*BUILD)
    assert built_with() == "own"
    succeeds(*BUILD, "--option", f"{name}={value}")
    assert built_with() == str(value)
    vgcure_dataset.build("triangles", "python", graphs=2, jobs=1, **{name: value})
    assert contents("python") == contents("vgcure")


@pytest.mark.parametrize(
    ("name", "value"),
    [("font", "serif"), ("style", 3), *((name, 1) for name in ("seed", "graphs", "jobs", "imported", "revisions"))],
)
def test_an_option_that_would_spoil_the_card_is_refused_before_anything_is_written(install, name, value):
    install(with_option(name, "''"))
    assert name in refusal("build", "triangles", "--option", f"{name}={value}")
    with pytest.raises(vgcure_dataset.VGCureError, match=f"option '{name}'.*rename it"):
        vgcure_dataset.build("triangles", **{name: value})
    assert not list(Path().iterdir())


@pytest.mark.parametrize(("name", "default", "words"), [("wording", "''", "rename"), ("folder", "Path()", "JSON")])
def test_an_options_default_is_checked_too(install, name, default, words):
    install(with_option(name, default))
    assert words in refusal(*BUILD)
    assert not list(Path().iterdir())


def with_bug(part, error):
    bug = f"def buggy(*arguments):\n    raise {error}('planted')\n\n\nSUITE = Suite("
    if part == "check_picture":
        return SOURCE.replace("SUITE = Suite(", f"{bug}check_picture=buggy,")
    return re.sub(rf"\b{part}=\w+", f"{part}=buggy", SOURCE.replace("SUITE = Suite(", bug))


@pytest.mark.parametrize("error", ["KeyError", "OSError"])
@pytest.mark.parametrize("part", ["plan", "make", "ask", "check", "check_picture"])
def test_a_bug_in_a_suite_is_raised_with_its_traceback(install, part, error):
    install(with_bug(part, error))
    with pytest.raises(SuiteError, match="triangles") as raised:
        succeeds(*BUILD)
        cli("verify", "--jobs", 1)
    assert "in buggy" in "".join(traceback.format_exception(raised.value))


@pytest.mark.slow
@pytest.mark.parametrize(("part", "command"), [("make", "build triangles --graphs 2"), ("check", "verify")])
def test_a_workers_traceback_is_shown(install, part, command):
    install(SOURCE)
    succeeds(*BUILD)
    done = python_with(install(with_bug(part, "OSError")), "-m", "vgcure_dataset", *command.split(), "--jobs", 2)
    assert done.returncode == 1 and "in buggy" in done.stderr and "again" not in done.stderr


def test_a_damaged_file_is_not_taken_for_a_bug_in_its_suite(install):
    install(SOURCE)
    succeeds(*BUILD)
    plant("triangles_count", lambda rows: rows[0].update(graph="{"))
    assert "These checks failed: files" in refusal("verify", "--jobs", 1)
