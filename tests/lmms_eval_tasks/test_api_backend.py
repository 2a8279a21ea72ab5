"""vgcure_api, and the run-time options that it shares with other backends, against loopback servers."""

import json
import signal
import threading
from collections import Counter
from pathlib import Path

import pytest
from api_stand_in import api, budget_of, completion, error, pngs_of, text_of
from helpers import contents, question_rows, saved_results, started_warm, succeeds

TASKS = "vgcure_en_qa,vgcure_nq_qa,vgcure_dc_fc"
KEY = "sk-not-a-real-key"


def model(address, more=""):
    return f"model=m,base_url={address},max_retries=1{more}"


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


def test_a_killed_run_repeats_only_the_requests_in_flight(lmms_eval, oracle, small):
    def respond(request):
        if len(oracle.sent) == 50 and process.poll() is None:
            process.kill()
        return oracle(request)

    with api(respond) as address:
        command = ["--model", "vgcure_api", "--model_args", model(address, ",num_concurrent=4"), "--tasks", TASKS]
        command += ["--output_path", "run"]
        process = started_warm("-m", "quick_lmms_eval", *command, VGCURE_DATASET=str(small))
        process.communicate()
        assert process.returncode == -signal.SIGKILL
        lmms_eval("vgcure_api", model(address), TASKS)
    assert 0 < len(oracle.sent) - rescored()["counts"]["scored"] <= 4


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


def test_the_results_file_has_the_settings_as_they_were_sent(lmms_eval, oracle):
    with api(lambda r: error(400, "Unsupported: 'temperature'") if "temperature" in r else oracle(r)) as address:
        lmms_eval("vgcure_api", model(address, ",repetition_penalty=none"), "vgcure_en_qa", "--limit", 3)
    assert sent_settings() == {"max_new_tokens": 16384} and not any("repetition_penalty" in r for r in oracle.sent)


def test_each_kind_of_lost_reply_is_named_with_its_remedy(lmms_eval):
    filed = completion(None)
    filed[1]["choices"][0]["message"]["reasoning_content"] = "7"
    responses = iter([filed, completion(""), completion(None, "content_filter"), completion(None, "tool_calls")])
    with api(lambda request: next(responses)) as address:
        printed = lmms_eval("vgcure_api", model(address), "vgcure_en_qa", "--limit", 4)
    assert all(words in printed for words in ("reasoning parser", "came back empty", "content filter", "tool call"))
    assert rescored()["failures"] == {"empty": 1, "tool_calls": 1}


def test_a_command_that_asks_afresh_leaves_none_of_the_old_replies_in_its_score(lmms_eval, oracle, monkeypatch):
    is_new = False
    with api(lambda request: completion("999") if is_new else oracle(request)) as address:
        for second, limit in ((10, 6), (11, 3)):
            monkeypatch.setattr("lmms_eval.utils.get_datetime_str", lambda second=second, **_: f"20260101_0000{second}")
            lmms_eval("vgcure_api", model(address), "vgcure_en_qa", "--limit", limit)
            is_new = True
    assert [rescored()["configs"]["EN_qa"][key] for key in ("n", "primary")] == [3, 0]


def test_one_long_prompt_takes_the_budget_from_no_other(lmms_eval, oracle):
    replies = iter([None, error(400, "This model's maximum context length is 8192; lower max_tokens")])
    with api(lambda request: next(replies, None) or oracle(request)) as address:
        lmms_eval("vgcure_api", model(address, ",num_concurrent=1"), "vgcure_en_qa", "--limit", 4)
    assert list(map(budget_of, oracle.sent)) == [16384, None, 16384, 16384]


def test_a_cut_off_run_is_told_of_a_larger_budget_than_it_had(lmms_eval):
    with api(lambda request: error(400, "Could not finish the message because max_tokens was reached")) as address:
        printed = lmms_eval("vgcure_api", model(address), "vgcure_en_qa", "--limit", 2)
    assert "max_new_tokens=32768" in printed and "max_new_tokens=32768" in rescored()["warnings"][0]
