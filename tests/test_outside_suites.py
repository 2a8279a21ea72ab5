"""A suite from another package, installed by pip and taken through every command."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import ROOT, python

EXAMPLE = ROOT / "docs" / "examples" / "triangles"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    done = python(
        "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index", "--target", folder, EXAMPLE
    )
    assert done.returncode == 0, done.stderr
    return folder


def vgcure(site, *arguments):
    done = python("-m", "vgcure_dataset", *arguments, PYTHONPATH=site)
    assert done.returncode == 0, done.stderr
    return done


def test_the_example_is_short():
    assert sum(len(path.read_text().splitlines()) for path in EXAMPLE.rglob("*.py")) <= 80


def test_the_example_gets_every_command(site):
    vgcure(site, "build", "triangles", "--graphs", 60, "--jobs", 2)
    assert "| `triangles_count` | Count |" in Path("vgcure/README.md").read_text()
    checks = json.loads(vgcure(site, "verify", "--jobs", 2, "--json").stdout)["checks"]
    assert (checks["answers"]["figures"], checks["pictures"]["figures"]["checked"]) == ({"solved": 60, "wrong": 0}, 60)
    vgcure(site, "show", "--config", "triangles_count")
    assert Path("sheet.png").is_file()

    reply = "reply=I see 7 nodes and 2 triangles."
    command = ("--model", "vgcure_baseline", "--model_args", reply, "--tasks", "triangles_all", "--log_samples")
    done = python("-m", "lmms_eval", *command, "--output_path", "run", PYTHONPATH=site)
    results = json.loads(next(Path("run").rglob("*_results.json"), None).read_text())["results"]
    scores = json.loads(vgcure(site, "score", "run", "--json").stdout)
    assert 0 < results["triangles_all"]["primary,none"] == scores["groups"]["triangles_all"]["primary"] < 1, done.stdout
    assert scores["counts"]["unreadable"] == 0
    assert "Triangles" in vgcure(site, "score", "run").stdout
    vgcure(site, "report", "run")
    assert "a count off by one" in Path("report.html").read_text()

    for arguments in (("verify", "--jobs", 1), ("score", "run")):  # now without the package
        done = python("-m", "vgcure_dataset", *arguments)
        assert done.returncode == 1 and "installed" in done.stdout + done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("import networkx as nx", "import a_missing_library", "No module named 'a_missing_library'"),
        ('Task("count",', 'Task("count", config="NQ_qa",', "NQ_qa is used twice"),
    ],
)
def test_a_suite_that_cannot_be_used_is_named_once_and_stops_no_other(site, old, new, words):
    module = shutil.copytree(site, Path("broken").resolve()) / "vgcure_triangles" / "__init__.py"
    module.write_text(module.read_text().replace(old, new))
    done = vgcure(Path("broken").resolve(), "build", "--structures", "er", "--graphs", 1, "--jobs", 2)
    (line,) = [line for line in done.stderr.splitlines() if "triangles" in line]
    assert words in line
