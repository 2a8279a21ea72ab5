"""One table of what servers do, run against both harnesses: `vgcure eval`, and lmms-eval's backend vgcure_api."""

import fcntl
import json
import socket
import threading
import zipfile
from collections import Counter
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest
from api_stand_in import api, budget_of, completion, error, pngs_of, row_finder, text_of
from helpers import cli, contents, succeeds

import vgcure_dataset
from vgcure_dataset.dataset.store.dataset import Dataset
from vgcure_dataset.evaluation import addresses, server
from vgcure_dataset.evaluation.saved_replies import LOCK

pytestmark = pytest.mark.slow

ROWS = 6
KEY, PASSWORD = "sk-not-a-real-key", "not-a-real-password"


class Ran(NamedTuple):
    failed: bool
    printed: str


@pytest.fixture(autouse=True)
def _quick_and_distinct(small, monkeypatch):
    monkeypatch.setenv("VGCURE_DATASET", str(small))
    monkeypatch.setattr(server, "LONGEST_PAUSE", 0.001)
    monkeypatch.setattr("vgcure_dataset.analysis.results_api.Results.report", lambda self, out: out)
    seconds = count(10)  # lmms-eval names its logs by the second in which it starts
    monkeypatch.setattr("lmms_eval.utils.get_datetime_str", lambda **_: f"20260101_0000{next(seconds)}")


@pytest.fixture(params=["vgcure eval", "lmms-eval"])
def run(request, capsys):
    """A function that runs one command of a harness."""

    def ours(address, out="run", name="org/m", tasks="vgcure_en_qa", limit=ROWS, **options):
        given = [
            word for pair in ({"max_retries": 1} | options).items() for word in ("--option", "{}={}".format(*pair))
        ]
        code, *printed = cli(
            "eval", name, "--base-url", address, "--tasks", tasks, "--limit", limit, "--out", out, *given
        )
        return Ran(bool(code), "".join(printed))

    def theirs(address, out="run", name="org/m", tasks="vgcure_en_qa", limit=ROWS, **options):
        given = {"model": name, "base_url": address, "max_retries": 1} | options
        arguments = ",".join(f"{option}={value}" for option, value in given.items())
        with pytest.MonkeyPatch.context() as patch:
            told = []
            patch.setattr(server, "note", told.append)
            try:
                printed = request.getfixturevalue("lmms_eval")(
                    "vgcure_api", arguments, tasks, "--limit", limit, out=out
                )
            except SystemExit as stop:
                return Ran(True, "\n".join([*told, stop.code]))
        return Ran(False, "\n".join([*told, printed]))

    harness = ours if request.param == "vgcure eval" else theirs
    harness.is_ours = harness is ours
    return harness


def scored(out="run"):
    return json.loads(succeeds("score", out, "--json"))


def ended(finish_reason, text=None, **message):
    status, body = completion(text, finish_reason, tokens=3)
    body["choices"][0]["message"] |= message
    return status, body


def without_usage(text):
    return 200, {name: value for name, value in completion(text)[1].items() if name != "usage"}


class Behaviour(NamedTuple):
    """What a server does with one row, and what must come of it."""

    response: tuple
    status: str
    tries: int = 1
    billed: int = 0  # output tokens, of each try


