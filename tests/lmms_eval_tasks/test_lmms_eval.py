"""The plugin through lmms-eval itself. It starts slowly, so most tests call it in this process."""

import json
import signal
import sys
from pathlib import Path

import pytest
from api_stand_in import api, budget_of, completion, pixels, pngs_of, text_of
from helpers import (
    build,
    python,
    question_rows,
    read_lines,
    refusal,
    replies,
    saved_results,
    succeeds,
    two_ranks,
    warm_python,
)
from lmms_eval import utils as harness_utils
from tiny_models import saved

from lmms_eval_tasks import patches
from vgcure_dataset.core import registry
from vgcure_dataset.dataset.store.dataset import Dataset
from vgcure_dataset.evaluation.local import model as local_model
from vgcure_dataset.evaluation.local.generation import Generator

MODEL_TASKS = "vgcure_en_qa,vgcure_nq_fc"
BRIEFLY = "max_new_tokens=12"
FAILING_IN_RANK_1 = """
import os
from quick_lmms_eval import main
from lmms_eval_tasks.models.baseline import Baseline
if os.environ["RANK"] == "1":
    Baseline.generate_until = lambda *arguments: 1 / 0
main()
"""
KILLED_AT_THE_FOURTH_PICTURE = """
import os, signal
from quick_lmms_eval import main
from vgcure_dataset.evaluation.local.generation import Generator
real, calls = Generator.shared, []
def shared(*arguments):
    calls.append(1)
    return real(*arguments) if len(calls) < 4 else os.kill(os.getpid(), signal.SIGKILL)
Generator.shared = shared
main()
"""


@pytest.fixture
def encoded(monkeypatch):
    """The pictures of each pass through the vision encoder."""
    calls, real = [], Generator.prefill
    monkeypatch.setattr(
        Generator, "prefill", lambda self, texts, shown: calls.append(shown) or real(self, texts, shown)
    )
    return calls


def test_the_oracle_is_perfect_and_rescoring_agrees(small):
    """By the installed command in a fresh Python, which alone shows that it finds our tasks and backends unaided."""
    command = ("--model", "vgcure_baseline", "--tasks", "vgcure_all,vna_all", "--log_samples", "--output_path", "run")
    done = python(Path(sys.executable).with_name("lmms-eval"), *command, VGCURE_DATASET=small)
    results = saved_results("run")
    assert len(results) == 22 + 3 + 2, done.stderr
    assert {entry["primary,none"] for entry in results.values()} == {1}
    rescored = json.loads(succeeds("score", "run", "--json"))
    assert (rescored["counts"]["scored"], rescored["counts"]["missing"]) == (len(question_rows(small)), 0)
    build()
    assert "another build" in refusal("score", "run", "--dataset", "vgcure")
    assert json.loads(succeeds("score", "run", "--json")) == rescored  # the log names its own dataset


def test_random_replies_score_the_same_in_both_scorers(evaluate, small):
    result = evaluate("vgcure_baseline", "mode=random", "vgcure_reasoning,vna_all")
    Path("run.json").write_text(json.dumps([{"id": name, "response": text} for name, text in replies(result).items()]))
    configs = json.loads(succeeds("score", "run.json", "--json"))["configs"]
    assert len(configs) == 16
    for config, ours in configs.items():
        theirs = result["results"][registry.tasks()[config].eval_task]
        assert ours.pop("n") > 0 and ours["primary"] < 1
        assert ours == pytest.approx({name: theirs[f"{name},none"] for name in ours})


def test_always_true(evaluate):
    results = evaluate("vgcure_baseline", "reply=True", "vgcure_fc")["results"]
    assert results.pop("vgcure_fc")["primary,none"] == pytest.approx(1 / 3)
    assert [(r["macro_f1,none"], r["accuracy,none"]) for r in results.values()] == [pytest.approx((1 / 3, 0.5))] * 12


def test_the_quick_parser_reads_the_harnesss_task_files_as_its_own_does(monkeypatch):
    files = sorted(Path(harness_utils.__file__).parent.glob("tasks/*/*.yaml"))[::10]
    usual = [repr(harness_utils.load_yaml_config(str(file), mode="simple")) for file in files]
    monkeypatch.setattr("yaml.full_load", patches._quickly_loaded)
    assert [repr(harness_utils.load_yaml_config(str(file), mode="simple")) for file in files] == usual
    assert any("!function" in file.read_text() for file in files)


def test_tasks_are_listed_without_a_dataset_and_a_missing_one_says_what_to_do(manager):
    assert {"vgcure_nr_fc", "vgcure_understanding", "vkgqa_all"} <= set(manager.all_tasks)
    done = warm_python(
        "-m", "quick_lmms_eval", "--model", "vgcure_baseline", "--tasks", "vgcure_qa", VGCURE_DATASET="nowhere"
    )
    assert done.returncode == 1
    assert "run `vgcure build`" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stdout + done.stderr


