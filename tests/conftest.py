import contextlib
import gc
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
import sitecustomize  # noqa: F401 (for this process too)
import warm
from api_stand_in import completion, row_finder
from filelock import FileLock
from hypothesis import HealthCheck, settings

import vgcure_dataset

TESTS = Path(__file__).parent
# They load harnesses or models.
SLOW_PARTS = ("lmms_eval_tasks", "evaluation/inspect_tasks", "evaluation/local", "training")
SLOW_FOLDERS = [TESTS / name for name in SLOW_PARTS]
SLOW_FIXTURES = {"manager", "ladder", "twins", "algorithms"}  # lmms-eval, and the builds that take longest

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    """Set before datasets and torch are imported, and passed on to every command that a test runs."""
    if os.environ.get("PYTEST_XDIST_WORKER"):  # it has inherited all this
        return
    cache = tempfile.mkdtemp(prefix="vgcure-tests-")
    config.add_cleanup(lambda: shutil.rmtree(cache, ignore_errors=True))
    os.environ.update(
        HF_DATASETS_CACHE=cache, HF_UPDATE_DOWNLOAD_COUNTS="0", OMP_NUM_THREADS="1", HF_HUB_DISABLE_TELEMETRY="1"
    )
    # Otherwise glibc returns each picture and tensor to the kernel, and the next one faults its pages in again.
    os.environ.update(dict.fromkeys(("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"), str(32 << 20)))
    os.environ["XDG_DATA_HOME"] = cache  # for Inspect's buffers and traces
    os.environ.setdefault("HF_HOME", os.path.expanduser("~/.cache/huggingface"))  # so that models are downloaded once
    os.environ["XDG_CACHE_HOME"] = cache
    # With the checkout's root, as the package that is installed may be another checkout's.
    os.environ["PYTHONPATH"] = os.pathsep.join([str(TESTS), str(TESTS.parent)])
    # Without cached bytecode, each start of lmms-eval would compile torch and transformers again.
    for name in (
        "VGCURE_DATASET",
        "VGCURE_INPUT",
        "VGCURE_PROMPT",
        "OPENAI_API_KEY",
        "OPENAI_BASE_URL",
        "VGCURE_API_KEY",
        "PYTHONDONTWRITEBYTECODE",
    ):
        os.environ.pop(name, None)
    running = contextlib.ExitStack()
    running.enter_context(warm.serving(cache))
    config.add_cleanup(running.close)


def pytest_ignore_collect(collection_path, config):
    """Even to collect the slow folders' tests would import torch."""
    if config.option.markexpr == "not slow" and collection_path in SLOW_FOLDERS:
        return True
    return None


def pytest_runtest_setup():
    """Hide what lives on from the collector, which lmms-eval calls in each run, and which would walk all of torch."""
    gc.collect()
    gc.freeze()


def pytest_itemcollected(item):
    if any(map(item.path.is_relative_to, SLOW_FOLDERS)) or SLOW_FIXTURES.intersection(item.fixturenames):
        item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def built_once(tmp_path_factory, name, *builds):
    """A folder that all of pytest's workers share. Tests must not change it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / name / "vgcure"
    with FileLock(f"{folder.parent}.lock"):
        if not folder.exists():
            for options in builds:
                vgcure_dataset.build(out=folder, jobs=1, progress=False, **options)
    return folder


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """A few graphs of VGCure, MCDGraph and VNA."""
    builds = {"structures": "synthetic", "graphs": 4}, {"suites": ["mcdgraph", "vna"], "graphs": 8}
    return built_once(tmp_path_factory, "small", *builds)


@pytest.fixture(scope="session")
def ladder(tmp_path_factory):
    """Two pictures of each rung."""
    return built_once(tmp_path_factory, "ladder", {"suites": "ladder", "graphs": 2})


@pytest.fixture(scope="session")
def algorithms(tmp_path_factory):
    """Two pictures of each problem and size."""
    return built_once(tmp_path_factory, "algorithms", {"suites": "algorithms", "graphs": 2})


@pytest.fixture
def oracle(small):
    """A model that is always right. Its requests are kept in ``sent``."""
    find = row_finder(small)

    def respond(request):
        respond.sent.append(request)
        return completion(find(request)["answer"], tokens=5)

    respond.sent = []
    return respond


@pytest.fixture
def scratch_copy(small, tmp_path):
    return shutil.copytree(small, tmp_path / "vgcure")


@pytest.fixture(scope="session")
def manager():
    import quick_lmms_eval

    return quick_lmms_eval.manager()


@pytest.fixture
def evaluate(manager, small, monkeypatch):
    """lmms-eval in this process, as its command starts slowly."""
    from lmms_eval import evaluator

    monkeypatch.setenv("VGCURE_DATASET", str(small))

    def run(model, model_args, tasks, **options):
        return evaluator.simple_evaluate(
            model=model, model_args=model_args, tasks=tasks.split(","), task_manager=manager, **options
        )

    return run


@pytest.fixture
def lmms_eval(manager, small, monkeypatch, capsys):
    """The lmms-eval command in this process. It logs to the folder ``out``, and this gives what it printed."""
    from lmms_eval import __main__ as command

    monkeypatch.setenv("VGCURE_DATASET", str(small))
    monkeypatch.setattr(command, "TaskManager", lambda *arguments, **options: manager)

    def run(model, model_args, tasks, *more, out="run"):
        named = ["--model", model, "--model_args", model_args, "--tasks", tasks, "--output_path", out]
        monkeypatch.setattr(
            sys, "argv", ["lmms-eval", *named, "--log_samples", "--verbosity", "DEBUG", *map(str, more)]
        )
        capsys.readouterr()
        command.cli_evaluate()
        return capsys.readouterr().out

    return run
