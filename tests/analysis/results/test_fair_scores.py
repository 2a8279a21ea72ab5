"""Scores that neither cheat nor flatter: failed requests, who is ranked, baselines, and strict scores."""

import json
import re
import shutil
from pathlib import Path

import pytest
from api_stand_in import api, error, text_of
from helpers import question_rows, refusal, saved_results, simulated, succeeds, write_run

import vgcure_dataset
from vgcure_dataset import VGCureError, results


@pytest.fixture(scope="module")
def rows(small):
    return [row for row in question_rows(small) if not row["id"].startswith("vna")]


def of(rows, *starts):
    return [row for row in rows if row["id"].startswith(starts)]


def with_outage(replies, every=2):
    return {name: None if place % every else reply for place, (name, reply) in enumerate(replies.items())}


def ranks(scored):
    return {run["name"]: run["rank"] for run in scored.json()["leaderboard"]["runs"]}


def test_an_outage_leaves_a_score_as_it_was_and_widens_its_interval_both_ways(rows, small):
    asked = of(rows, "EN_qa")
    replies = {row["id"]: row["answer"] if place % 4 < 2 else "999" for place, row in enumerate(asked)}
    failed = with_outage(replies)
    runs = {
        "whole": replies,
        "outage": failed,
        "all wrong": {name: reply or "999" for name, reply in failed.items()},
        "all right": {row["id"]: failed[row["id"]] or row["answer"] for row in asked},
    }
    frame = results(runs, small).summary().set_index("run")
    assert list(frame.value) == [0.5, 0.5, 0.25, 0.75] and frame.n["outage"] == len(asked) / 2
    assert (frame.low["outage"], frame.high["outage"]) == (frame.low["all wrong"], frame.high["all right"])


def test_a_difference_that_failed_requests_could_undo_tells_no_runs_apart(rows, small):
    asked = of(rows, "EN_qa")
    perfect, hopeless = simulated(asked, 1), simulated(asked, 0)
    for second, is_alike in ((hopeless, False), ({**hopeless, **dict.fromkeys(list(hopeless)[21:])}, True)):
        first = perfect if not is_alike else {**perfect, **dict.fromkeys(list(perfect)[21:])}
        board = results({"a": first, "b": second}, small).json()["leaderboard"]
        assert board["runs"][1]["like_the_best"] is is_alike


def test_a_task_that_wholly_failed_leaves_its_groups_without_a_score(rows, small):
    replies = simulated(rows, 1) | dict.fromkeys(row["id"] for row in of(rows, "CP_qa"))
    found = results({"run": replies}, small).json()
    assert found["configs"]["CP_qa"]["primary"] is None
    assert set(found["groups"]) == {"vgcure_fc", "vgcure_understanding"}


def test_lmms_eval_leaves_failed_requests_out_too(lmms_eval, oracle):
    def respond(request):
        is_down = "neighbors" in text_of(request) or ("How many edges" in text_of(request) and len(oracle.sent) > 12)
        return error(400, "Down") if is_down and oracle.sent else oracle(request)

    with api(respond) as address:
        lmms_eval("vgcure_api", f"model=m,base_url={address}", "vgcure_understanding", "--limit", 4)
    theirs = saved_results("run")
    assert 0 < theirs["vgcure_en_qa"]["failed,none"] < 1 == theirs["vgcure_en_qa"]["primary,none"]
    assert theirs["vgcure_nq_qa"]["failed,none"] == 1 and "primary,none" not in theirs["vgcure_understanding"]


def up_to(rows, rung):
    return {row["id"]: row["answer"] if int(row["variant"][-1]) <= rung else "[]" for row in rows}


def test_a_run_on_the_easy_rungs_has_no_rank_and_changes_no_other(ladder):
    asked = of(question_rows(ladder), "ladder_neighbors")
    models = {"low": up_to(asked, 2), "high": up_to(asked, 5)}
    person = {row["id"]: row["answer"] for row in asked[::4][:7]}
    alone, beside = results(models, ladder), results({"person": person} | models, ladder)
    assert ranks(beside) == {"high": 1, "low": 2, "person": None}
    for key in ("ranked_by", "tests"):
        assert beside.json()["leaderboard"][key] == alone.json()["leaderboard"][key]
    assert ranks(results({"person": person, "low": models["low"]}, ladder)) == {"low": 1, "person": None}
    by_accuracy = results({"person": person} | models, ladder, rank_by="ladder_neighbors")
    assert ranks(by_accuracy)["person"] is None and "person has no rank, as it" in str(by_accuracy)


