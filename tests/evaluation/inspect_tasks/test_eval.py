"""`vgcure eval` and `inspect eval`, through the real Inspect, against loopback servers."""

import io
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from itertools import count
from pathlib import Path

import api_stand_in
import inspect_ai
import pytest
import warm
from api_stand_in import api, as_anthropic, completion, error, pngs_in, text_of, tool_call
from helpers import build, cli, contents, refusal, started_warm, succeeds
from PIL import Image

import vgcure_dataset
from vgcure_dataset.evaluation import addresses

TASKS = "vgcure_en_qa,vgcure_dc_fc"
KEY = "sk-not-a-real-key"
BOX = {"left": 10, "top": 20, "right": 110, "bottom": 70}


@pytest.fixture(autouse=True)
def _environment(small, monkeypatch):
    for name, value in {"VGCURE_DATASET": small, "OPENAI_API_KEY": KEY, "ANTHROPIC_API_KEY": KEY}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "")  # so that it is restored; ``command`` sets it


@pytest.fixture(params=["openai", "anthropic"])
def vendor(request):
    """A model's name, and what turns a server's responses into its protocol."""
    if request.param == "openai":
        return "org/m", lambda respond: respond
    return "anthropic/m", lambda respond: lambda sent: as_anthropic(respond(sent))


def command(address, *more, model="org/m", limit=4):
    os.environ["ANTHROPIC_BASE_URL"] = address.removesuffix("/v1")
    return (
        "eval",
        model,
        *([] if model.startswith("anthropic") else ["--base-url", address]),
        "--tasks",
        TASKS,
        "--limit",
        limit,
        "--out",
        "run",
        *more,
    )


def rescored(run="run"):
    return json.loads(succeeds("score", run, "--json"))


def test_one_command_gives_the_cost_the_scores_and_a_page_and_never_pays_twice(vendor, oracle, monkeypatch):
    name, speaking = vendor
    with api(speaking(oracle)) as address:
        plan = succeeds(*command(address, "--dry-run", model=name))
        assert "Requests:       8\n" in plan and "at most 131,072" in plan
        assert not oracle.sent and not Path("run").exists()
        printed = succeeds(*command(address, model=name))
        assert "may have changed" in refusal(*command(address, model=name))
        with monkeypatch.context() as patch:
            patch.delenv("ANTHROPIC_API_KEY")
            assert "may have changed" in refusal(*command(address, model=name))
        monkeypatch.setattr(addresses, "_VENDORS", ["127.0.0.1"])
        assert "Reused: 8 saved answers" in succeeds(*command(address, model=name))
    assert "\n  EN_qa " in printed and "\n  DC_fc " in printed
    assert printed.startswith(plan) and "100.00%" in printed and "Tokens used: 72 input, 40 output" in printed
    assert len(oracle.sent) == 8 and len(printed.splitlines()) <= 20 and Path("run/report.html").exists()
    assert {request.get("temperature") for request in oracle.sent} == {None if "anthropic" in name else 0}
    assert oracle.sent[0]["model"] == name.removeprefix("anthropic/")
    assert not any(KEY.encode() in data for data in contents("run").values())


def test_weights_of_ones_own_behind_openais_variable_never_get_an_old_score(oracle, monkeypatch):
    arguments = ("eval", "openai/checkpoint", "--tasks", TASKS, "--limit", 2)
    with api(oracle) as address:
        monkeypatch.setenv("OPENAI_BASE_URL", address)
        succeeds(*arguments)
        assert "may have changed" in refusal(*arguments)
    assert {(request["model"], request["repetition_penalty"]) for request in oracle.sent} == {("checkpoint", 1)}


def test_the_folder_scores_without_its_dataset(oracle, scratch_copy, monkeypatch):
    monkeypatch.delenv("VGCURE_DATASET")
    with api(oracle) as address:
        succeeds(*command(address, "--dataset", scratch_copy))
    with_it = rescored()
    shutil.rmtree(scratch_copy)
    assert [rescored()[key] for key in ("configs", "missing")] == [with_it["configs"], with_it["missing"]]
    assert with_it["missing"]["EN_qa"] == 36


def test_a_budget_stops_cleanly_and_the_same_command_goes_on(oracle):
    with api(oracle) as address:
        assert "5 rows left" in succeeds(*command(address, "--budget", 3 * 14 + 5))
        assert len(oracle.sent) == 3
        assert "rows left" not in succeeds(*command(address, "--budget", 1000))
    assert (len(oracle.sent), rescored()["counts"]["scored"], rescored()["counts"]["duplicate"]) == (8, 8, 0)