THINKING = {"type": "thinking", "thinking": "Answer: 8"}
BEHAVIOURS = {
    "abort": Behaviour(ended("abort", "7"), "failed", 2, 3),
    "error as the finish reason": Behaviour(ended("error", "7"), "failed", 2, 3),
    "out of resources": Behaviour(ended("insufficient_system_resource", "7"), "failed", 2, 3),
    "error inside a 200": Behaviour((200, {"error": {"code": 502, "message": "Upstream died"}}), "failed", 2),
    "overloaded": Behaviour(error(503, "Busy"), "failed", 2),
    "no completion": Behaviour((200, "<html>"), "failed", 2),
    "no choices": Behaviour((200, {}), "failed", 2),
    "empty": Behaviour(ended("stop", ""), "failed", billed=3),
    "tool call": Behaviour(ended("tool_calls"), "failed", billed=3),
    "rejected picture": Behaviour(error(400, "Bad picture"), "failed", 1),
    "too long for the context": Behaviour(error(400, "The maximum context length is 64"), "failed", 2),
    "refusal": Behaviour(ended("stop", refusal="No."), "refused", billed=3),
    "filtered": Behaviour(ended("content_filter"), "refused", billed=3),
    "filtered with a 400": Behaviour((400, {"error": {"code": "content_filter", "message": "No."}}), "refused"),
    "cut off": Behaviour(ended("length", "Let me"), "cut_off", billed=3),
    "cut off with a 400": Behaviour(error(400, "Could not finish the message because max_tokens"), "cut_off"),
    "filed as reasoning": Behaviour(ended("stop", reasoning_content="7"), "answered", billed=3),
    "another word for finished": Behaviour(ended("eos_token", "7"), "answered", billed=3),
    "a list of blocks": Behaviour(ended("stop", [THINKING, {"type": "text", "text": "7"}]), "answered", billed=3),
    "no finish reason": Behaviour(ended(None, "7"), "answered", billed=3),
    "no usage": Behaviour(without_usage("7"), "answered"),
    "half an emoji": Behaviour(ended("stop", "Answer: 7\n\ud83d"), "answered", billed=3),
}


def test_how_each_reply_ends_and_whether_it_is_sent_again(run, oracle, small):
    """Each behaviour has a row of its own, after a first row that is answered."""
    find, tries, is_broken = row_finder(small), Counter(), True
    ids = [row["id"] for row in Dataset.open(small).rows("EN_qa", ["id"])]
    names = dict(zip(ids[1:], BEHAVIOURS, strict=False))

    def respond(request):
        name = names.get(find(request)["id"])
        tries[name] += is_broken
        return BEHAVIOURS[name].response if name and is_broken else oracle(request)

    def statuses():
        return {names[row.id]: row.status for row in vgcure_dataset.results("run").rows.itertuples() if row.id in names}

    failing = [name for name, behaviour in BEHAVIOURS.items() if behaviour.status == "failed"]
    with api(respond) as address:
        first, is_broken = run(address, limit=1 + len(names)), False
        assert statuses() == {name: behaviour.status for name, behaviour in BEHAVIOURS.items()}
        assert tries == {None: 1} | {name: behaviour.tries for name, behaviour in BEHAVIOURS.items()}
        assert (
            first.failed == run.is_ours
            and f"in the row {ids[1 + list(BEHAVIOURS).index('rejected picture')]}" in first.printed
        )
        oracle.sent.clear()
        assert f"Reused: {1 + len(names) - len(failing)} saved answers" in run(address, limit=1 + len(names)).printed
    assert sorted(names[find(request)["id"]] for request in oracle.sent) == sorted(failing)
    assert "failed" not in statuses().values()
    billed = sum(behaviour.billed * behaviour.tries for behaviour in BEHAVIOURS.values())
    assert scored()["tokens"]["output"] == billed + 5 * (1 + len(failing))


def test_an_error_inside_a_200_shows_the_servers_words(run, oracle):
    with api(lambda r: BEHAVIOURS["error inside a 200"].response if oracle.sent else oracle(r)) as address:
        assert "(Upstream died)" in run(address).printed


@pytest.mark.parametrize(
    ("response", "words", "most_sent"),
    [
        (error(401, f"Not {KEY}"), "refused the key (Not [key]); set VGCURE_API_KEY", 1),
        (error(404, "Unknown"), "has no model org/m", 1),
        (error(400, "No such setting"), "refused the first requests", 10),
        ((429, [{"error": {"code": "insufficient_quota", "message": "See your plan"}}]), "credit (See your plan)", 1),
    ],
)
def test_a_hopeless_run_stops_in_one_line(run, monkeypatch, response, words, most_sent):
    monkeypatch.setenv("VGCURE_API_KEY", KEY)
    sent = []
    with api(lambda request: sent.append(request) or response) as address:
        failed, printed = run(address, tasks="vgcure_en_qa,vgcure_dc_fc")
    assert failed and words in printed.splitlines()[-1] and KEY not in printed and len(sent) <= most_sent


def test_a_dead_server_stops_the_run(run):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))  # ours, and not listening
        assert "No server answers" in run(f"http://127.0.0.1:{held.getsockname()[1]}/v1").printed


