import os
import shutil
import sys
import tempfile

import pytest
from hypothesis import HealthCheck, settings

import vgcure_dataset

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    """Set before datasets and torch are imported, and passed on to every command that a test runs."""
    cache = tempfile.mkdtemp(prefix="vgcure-tests-")
    config.add_cleanup(lambda: shutil.rmtree(cache, ignore_errors=True))
    os.environ.update(
        HF_DATASETS_CACHE=cache, HF_UPDATE_DOWNLOAD_COUNTS="0", OMP_NUM_THREADS="1", HF_HUB_DISABLE_TELEMETRY="1"
    )
    # Without cached bytecode, each start of lmms-eval would compile torch and transformers again.
    for name in ("VGCURE_DATASET", "VGCURE_INPUT", "VGCURE_PROMPT", "OPENAI_API_KEY", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """A dataset of every suite that needs no download. Tests must not change it."""
    folder = tmp_path_factory.mktemp("small") / "vgcure"
    vgcure_dataset.build("vgcure", folder, structures="synthetic", graphs=4, jobs=1, progress=False)
    return vgcure_dataset.build(["mcdgraph", "vna"], folder, graphs=8, jobs=1, progress=False)


@pytest.fixture(scope="session")
def ladder(tmp_path_factory):
    """Two pictures of each rung. Tests must not change it."""
    return vgcure_dataset.build(
        "ladder", tmp_path_factory.mktemp("ladder") / "vgcure", graphs=2, jobs=1, progress=False
    )


@pytest.fixture
def scratch_copy(small, tmp_path):
    return shutil.copytree(small, tmp_path / "vgcure")


@pytest.fixture(scope="session")
def manager():
    from lmms_eval.tasks import TaskManager

    return TaskManager("ERROR")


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
