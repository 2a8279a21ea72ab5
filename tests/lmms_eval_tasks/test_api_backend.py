"""vgcure_api, and the run-time options that it shares with other backends, against loopback servers."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest
from api_stand_in import api, budget_of, completion, error, pngs_of, row_finder, text_of
from helpers import contents, question_rows, read_lines, saved_results, succeeds, write_lines

TASKS = "vgcure_en_qa,vgcure_nq_qa,vgcure_dc_fc"
KEY = "sk-not-a-real-key"


def model(address, more=""):
    return f"model=m,base_url={address},journal=saved,max_retries=1{more}"


def rescored(run="run"):
    return json.loads(succeeds("score", run, "--json"))


def test_it_sends_the_stored_png_and_extra_fields_and_keeps_no_key(lmms_eval, oracle, small, monkeypatch):
    with api(oracle) as address:
        more = f',api_key={KEY},reasoning_effort=low,chat_template_kwargs={{"enable_thinking":false}}'
        printed = lmms_eval(
            "vgcure_api", model(address, more), TASKS, "--limit", 4, "--system_instruction", "Be brief."
        )
    first = oracle.sent[0]
    assert pngs_of(first)[0] in {row["image"]["bytes"] for row in question_rows(small)}
    assert first["messages"][0] == {"role": "system", "content": "Be brief."}
    assert (first["reasoning_effort"], first["chat_template_kwargs"]) == ("low", {"enable_thinking": False})
    assert (first["authorization"], budget_of(first), first["temperature"]) == (f"Bearer {KEY}", 16384, 0)
    assert KEY not in printed and not any(KEY.encode() in data for data in contents(".").values())
    found = rescored()
    assert ({entry["primary"] for entry in found["configs"].values()}, found["name"]) == ({1}, "m")
    assert found["tokens"] == {"input": 12 * 9, "output": 12 * 5}


def test_a_pictures_first_request_is_answered_before_its_others_are_sent(lmms_eval):
    answered, early, lock = set(), Counter(), threading.Lock()

    def respond(request):
        (png,) = pngs_of(request)
        with lock:
            early[png] += png not in answered
        threading.Event().wait(0.01)
        answered.add(png)
        return completion("1")

    with api(respond) as address:
        lmms_eval("vgcure_api", model(address), TASKS)
    assert list(early.values()) == [1] * 40


def test_a_users_budget_is_sent_and_endings_are_kept(lmms_eval):
    texts = iter(["a</think>3", "Answer: 3\nBut then"])

    def respond(request):
        assert budget_of(request) == 1024
        text = next(texts, None)
        return completion(text, "stop" if text and "think" in text else "length", 7)

    with api(respond) as address:
        lmms_eval("vgcure_api", model(address), "vgcure_en_qa", "--limit", 4, "--gen_kwargs", "max_new_tokens=1024")
    assert rescored()["counts"]["cut_off"] == 3 == 4 * saved_results("run")["vgcure_en_qa"]["cut_off,none"]


def test_a_rerun_sends_only_what_failed(lmms_eval, oracle):
    is_down = True
    with api(lambda r: error(503, "Busy") if is_down and "neighbors" in text_of(r) else oracle(r)) as address:
        assert "33.3% failed" in lmms_eval("vgcure_api", model(address), TASKS, "--limit", 6)
        is_down, oracle.sent = False, []
        lmms_eval("vgcure_api", model(address, ",num_concurrent=2"), TASKS, "--limit", 6, out="again")
        assert ["neighbors" in text_of(request) for request in oracle.sent] == [True] * 6
        assert rescored("again")["counts"]["failed"] == 0
        lmms_eval("vgcure_api", model(address, ",reasoning_effort=high"), TASKS, "--limit", 6, out="other")
    assert len(oracle.sent) == 6 + 18


def test_a_killed_run_repeats_only_the_requests_in_flight(lmms_eval, oracle, small):
    def respond(request):
        if len(oracle.sent) == 50 and process.poll() is None:
            process.kill()
        return oracle(request)

    with api(respond) as address:
        command = ["--model", "vgcure_api", "--model_args", model(address, ",num_concurrent=4"), "--tasks", TASKS]
        environment = os.environ | {"VGCURE_DATASET": str(small)}
        process = subprocess.Popen([sys.executable, "-m", "quick_lmms_eval", *command], env=environment)
        assert process.wait() == -signal.SIGKILL
        lmms_eval("vgcure_api", model(address), TASKS)
    assert 0 < len(oracle.sent) - rescored()["counts"]["scored"] <= 4


def test_settings_that_a_server_refuses_are_left_to_it(lmms_eval, oracle):
    def respond(request):
        if "repetition_penalty" in request:
            return error(400, "Unrecognized request argument")
        if "max_tokens" in request:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return error(400, "Unsupported value: 'temperature'") if "temperature" in request else oracle(request)

    with api(respond) as address:
        lmms_eval("vgcure_api", model(address), "vgcure_en_qa", "--limit", 5)
    assert [request["max_completion_tokens"] for request in oracle.sent] == [16384] * 5


@pytest.mark.parametrize(
    ("status", "words"), [(401, "refused the key"), (404, "has no model m"), (400, "refused the first request")]
)
def test_a_hopeless_run_stops_at_once_in_one_line(lmms_eval, monkeypatch, status, words):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    sent = []
    with api(lambda r: sent.append(r) or error(status, f"Not {KEY}")) as address, pytest.raises(SystemExit) as ended:
        lmms_eval("vgcure_api", model(address), TASKS)
    assert words in ended.value.code and "\n" not in ended.value.code and KEY not in ended.value.code
    assert len(sent) <= 2


def test_a_dead_server_stops_the_run(lmms_eval):
    with socket.socket() as held, pytest.raises(SystemExit, match="No server answers"):
        held.bind(("127.0.0.1", 0))  # ours, and not listening
        lmms_eval("vgcure_api", model(f"http://127.0.0.1:{held.getsockname()[1]}/v1"), TASKS)


@pytest.mark.parametrize("backend", ["vgcure_api", "openai"])
def test_the_reasoning_prompt_is_sent_and_recorded(lmms_eval, monkeypatch, backend):
    monkeypatch.setenv("VGCURE_PROMPT", "reason")
    sent = []
    with api(lambda request: sent.append(request) or completion("1. Count.\nAnswer: 7")) as address:
        arguments = model(address) if backend == "vgcure_api" else f"model_version=m,base_url={address},api_key=none"
        lmms_eval(backend, arguments, "vgcure_en_qa", "--limit", 2)
    assert all('starts with "Answer:"' in text_of(request) and budget_of(request) >= 4096 for request in sent)
    assert [rescored()[key] for key in ("prompt", "name")] == ["reason", "m (prompt: reason)"]
    monkeypatch.setenv("VGCURE_PROMPT", "think")
    with pytest.raises(SystemExit, match="one of direct, reason"):
        lmms_eval("vgcure_baseline", "", "vgcure_en_qa")


def test_predict_only_can_be_scored_and_few_shot_is_refused(lmms_eval):
    lmms_eval("vgcure_baseline", "", "vgcure_qa", "--predict_only", "--limit", 2)
    assert rescored()["groups"]["vgcure_qa"]["primary"] == 1
    with pytest.raises(SystemExit, match="zero-shot"):
        lmms_eval("vgcure_baseline", "", "vgcure_en_qa", "--num_fewshot", 2, out="few")
    assert not list(Path("few").rglob("*.json"))


def ended(finish_reason, **message):
    status, body = completion(None, finish_reason)
    body["choices"][0]["message"] |= message
    return status, body


@pytest.mark.parametrize(
    ("response", "cause", "words"),
    [
        (completion(""), "empty", "came back empty"),
        ((200, {}), "empty", "came back empty"),
        ((200, {"error": {"code": 502, "message": "Upstream died"}}), "error", "failed"),
        (ended("content_filter"), "content_filter", "content filter"),
        (ended("stop", refusal="No."), "content_filter", "refused"),
        ((400, {"error": {"code": "content_filter", "message": "No."}}), "content_filter", "content filter"),
        (ended("tool_calls"), "tool_calls", "tool call"),
    ],
)
def test_a_reply_that_never_arrived_is_named_and_asked_again(lmms_eval, oracle, response, cause, words):
    is_broken = True
    with api(lambda request: response if is_broken else oracle(request)) as address:
        assert words in lmms_eval("vgcure_api", model(address), "vgcure_en_qa", "--limit", 3)
        found, is_broken = rescored(), False
        assert (found["failures"], found["counts"]["unreadable"]) == ({cause: 3}, 0) and words in found["warnings"][0]
        lmms_eval("vgcure_api", model(address), "vgcure_en_qa", "--limit", 3, out="again")
    assert rescored("again")["configs"]["EN_qa"]["primary"] == 1


def test_a_journal_of_lost_replies_heals(lmms_eval, oracle):
    with api(oracle) as address:
        lmms_eval("vgcure_api", model(address), "vgcure_en_qa", "--limit", 4)
        (journal,) = Path("saved").rglob("*.jsonl")
        keys = [key for line in read_lines(journal) for key in line]
        spoiled = [["", [9, 0, None, ending]] for ending in ("stop", "content_filter", "tool_calls", "length")]
        write_lines(journal, [dict(zip(keys, spoiled, strict=True))])
        lmms_eval("vgcure_api", model(address), "vgcure_en_qa", "--limit", 4, out="again")
    assert (len(oracle.sent), rescored("again")["counts"]["cut_off"]) == (4 + 3, 1)


def test_an_answer_that_is_filed_as_reasoning_is_read_with_a_warning(lmms_eval, small):
    find = row_finder(small)
    with api(lambda request: ended("stop", reasoning_content=find(request)["answer"])) as address:
        assert "reasoning parser" in lmms_eval("vgcure_api", model(address), "vgcure_en_qa", "--limit", 3)
    assert rescored()["configs"]["EN_qa"]["primary"] == 1


def test_half_an_emoji_loses_no_row_and_a_short_log_is_a_failure(lmms_eval, monkeypatch):
    with api(lambda request: completion("True \ud83d")) as address:
        lmms_eval("vgcure_api", model(address), "vgcure_dc_fc", "--limit", 8)
    assert [rescored()["counts"][name] for name in ("scored", "unreadable")] == [8, 0]
    monkeypatch.setattr("lmms_eval.loggers.evaluation_tracker.sanitize_list", None)
    with pytest.raises(SystemExit, match="could not be written whole"):
        lmms_eval("vgcure_baseline", "", "vgcure_dc_fc", out="short")


def sent_settings(run="run"):
    results = json.loads(next(Path(run).rglob("*_results.json")).read_text())
    return results["configs"]["vgcure_en_qa"]["generation_kwargs"]


def test_the_log_has_the_settings_as_they_were_sent_even_after_a_resume(lmms_eval, oracle):
    with api(lambda r: error(400, "Unsupported: 'temperature'") if "temperature" in r else oracle(r)) as address:
        for out in ("run", "resumed"):
            lmms_eval("vgcure_api", model(address, ",repetition_penalty=none"), "vgcure_en_qa", "--limit", 3, out=out)
            assert sent_settings(out) == {"max_new_tokens": 16384}
    assert len(oracle.sent) == 3 and not any("repetition_penalty" in request for request in oracle.sent)


def test_one_long_prompt_takes_the_budget_from_no_other(lmms_eval, oracle):
    replies = iter([None, error(400, "This model's maximum context length is 8192; lower max_tokens")])
    with api(lambda request: next(replies, None) or oracle(request)) as address:
        lmms_eval("vgcure_api", model(address, ",num_concurrent=1"), "vgcure_en_qa", "--limit", 4)
    assert list(map(budget_of, oracle.sent)) == [16384, None, 16384, 16384]


def test_a_cut_off_run_is_told_of_a_larger_budget_than_it_had(lmms_eval):
    with api(lambda request: error(400, "Could not finish the message because max_tokens was reached")) as address:
        printed = lmms_eval("vgcure_api", model(address), "vgcure_en_qa", "--limit", 2)
    assert "max_new_tokens=32768" in printed and "max_new_tokens=32768" in rescored()["warnings"][0]


def test_a_rate_limit_is_waited_out_and_no_credit_stops_at_once(lmms_eval, oracle, monkeypatch):
    waits, sent = [], []
    monkeypatch.setattr("lmms_eval_tasks.models.server.time", SimpleNamespace(sleep=waits.append))
    with api(lambda request: error(429, "Slow down") if sum(waits) < 60 else oracle(request)) as address:
        lmms_eval("vgcure_api", model(address), "vgcure_en_qa", "--limit", 2)
    assert rescored()["counts"]["failed"] == 0
    broke = 429, [{"error": {"code": "insufficient_quota", "message": "See your plan"}}]
    with (
        api(lambda r: sent.append(r) or broke) as address,
        pytest.raises(SystemExit, match=r"credit \(See your plan\)"),
    ):
        lmms_eval("vgcure_api", model(address), "vgcure_en_qa")
    assert len(sent) == 1