def test_a_rejected_first_picture_stops_nothing_and_costs_no_setting(run, oracle):
    rejected = []

    def respond(request):
        rejected.extend([] if rejected else pngs_of(request))
        return error(400, "Bad picture") if pngs_of(request) == rejected else oracle(request)

    with api(respond) as address:
        assert "rejected the picture" in run(address).printed
        assert len(oracle.sent) == ROWS - 1 and all(sent["repetition_penalty"] == 1 for sent in oracle.sent)
        again = run(address)
    assert again.failed and "answered no request" in again.printed and "intervals" not in again.printed


def test_a_vendors_run_is_still_scored_when_a_picture_is_rejected_again(run, oracle, monkeypatch):
    monkeypatch.setattr(addresses, "_VENDORS", ("127.0.0.1",))
    turns = count()
    with api(lambda request: oracle(request) if next(turns) < ROWS - 1 else error(400, "Bad picture")) as address:
        run(address)
        assert f"Reused: {ROWS - 1} saved answers" in run(address).printed


def test_a_request_that_hangs_times_out_and_holds_up_no_other(run, oracle, monkeypatch):
    for module in ("vgcure_dataset.evaluation.inspect_tasks.pacing", "lmms_eval_tasks.models.api"):
        monkeypatch.setattr(f"{module}.ALONE_SECONDS", 0.01)
    turns, released, answered_meanwhile = count(), threading.Event(), []

    def respond(request):
        if next(turns) == 0:
            released.wait()
        answered_meanwhile.append(pngs_of(request))
        return oracle(request)

    with api(respond) as address:
        assert not run(address, timeout=2).failed
        assert len(answered_meanwhile) == ROWS and scored()["configs"]["EN_qa"]["primary"] == 1
        released.set()


@pytest.mark.parametrize("name", ["anthropic/m", "openai/m", "Qwen/m"])
def test_an_own_server_gets_the_name_as_typed_greedy_decoding_and_no_key_of_openais(run, oracle, monkeypatch, name):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with api(oracle) as address:
        run(address, name=name)
        monkeypatch.setenv("OPENAI_BASE_URL", address)
        run(address, "trusted", name)
    first, last = oracle.sent[0], oracle.sent[-1]
    assert (first["model"], budget_of(first), first["temperature"], first["repetition_penalty"]) == (name, 16384, 0, 1)
    assert (first["authorization"], last["authorization"]) == ("Bearer none", f"Bearer {KEY}")


def refusing(name, words, status=400):
    return lambda request: error(status, words) if name in request else None


@pytest.mark.parametrize(
    ("refuse", "gone"),
    [
        (refusing("repetition_penalty", "Unrecognized request argument"), "repetition_penalty"),
        (refusing("temperature", "Unsupported value: 'temperature'"), "temperature"),
        (refusing("max_tokens", "max_tokens=16384 cannot be greater than max_model_len=8192"), "max_tokens"),
        (refusing("max_tokens", "max_tokens is too large: 16384"), "max_tokens"),
        (refusing("max_tokens", "Rate limit reached on tokens per min (TPM): Requested 17000", 429), "max_tokens"),
    ],
)
def test_a_setting_of_ours_that_is_refused_is_left_out_and_the_log_says_so(run, oracle, refuse, gone):
    with api(lambda request: refuse(request) or oracle(request)) as address:
        assert not run(address).failed
    found = scored()
    logged = {name.replace("_new", "") for name in found["provenance"]["settings"]}
    assert logged & {"max_tokens", "temperature", "repetition_penalty"} == {"max_tokens", *server.GREEDY} - {gone}
    assert found["configs"]["EN_qa"]["primary"] == 1