@pytest.mark.parametrize("have_failed", [True, False])
def test_a_run_that_has_hardly_answered_a_rung_has_no_rank(ladder, have_failed):
    asked = of(question_rows(ladder), "ladder_neighbors")
    lost = [row["id"] for row in asked if row["variant"] == "rung_8"][1:]
    lucky = {name: reply for name, reply in up_to(asked, 8).items() if name not in lost}
    runs = {"lucky": lucky | dict.fromkeys(lost if have_failed else ()), "whole": up_to(asked, 4)}
    assert ranks(results(runs, ladder)) == {"whole": 1, "lucky": None}


def test_runs_that_lost_a_rung_do_not_outvote_a_whole_one_and_are_nowhere_the_best(ladder):
    asked = of(question_rows(ladder), "ladder_neighbors")
    lost = dict.fromkeys(row["id"] for row in asked if row["variant"] == "rung_8")
    scored = results({"a": up_to(asked, 7) | lost, "b": up_to(asked, 6) | lost, "whole": up_to(asked, 4)}, ladder)
    assert ranks(scored) == {"whole": 1, "a": None, "b": None}
    assert not re.search(r"(?m)^[ab] & .*textbf", scored.text("latex", tables="all"))
    assert re.search(r"(?m)^Leaderboard,whole,1,True,", scored.text("csv"))