def test_a_killed_run_repeats_only_the_requests_in_flight(oracle):
    def respond(request):
        if len(oracle.sent) == 25 and process.poll() is None:
            process.kill()
        return oracle(request)

    with api(respond) as address:
        arguments = command(address, "--option", "max_connections=2", limit=20)
        process = started_warm("-m", "vgcure_dataset", *arguments)
        process.communicate()
        assert process.returncode == -signal.SIGKILL
        succeeds(*arguments)
    assert rescored()["counts"]["scored"] == 40 and 0 < len(oracle.sent) - 40 <= 2


@pytest.mark.parametrize(
    ("status", "words"), [(401, "refused the key"), (404, "has no model"), (400, "refused the first requests")]
)
def test_a_hopeless_run_stops_in_one_line(vendor, status, words):
    with api(lambda request: error(status, f"Not {KEY}")) as address:
        line = refusal(*command(address, model=vendor[0]))
    assert words in line and "(Not [key])" in line


def test_a_bad_address_provider_task_or_option_stops_in_one_line(monkeypatch):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))  # ours, and not listening
        address = f"http://127.0.0.1:{held.getsockname()[1]}/v1"
        assert "No server answers" in refusal(*command(address))
        assert "did you mean vgcure_quick" in refusal(*command(address, "--tasks", "vgcure_quik"))
        assert "colour is none of Inspect's" in refusal(*command(address, "--option", "colour=red"))
        for option in ("top_k=5", "effort=low", "reasoning_tokens=2000"):
            assert f"does not send {option.partition('=')[0]}" in refusal(*command(address, "--option", option))
        assert "old replies" in refusal(*command(address, "--option", "cache=true"))
        assert "not a web address" in refusal(*command(address.replace("/v1", "a/v1")))
        monkeypatch.delenv("ANTHROPIC_API_KEY")
        assert "ANTHROPIC_API_KEY" in refusal(*command(address, model="anthropic/m"))
    assert "hf/org/m" in refusal("eval", "org/m", "--tasks", TASKS)
    assert "need an API" in refusal("eval", "hf/org/m", "--zoom", 2)


def test_zoom_gives_its_crops_and_then_makes_the_model_answer(vendor, oracle):
    (name, speaking), turns, last = vendor, {}, []

    def respond(request):
        if not request.get("tools") or "none" in json.dumps(request.get("tool_choice")):
            last.append(request)
            return oracle(request)
        turn = next(turns.setdefault((text_of(request), pngs_in(request)[0]), count()))
        return tool_call(BOX | {"right": 5}) if turn == 0 else tool_call(BOX, BOX)

    with api(speaking(respond)) as address:
        assert "used 3.0 crops" in succeeds(*command(address, "--zoom", 3, model=name, limit=1))
        succeeds(*command(address, model=name, limit=1))
    whole, *crops = (Image.open(io.BytesIO(png)).convert("RGB") for png in pngs_in(last[0]))
    wanted = whole.crop(tuple(BOX.values())).resize((1024, 512), Image.Resampling.LANCZOS)
    assert crops == [wanted] * 3 and "The box must have" in json.dumps(last[0])
    zoomed, plain = rescored()["runs"]
    assert (zoomed["name"], zoomed["mean_crops"], plain["name"]) == ("m (zoom: 3)", 3, "m")
    assert (zoomed["tokens"]["input"], zoomed["configs"]["EN_qa"]["primary"]) == (2 * 4 * 9, 1)


@pytest.mark.parametrize("prompt", ["direct", "reason"])
def test_both_harnesses_send_the_same_requests_and_give_the_same_scores(lmms_eval, oracle, monkeypatch, prompt):
    monkeypatch.setenv("VGCURE_PROMPT", prompt)
    sent = []

    def respond(request):
        sent.append(json.dumps([text_of(request), request["max_tokens"], float(request["temperature"])]))
        sent[-1] += repr(pngs_in(request))
        return completion("I see E1 and E2.\nAnswer: [E1, E3]", "stop" if len(text_of(request)) % 2 else "length")

    with api(respond) as address:
        lmms_eval("vgcure_api", f"model=m,base_url={address},journal=off", "vgcure_nq_qa", "--limit", 12)
        theirs, sent[:] = sorted(sent), []
        options = {"model_base_url": address, "model_args": {"api_key": KEY}, "display": "none", "limit": 12}
        (log,) = inspect_ai.eval("vgcure_dataset/vgcure_nq_qa", "openai-api/ours/m", log_dir="logs", **options)
    assert sorted(sent) == theirs and len(theirs) == 12
    one, other = (vgcure_dataset.results(run).rows.set_index("id").sort_index() for run in ("run", "logs"))
    assert one[["score", "status"]].equals(other[["score", "status"]]) and 0 < one.score.mean() < 1
    assert log.results.scores[0].metrics["primary"].value == pytest.approx(one.score.mean())


