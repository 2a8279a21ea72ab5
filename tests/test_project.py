"""Generated files, the direction of imports, and the wheel."""

import re
import runpy
import zipfile
from pathlib import Path

import pytest
from helpers import ROOT, python


def test_the_task_files_are_current():
    script = runpy.run_path(str(ROOT / "build_scripts" / "write_tasks.py"))
    found = {path.relative_to(script["FOLDER"]).as_posix(): path.read_text() for path in script["FOLDER"].glob("*/*")}
    assert found == script["files"](), "run make generated"


def test_the_gallerys_tasks_are_current():
    script = runpy.run_path(str(ROOT / "build_scripts" / "write_gallery.py"))
    page = (ROOT / "docs" / "gallery.md").read_text(encoding="utf-8")
    assert all(script["task_table"](suite) in page for suite in script["SUITES"].values()), "run make generated"
    assert script["forms_table"]() in page, "run make generated"


def test_links_in_the_docs_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / link).exists(), (page.name, link)


@pytest.mark.parametrize(
    ("package", "unknown"),
    [("graphs", "drawing|suites"), ("drawing", "suites"), ("scoring", "graphs|drawing|suites"), ("", "lmms_eval")],
)
def test_imports_point_one_way(package, unknown):
    sources = list((ROOT / "vgcure_dataset" / package).rglob("*.py"))
    assert sources
    assert not [path for path in sources if re.search(rf"(?m)^\s*(from|import) \.*({unknown})", path.read_text())]


def test_the_wheel_builds_a_dataset_outside_the_checkout(tmp_path):
    built = python("-m", "build", "--wheel", "--no-isolation", "--outdir", "dist", ROOT)
    assert built.returncode == 0, built.stderr
    zipfile.ZipFile(next(Path("dist").iterdir())).extractall("site")
    for name in ("vgcure_discovery.pth", "_vgcure_discovery.py", "lmms_eval_tasks/tasks/vgcure/vgcure_qa.yaml"):
        assert Path("site", name).is_file()
    script = "import vgcure_dataset as v; v.build(structures='er', graphs=1, jobs=1); print(v.__file__)"
    done = python("-c", script, PYTHONPATH=tmp_path / "site")
    assert done.stdout.startswith(str(tmp_path / "site")), done.stderr