def test_the_limit_takes_the_name_that_the_server_wants(run, oracle):
    refuse = refusing("max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    with api(lambda request: refuse(request) or oracle(request)) as address:
        run(address)
    assert [request["max_completion_tokens"] for request in oracle.sent] == [16384] * ROWS


def test_a_users_limit_stays_and_ours_leaves_room_after_thinking(run, oracle):
    with api(lambda r: error(400, "max_tokens is too large") if budget_of(r) == 16384 else oracle(r)) as address:
        assert run(address, max_tokens=16384).failed and not oracle.sent
        run(address, "thinking", reasoning_effort="high")
    assert set(map(budget_of, oracle.sent)) == {16384 + 32_000}


def test_a_rate_limit_is_waited_out(run, oracle):
    turns = count()
    with api(lambda request: error(429, "Slow down") if next(turns) < 2 else oracle(request)) as address:
        assert not run(address).failed
    assert scored()["counts"]["failed"] == 0 and set(map(budget_of, oracle.sent)) == {16384}


def test_new_weights_behind_a_name_never_get_the_old_score(run, oracle):
    is_new = False
    with api(lambda request: completion("999") if is_new else oracle(request)) as address:
        run(address)
        is_new = True
        run(address, "new")
        again = run(address)
    assert scored("new")["configs"]["EN_qa"]["primary"] == 0
    if run.is_ours:
        assert again.failed and "vgcure score run" in again.printed and "--out" in again.printed
    assert scored()["configs"]["EN_qa"]["primary"] == (1 if run.is_ours else 0)


def test_a_vendor_is_never_paid_twice_and_keeps_its_temperature(run, oracle, monkeypatch):
    monkeypatch.setattr(addresses, "_VENDORS", ["127.0.0.1"])
    with api(oracle) as address:
        run(address)
        assert f"Reused: {ROWS} saved answers, from 20" in run(address).printed and len(oracle.sent) == ROWS
        run(address, "new")
    assert len(oracle.sent) == 2 * ROWS and not {"temperature", "repetition_penalty"} & oracle.sent[0].keys()


def test_two_servers_replies_are_never_joined(run, oracle):
    with api(lambda r: error(503, "Busy") if len(oracle.sent) > 2 else oracle(r)) as one, api(oracle) as other:
        run(one)
        oracle.sent.clear()
        run(other)
    assert len(oracle.sent) == ROWS and len(scored()["runs"]) == 2


def half_finished(run, oracle, address_of):
    with api(lambda r: error(503, "Busy") if "neighbors" in text_of(r) else oracle(r)) as address:
        run(address, tasks="vgcure_en_qa,vgcure_nq_qa")
        oracle.sent.clear()
        return address_of(lambda: run(address, tasks="vgcure_en_qa,vgcure_nq_qa"))


def test_a_damaged_log_is_reported_before_anything_is_sent(run, oracle):
    def damage(again):
        (log,) = [*Path("run").rglob("*.eval"), *Path("run").rglob("*.journal")]
        log.write_bytes(b"spoiled\n" + log.read_bytes()[:200])
        return again()

    failed, printed = half_finished(run, oracle, damage)
    assert failed and "is damaged" in printed and not oracle.sent


def test_a_folder_that_is_in_use_is_refused(run, oracle):
    def meanwhile(again):
        folder = Path("run") if run.is_ours else next(Path("run/.vgcure-journal").iterdir())
        with (folder / LOCK).open("w") as lock:  # as another process would hold it
            fcntl.flock(lock, fcntl.LOCK_EX)
            return again()

    failed, printed = half_finished(run, oracle, meanwhile)
    assert failed and "Another command is using" in printed and not oracle.sent


def test_no_key_or_password_is_left_in_the_folder(run, oracle, monkeypatch):
    monkeypatch.setenv("VGCURE_API_KEY", KEY)
    turns = count()
    with api(lambda r: error(500, f"{KEY} and {PASSWORD}") if next(turns) in (1, 2, 3) else oracle(r)) as address:
        inside = {"extra_headers": f'{{"X-Auth":"{KEY}"}}', "extra_body": f'{{"api_key":"{KEY}"}}'}
        printed = run(address.replace("//", f"//me:{PASSWORD}@") + f"?key={PASSWORD}", max_retries=0, **inside).printed
    assert KEY in json.dumps(oracle.sent[0]) and "extra_headers" not in oracle.sent[0]
    saved = [printed.encode(), *contents("run").values(), *(name.encode() for name in contents("run"))]
    for log in Path("run").glob("*.eval"):
        import inspect_ai.log  # noqa: F401 (it teaches zipfile the compression of its logs)

        with zipfile.ZipFile(log) as archive:
            saved += map(archive.read, archive.namelist())
    assert oracle.sent[0]["authorization"].startswith("Basic") and scored()["counts"]["failed"] == 3
    assert not [secret for secret in (KEY, PASSWORD) if any(secret.encode() in data for data in saved)]