def test_a_run_with_no_rank_does_not_move_the_baselines(ladder):
    asked = of(question_rows(ladder), "ladder_neighbors")
    models = {"model": up_to(asked[: len(asked) * 3 // 4], 4)}
    boards = [
        results(runs, ladder).json()["leaderboard"]
        for runs in (models, models | {"dead": with_outage(up_to(asked, 8), 99)})
    ]
    assert boards[0]["baselines"] == boards[1]["baselines"]


def test_too_few_rows_or_other_tasks_give_no_rank(rows, small):
    first_graphs = {row["graph_id"] for row in of(rows, "EN_qa")[:3]}
    runs = {
        "trial": simulated([row for row in rows if row["graph_id"] in first_graphs], 1),
        "mostly failed": with_outage(simulated(rows, 1), 3),
        "claims only": simulated([row for row in rows if row["format"] == "fc"], 1),
        "good": simulated(rows, 0.8),
        "poor": simulated(rows, 0.4),
    }
    scored = results(runs, small)
    assert ranks(scored) == {"good": 1, "poor": 2, "trial": None, "mostly failed": None, "claims only": None}
    assert [line.name for line in scored.leaderboard().lines if line.cells[0] and line.cells[0].is_best] == ["good"]


def test_another_task_version_has_no_rank(small):
    for name in "abc":
        vgcure_dataset.evaluate(lambda *_: "7", "vgcure_en_qa", dataset=small, out=name)
    log = next(Path("c").glob("*.jsonl"))
    log.write_text(log.read_text().replace('"task_version": 2', '"task_version": 1'))
    assert ranks(results(list("abc"), names="abc")) == {"a": 1, "b": 1, "c": None}


def test_differences_are_from_the_best_or_from_the_run_that_is_named(rows, small):
    runs = {name: simulated(of(rows, "EN_qa"), quality) for name, quality in (("a", 0.2), ("b", 1), ("c", 0.6))}
    assert "a minus b" in results(runs, small).text() and "c minus b" in results(runs, small).text()
    found = results(runs, small, against="c").json()
    assert ["differences" in run for run in found["runs"]] == [True, True, False]
    assert found["runs"][1]["differences"]["EN_qa"]["primary"] > 0
    assert len(results({"a": runs["a"]}, small).json()["runs"]) == 1
    with pytest.raises(VGCureError, match="choose from a, b, c"):
        results(runs, small, against="d")


@pytest.mark.slow
def test_the_level_has_the_layouts_baseline_and_its_subsets_name_with_or_without_the_dataset():
    scored = vgcure_dataset.evaluate(lambda *_: "[E1]", "vgcure_quick_ladder_neighbors", out="run")
    log = next(Path("run").glob("*.jsonl"))
    shutil.copytree("run", "moved")
    Path("moved", log.name).write_text(re.sub(r'"dataset": "[^"]+"', '"dataset": "gone"', log.read_text()))
    for one in (scored, results("moved")):
        assert one.json()["leaderboard"]["baselines"]["Ladder level"]["Nearest nodes"] == pytest.approx(0.88)
        assert "Nearest nodes & 0.88" in one.text("latex", tables="ladder")
        assert "are on quick" in one.text("latex", tables="ladder").partition("caption")[2]
        assert set(one.summary().subset) == {"quick"} and "ladder_level" not in one.metrics()
    assert "not at hand" in str(results("moved")) and scored.metrics()["ladder_level_on_quick"] < 0.2


def test_each_slice_has_its_own_baseline(rows, small):
    scored = results({"fixed": {row["id"]: "1" for row in of(rows, "DQ_qa")}}, small)
    by_structure = {one["structure"]: one for one in scored.json(by="structure")["by"]}
    assert all(one["baseline"] >= one["value"] for one in by_structure.values())
    assert by_structure["star"]["baseline"] == by_structure["star"]["value"] > by_structure["ba"]["value"]
    assert len({one["baseline"] for one in by_structure.values()}) > 1
    assert "Best guess: star" in scored.text(by="structure")
    assert "fixed: degree 1 to under 2" in scored.text(by="avg_degree")


def test_the_strict_score_does_without_the_rules_for_prose(rows, small):
    asked = of(rows, "EN_qa")
    forms = ["{}", "Answer: {}", "I looked closely, and the graph has {} edges.", "{}"]
    scored = results({"run": {r["id"]: forms[at % 4].format(r["answer"]) for at, r in enumerate(asked)}}, small)
    found = scored.json()
    assert (found["configs"]["EN_qa"]["primary"], found["strict"]["prose_share"]) == (1, 0.25)
    assert found["strict"]["configs"] == {"EN_qa": 0.75} and re.search(r"75.00 \| +25.00", str(scored))
    latex = scored.text("latex", tables="leaderboard")
    assert not re.search(r"(?m)^[^%].*(Rows|Strict|prose|Letters|1\. run)", latex)


def test_a_file_of_rows_scores_as_its_runs_did(rows, small):
    asked = of(rows, "NQ_qa")
    bulleted = {row["id"]: "".join(f"- {name}\n" for name in re.findall(r"E\d+", row["answer"])) for row in asked}
    paths = [write_run("bullets", bulleted), write_run("outage", with_outage(simulated(asked, 0.7)))]
    first = json.loads(succeeds("score", *paths, "--dataset", small, "--json", "--rows", "rows.csv"))
    again = json.loads(succeeds("score", "rows.csv", "--dataset", small, "--json"))
    for key in ("name", "configs", "intervals"):
        assert [run[key] for run in again["runs"]] == [run[key] for run in first["runs"]]
    assert first["configs"]["NQ_qa"]["primary"] == 1


def test_a_file_of_rows_keeps_what_the_model_was_given(small):
    first = vgcure_dataset.evaluate(lambda *_: "7", "vgcure_en_qa", dataset=small, out="run", input="text")
    first.save_rows("rows.csv")
    again = results("rows.csv", small)
    assert ranks(again) == ranks(first) and set(again.rows.condition) == {"input: text"}
    with pytest.raises(VGCureError, match="not given just the picture"):
        again.eval_results("a/b")


def test_no_reply_breaks_a_file_of_rows(rows, small):
    texts = ["\0", "Hmm.\r=7", "7\r\n", " '- 7", '"7', "", "NA"]
    replies = {row["id"]: text for row, text in zip(of(rows, "EN_qa"), texts, strict=False)}
    vgcure_dataset.results({"odd": replies}, small).save_rows("rows.csv")
    assert list(vgcure_dataset.results("rows.csv", small).rows.reply) == ["\ufffd", "Hmm.\n=7", "7\n", *texts[3:]]


def test_the_hub_gets_no_trial(rows, small):
    path = write_run("run", simulated(of(rows, "EN_qa")[:5], 1))
    assert "only a trial" in refusal("score", path, "--dataset", small, "--format", "eval-results", "--hub-id", "a/b")


def test_the_hub_gets_no_run_with_rows_missing_or_failed(rows, small):
    whole = simulated(of(rows, "EN_qa"), 1)
    assert "value: 100" in results({"run": whole}, small).eval_results("a/b")
    for replies in (dict(list(whole.items())[:35]), whole | dict.fromkeys(list(whole)[35:])):
        with pytest.raises(VGCureError, match="only 35 of the 40 rows"):
            results({"run": replies}, small).eval_results("a/b")


def test_before_and_after_marks_each_rise_and_has_no_published_rows_beside_ours(rows, small):
    before = simulated(rows, 0.5)
    after = before | simulated(of(rows, "EN_qa", "CN_fc"), 1)
    (table,) = results({"before": before, "after": after}, small).tables(names="vgcure-before-after")
    assert [line.name for line in table.lines] == [
        "VGCure questions",
        "before",
        "after",
        "VGCure claims",
        "before",
        "after",
    ]
    risen = [
        [c.label for c, cell in zip(table.columns, line.cells, strict=True) if cell and cell.has_risen]
        for line in table.lines
    ]
    assert risen == [[], [], ["EN"], [], [], ["CN"]]