@pytest.mark.parametrize("condition", ["image", "text", "both", "none"])
def test_the_stock_openai_backend_sends_what_the_condition_asks(evaluate, small, monkeypatch, condition):
    received = []

    monkeypatch.setenv("VGCURE_INPUT", condition)
    with api(lambda request: received.append(request) or completion("7")) as address:
        tasks = "vgcure_qa" if condition == "image" else "vgcure_nnu_qa"
        result = evaluate("openai", f"model_version=m,base_url={address},api_key=none", tasks, limit=1)
    assert list(replies(result).values()) == ["7"] * (10 if condition == "image" else 1)
    assert result["samples"]["vgcure_nnu_qa"][0]["vgcure"]["input"] == condition
    assert result["configs"]["vgcure_nnu_qa"]["metadata"]["input"] == condition
    row = next(Dataset.open(small).rows("NNu_qa"))
    request = next(request for request in received if row["question"] in text_of(request))
    assert (text_of(request) == row["prompt"]) == (condition in ("image", "none"))
    first_edge = "{} -[{}]-> {}".format(*json.loads(row["graph"])["edges"][0])
    assert (first_edge in text_of(request)) == (condition in ("text", "both"))
    assert list(map(pixels, pngs_of(request))) == [pixels(row["image"]["bytes"])] * (condition in ("image", "both"))
    assert budget_of(request) == 1024


def test_a_killed_run_resumes_and_nothing_else_hits_its_journal(evaluate, encoded, monkeypatch):
    monkeypatch.setenv("VGCURE_DATASET", build().location)
    model = f"pretrained={saved('qwen2_vl', 'model')}"
    whole = replies(evaluate("vgcure_hf", f"{model},journal=off", MODEL_TASKS, gen_kwargs=BRIEFLY))
    assert len(encoded) == 10 < len(whole)

    def pictures_encoded():
        encoded.clear()
        return replies(evaluate("vgcure_hf", f"{model},journal=saved", MODEL_TASKS, gen_kwargs=BRIEFLY)), len(encoded)

    command = ("--model", "vgcure_hf", "--model_args", f"{model},journal=saved", "--tasks", MODEL_TASKS)
    killed = warm_python("-c", KILLED_AT_THE_FOURTH_PICTURE, *command, "--gen_kwargs", BRIEFLY)
    assert killed.returncode == -signal.SIGKILL
    with next(Path("saved").rglob("*.journal")).open("a") as journal:
        journal.write('{"cut off')
    assert pictures_encoded() == (whole, 7)
    assert pictures_encoded() == (whole, 0)
    build(style="dark")
    assert pictures_encoded()[1] == 10
    saved("qwen2_vl", "model", seed=1)
    assert pictures_encoded()[1] == 10
    monkeypatch.setattr(local_model, "DECODING_VERSION", 0)
    assert pictures_encoded()[1] == 10


def test_two_ranks_and_the_plain_path_give_the_replies_of_one_rank(evaluate, monkeypatch):
    monkeypatch.setenv("VGCURE_DATASET", build().location)
    model = f"pretrained={saved('internvl', 'model')},journal=off"
    one = evaluate("vgcure_hf", model, MODEL_TASKS, limit=7, gen_kwargs=BRIEFLY)
    assert len(set(replies(one).values())) > 5
    assert replies(
        evaluate("vgcure_hf", f"{model},shared_prefix=False", MODEL_TASKS, limit=7, gen_kwargs=BRIEFLY)
    ) == replies(one)
    command = ("--model", "vgcure_hf", "--model_args", model, "--tasks", MODEL_TASKS, "--limit", 7, "--log_samples")
    done = two_ranks("-m", "quick_lmms_eval", *command, "--gen_kwargs", BRIEFLY, "--output_path", "run")
    assert "rank 1" in done.stdout + done.stderr
    lines = [line for path in Path("run").rglob("*.jsonl") for line in read_lines(path)]
    assert {line["vgcure"]["id"]: line["filtered_resps"] for line in lines} == replies(one), done.stderr
    assert len(lines) == 14
    assert {task: entry["primary,none"] for task, entry in saved_results("run").items()} == {
        task: entry["primary,none"] for task, entry in one["results"].items()
    }


def test_a_failure_in_one_rank_ends_the_run(small, monkeypatch):
    monkeypatch.setenv("VGCURE_DATASET", str(small))
    Path("failing.py").write_text(FAILING_IN_RANK_1)
    done = two_ranks("failing.py", "--model", "vgcure_baseline", "--tasks", "vgcure_en_qa")
    assert done.returncode != 0 and "Error: division by zero" in done.stderr


def test_template_options_and_a_system_instruction_reach_the_model(evaluate, monkeypatch):
    prompts, real = [], Generator.inputs
    monkeypatch.setattr(
        Generator, "inputs", lambda self, *a: prompts.append(self.chat.prompt("Q", 0)) or real(self, *a)
    )
    model = f"pretrained={saved('qwen3_5', 'model')},journal=off,enable_thinking=True,max_pixels=9000"
    result = evaluate("vgcure_hf", model, "vgcure_en_qa", limit=2, gen_kwargs=BRIEFLY, system_instruction="Be brief.")
    assert prompts == ["<s>system\nBe brief.</s><s>user\nQ</s><s>assistant\n<think>\n"] * 2
    assert result["results"]["vgcure_en_qa"]["cut_off,none"] == 1


@pytest.mark.parametrize(
    ("model_args", "words"), [("", "pretrained=NAME"), ("pretrained=model,do_image_spliting=False", "not an option")]
)
def test_bad_model_arguments_stop_the_run(evaluate, model_args, words):
    saved("idefics3", "model")
    with pytest.raises(SystemExit, match=words):
        evaluate("vgcure_hf", model_args, "vgcure_en_qa")