def test_inspects_own_command_finds_a_group_and_its_json_log_has_every_epoch(oracle):
    inspect = [Path(sys.executable).with_name("inspect"), "eval", "vgcure_dataset/vgcure_fc", "--display", "none"]
    with api(oracle) as address:
        model = ["--model", "openai-api/openai/m", "--model-base-url", address]
        subprocess.run(
            [sys.executable, warm.__file__, *inspect, *model, "--limit", "3", "--epochs", "2", "--log-format", "json"],
            check=True,
        )
    found = rescored("logs")
    assert (found["counts"]["scored"], found["provenance"]["harness"]) == (6, f"Inspect {inspect_ai.__version__}")


def test_other_settings_and_other_owners_overwrite_nothing(oracle):
    def printed_by(name, *more):
        return succeeds("eval", name, "--base-url", address, "--tasks", TASKS, "--limit", 2, *more)

    with api(oracle) as address:
        assert "Report: runs/m/report.html" in printed_by("one/m")
        first = Path("runs/m/report.html").read_bytes()
        assert "Report: runs/m/report-" in printed_by("one/m", "--max-tokens", 50, "--option", "temperature=none")
        assert "temperature" not in oracle.sent[-1]
        assert "Report: runs/other-m/report.html" in printed_by("other/m")
    assert Path("runs/m/report.html").read_bytes() == first
    names = [run["name"] for run in rescored("runs")["runs"]]
    assert names == ["one/m (max_tokens: 16384, temperature: 0.0)", "one/m (max_tokens: 50)", "other/m"]


def test_more_tasks_add_to_a_run_and_another_dataset_spoils_nothing(oracle, scratch_copy):
    other = build("other", "twins", graphs=2).location
    with api(lambda request: completion("True")) as address:
        succeeds(*command(address))
        printed = succeeds(*command(address, "--tasks", "vna_balance"))
        assert "Reused: 8 saved answers" in printed and "\n  vna_balance " in printed
        assert rescored()["counts"]["scored"] == 12
        assert "Report: run/report-" in succeeds(*command(address, "--tasks", "twins_lines", "--dataset", other))
    assert [run["counts"]["scored"] for run in rescored()["runs"]] == [12, 4]


def test_a_trial_on_an_own_server_is_not_taken_for_the_start_of_a_larger_run(oracle):
    with api(oracle) as address:
        succeeds(*command(address, limit=1))
        assert "may have changed" in refusal(*command(address))
    assert len(oracle.sent) == 2


def test_a_budget_holds_when_the_server_counts_no_tokens(oracle):
    def uncounted(request):
        return 200, {name: value for name, value in oracle(request)[1].items() if name != "usage"}

    with api(uncounted) as address:
        assert "rows left" in succeeds(*command(address, "--budget", 2000))
    assert 1 <= len(oracle.sent) <= 4


def test_anthropic_gets_room_to_think_no_needless_cache_and_a_true_log(oracle):
    name, options = "anthropic/claude-sonnet-4-5", ("--option", "reasoning_effort=high", "--option", "temperature=0")
    with api(lambda sent: as_anthropic(oracle(sent))) as address:
        succeeds(*command(address, "--tasks", "vgcure_en_qa", *options, model=name))
    sent, settings = oracle.sent[0], rescored()["provenance"]["settings"]
    assert sent["max_tokens"] - sent["thinking"]["budget_tokens"] >= 16384 and "cache_control" not in json.dumps(sent)
    assert "temperature" not in sent and "temperature" not in settings and settings["base_url"] in address


def test_a_vendors_address_is_part_of_the_run_and_a_stream_that_ends_early_is_sent_again(oracle, monkeypatch):
    whole, turns = api_stand_in.as_events, count()

    def as_events(message):
        return whole(message).partition("event: message_delta")[0] if next(turns) == 1 else whole(message)

    monkeypatch.setattr(api_stand_in, "as_events", as_events)
    with api(lambda sent: as_anthropic(oracle(sent))) as one, api(lambda sent: as_anthropic(oracle(sent))) as other:
        for address in (one, other):
            succeeds(*command(address, model="anthropic/m"))
    assert len(oracle.sent) == 8 + 1 + 8 and len(rescored()["runs"]) == 2


def test_a_batch_is_sent_whole(small, monkeypatch):
    sizes = []

    async def create(batcher, batch):
        sizes.append(len(batch))
        raise RuntimeError("Not sent")

    monkeypatch.setattr("inspect_ai.model._providers._anthropic_batch.AnthropicBatcher._create_batch", create)
    batch = 'batch={"send_delay": 1, "tick": 0.1}'
    with api(lambda request: error(500, "Unused")) as address, pytest.raises(RuntimeError, match="Not sent"):
        cli(*command(address, "--option", batch, model="anthropic/m", limit=24))
    assert sizes == [48]
