"""The manual: its guides run and print what they show, and its generated pages are current."""

import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
import warm
from helpers import ROOT
from typer.main import get_command

import vgcure_dataset
from vgcure_dataset.cli import app
from vgcure_dataset.core import registry

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
# A guide's package is made known to the commands that follow, and not installed where other tests would find it.
PIP = """pip() {
    python -m pip install --no-deps --no-build-isolation --no-index --target installed "${@: -1}"
    export PYTHONPATH="$PWD/${@: -1}:$PWD/installed:$PYTHONPATH"
}"""
# The commands start warm and work in one process, which spares each its imports and its workers' imports.
QUICKLY = f"""export LOKY_MAX_CPU_COUNT=1
warm() {{ python {shlex.quote(warm.__file__)} "$(type -P "$1")" "${{@:2}}"; }}
vgcure() {{ warm vgcure "$@"; }}
lmms-eval() {{ warm lmms-eval "$@"; }}"""
AS_A_USER_WOULD = "own-data"  # fresh processes on every core, to whose workers it sends a user's graphs and pictures
END_OF_BLOCK = "=== the next block ==="


class Block(NamedTuple):
    comment: str
    language: str
    code: str

    @property
    def is_run(self):
        return self.language in ("sh", "python") and not self.comment


def blocks(page):
    fenced = r"(?ms)^(?:<!-- ([^\n]*) -->\n)?```(\w+)\n(.*?)^```"
    return [Block(*found) for found in re.findall(fenced, page.read_text(encoding="utf-8"))]


def one_space(text):
    return " ".join(text.split())


def script(name):
    return runpy.run_path(str(ROOT / "build_scripts" / name))


GUIDES = [page for page in sorted(DOCS.glob("guides/*.md")) if any(block.is_run for block in blocks(page))]


@pytest.mark.slow
@pytest.mark.parametrize("guide", GUIDES, ids=lambda page: page.stem)
def test_a_guide_runs_and_prints_what_it_shows(guide):
    Path("docs").symlink_to(DOCS)
    steps, shown = [PIP, "" if guide.stem == AS_A_USER_WOULD else QUICKLY], []
    for block, following in zip(blocks(guide), [*blocks(guide)[1:], None], strict=True):
        if block.is_run:
            steps += [block.code if block.language == "sh" else f"python - <<'END'\n{block.code}END"]
            steps += [f"echo '{END_OF_BLOCK}'"]
            shown.append(following.code if following and following.language == "text" else "")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    variables = os.environ | {"PATH": path, "HF_HUB_OFFLINE": "1", "COLUMNS": "120"}
    command = ["bash", "-e", "-c", "\n".join(steps)]
    done = subprocess.run(command, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 0, done.stdout[-3000:]
    for expected, printed in zip(shown, done.stdout.split(END_OF_BLOCK)[:-1], strict=True):
        for line in expected.splitlines():
            assert line == "..." or one_space(line) in one_space(printed), printed[-3000:]


def test_every_command_in_the_manual_has_only_options_that_exist():
    commands = get_command(app).commands
    code = "".join(block.code for page in PAGES for block in blocks(page) if block.language == "sh")
    found = re.findall(
        r'(?:(?:^|[ "])vgcure|-m vgcure_dataset) ([a-z][a-z-]+)\b([^\n"]*)', code.replace("\\\n", " "), re.M
    )
    assert len(found) > 60
    for name, rest in found:
        known = {option for parameter in commands[name].params for option in parameter.opts + parameter.secondary_opts}
        assert {word for word in shlex.split(rest, comments=True) if word.startswith("--")} <= known, (name, rest)


def test_code_that_a_page_quotes_is_in_its_file():
    quoted = [block for page in PAGES for block in blocks(page) if block.comment.startswith("from ")]
    assert quoted
    for block in quoted:
        assert block.code in (DOCS / block.comment.removeprefix("from ")).read_text(encoding="utf-8")


def test_the_reference_of_commands_is_current_and_describes_every_option():
    generator = script("write_commands.py")
    assert generator["PAGE"].read_text(encoding="utf-8") == generator["page"](), "run make generated"
    assert all(parameter.help for command in get_command(app).commands.values() for parameter in command.params)


def test_the_gallerys_tasks_are_current():
    generator = script("write_gallery.py")
    page = (DOCS / "reference" / "gallery.md").read_text(encoding="utf-8")
    assert all(generator["task_table"](suite) in page for suite in registry.own_suites()), "run make generated"
    assert generator["forms_table"]() in page, "run make generated"


def test_the_readmes_links_lead_somewhere():
    """MkDocs checks those of the other pages."""
    links = re.findall(r'(?:\]\(|src=")(?!http)([^)#"]+)', (ROOT / "README.md").read_text(encoding="utf-8"))
    assert links and not [link for link in links if not (ROOT / link).exists()]


def test_the_suite_interface_names_only_what_is_exported():
    page = (DOCS / "reference" / "suite-interface.md").read_text(encoding="utf-8")
    section = page.split("## What to import")[1].split("\n## ")[0]
    named = re.findall(r"`(\w+)`", "".join(line for line in section.splitlines() if line.startswith("|")))
    assert len(named) > 40 and set(named) <= set(vgcure_dataset.__all__)
    assert all(hasattr(vgcure_dataset, name) for name in vgcure_dataset.__all__)
