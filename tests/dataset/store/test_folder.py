"""However a build ends, the earlier dataset stays whole."""

import errno
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest
from helpers import build, contents, python, refusal, succeeds

from vgcure_dataset.dataset.store.dataset import Dataset
from vgcure_dataset.dataset.store.manifest import STATISTICS, pictures_on
from vgcure_dataset.dataset.verification.files import check_files

SMALL_BUILD = ("build", "--structures", "er", "--graphs", 1, "--jobs", 1, "--seed", 7)
KILLED_AT = """
import os, signal, sys, vgcure_dataset
name, after, calls = sys.argv[1], int(sys.argv[2]), []
real = getattr(os, name)
def counted(*arguments, **options):
    if "vgcure" in str(arguments[-1]) and "staging" not in str(arguments[-1]):
        calls.append(1)
    if len(calls) > after:
        os.kill(os.getpid(), signal.SIGKILL)
    return real(*arguments, **options)
setattr(os, name, counted)
vgcure_dataset.build(structures="er", graphs=2, jobs=1, seed=7)
"""


def wait_for(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("waited a minute in vain")


def is_tidy():
    named = {file.path for files in Dataset.open().files.values() for file in files}
    return set(contents("vgcure")) == {"README.md", *named, *pictures_on(Path("vgcure/README.md"))}


@pytest.fixture
def running_build(scratch_copy):
    command = [sys.executable, "-m", "vgcure_dataset", "build", "--structures", "synthetic", "--jobs", "2"]
    heed_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits "ignore"
    options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True, "preexec_fn": heed_interrupts}
    with subprocess.Popen(command, **options) as process:
        try:
            wait_for(lambda: any(scratch_copy.glob(".vgcure-staging/*.chunk")))
            yield process
        finally:
            process.kill()


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["kill", "interrupt", "dead worker"])
def test_a_build_that_is_stopped_loses_nothing(small, running_build, ending):
    children = psutil.Process(running_build.pid).children()
    workers = [child for child in children if "popen_loky" in " ".join(child.cmdline())]
    if ending == "kill":
        assert "Another build" in refusal(*SMALL_BUILD)
        running_build.kill()
    elif ending == "interrupt":
        os.killpg(running_build.pid, signal.SIGINT)
    else:
        workers[0].kill()
    errors = running_build.communicate(timeout=60)[1]
    assert running_build.returncode != 0
    assert "Traceback" not in errors
    assert ("worker process died" in errors) == (ending == "dead worker")
    wait_for(lambda: not any(worker.is_running() and worker.status() != "zombie" for worker in workers))
    assert contents(small).items() <= contents("vgcure").items()
    succeeds(*SMALL_BUILD)
    assert is_tidy()


@pytest.mark.slow
@pytest.mark.parametrize(("call", "after", "seed"), [("replace", 5, 0), ("unlink", 3, 7)])
def test_a_kill_while_committing_leaves_one_whole_dataset(scratch_copy, call, after, seed):
    assert python("-c", KILLED_AT, call, after).returncode == -signal.SIGKILL
    assert not is_tidy()
    assert Dataset.open().suites["vgcure"].recipe["seed"] == seed
    assert check_files(Dataset.open()).passed
    build()
    assert is_tidy()


def test_a_disk_that_fills_up_loses_nothing(small, scratch_copy, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "make room" in refusal(*SMALL_BUILD)
    assert contents("vgcure") == contents(small)


def test_free_space_is_checked_first(monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=1_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    assert "1 MB free" in refusal("build", "--structures", "synthetic")


@pytest.mark.parametrize("name", ["notes.txt", "README.md"])
def test_a_folder_that_is_not_ours_is_left_alone(name):
    Path("vgcure").mkdir()
    Path("vgcure", name).write_text("mine")
    assert "not a VGCure dataset" in refusal(*SMALL_BUILD)
    assert [path.name for path in Path("vgcure").iterdir()] == [name]


@pytest.mark.parametrize(
    "spoil",
    [
        None,
        lambda text: text[:900],
        lambda text: text.replace("rows: 40", "rows: many", 1),
        lambda text: text.replace("wording: {}", "wording: 3", 1),
        lambda text: re.sub(r"(?s)    vna:.*?(?=    mcdgraph:|\n---)", "", text),
    ],
    ids=["missing", "cut short", "a wrong type", "a wrong recipe", "a suite lost"],
)
def test_without_a_sound_card_every_command_refuses_alike_and_nothing_is_touched(scratch_copy, spoil):
    card = scratch_copy / "README.md"
    if spoil:
        card.write_text(spoil(card.read_text()))
    else:
        card.unlink()
    before = contents("vgcure")
    commands = (
        SMALL_BUILD,
        ["show"],
        ["verify"],
        ["score", "run"],
        ["push", "me/x", "--dry-run"],
        ["export", "--format", "internvl", "--out", "x"],
    )
    (line,) = {refusal(*command) for command in commands}
    assert "restore it, or build into a new folder" in line
    assert contents("vgcure") == before


def test_files_that_an_older_card_does_not_name_are_kept():
    build()
    older = Path("vgcure/README.md").read_bytes()
    newer = [file.path for file in build(suites="vna").suites["vna"].files]
    Path("vgcure/README.md").write_bytes(older)
    succeeds(*SMALL_BUILD)
    assert set(newer) <= contents("vgcure").keys()


@pytest.mark.slow
def test_a_first_build_that_is_killed_while_committing_can_be_run_again():
    assert python("-c", KILLED_AT, "replace", 5).returncode == -signal.SIGKILL
    assert list(Path("vgcure").glob("data/*/*.parquet"))
    build()
    assert is_tidy()


def test_a_card_that_could_not_be_read_back_is_not_committed(small, scratch_copy, monkeypatch):
    figures = dict.fromkeys(STATISTICS, 1) | {"left_out": "none"}
    monkeypatch.setattr("vgcure_dataset.dataset.building.passes._statistics", lambda chunks: {"er": figures})
    assert "could not be read back" in refusal(*SMALL_BUILD)
    assert contents("vgcure") == contents(small)
