"""From runs to a leaderboard: mini, ranks, breakdowns, rows, and marked failures."""

import csv
import io
import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import build, cli, question_rows, refusal, saved_results, simulated, succeeds, write_run
from PIL import Image

import vgcure_dataset
from vgcure_dataset import VGCureError, results
from vgcure_dataset.analysis.report import marks
from vgcure_dataset.core import Recipe, registry
from vgcure_dataset.core.geometry import Geometry
from vgcure_dataset.dataset.store.dataset import Dataset


@pytest.fixture(scope="module")
def larger(tmp_path_factory):
    """Eighty graphs, so that mini is only a part."""
    return Path(build(tmp_path_factory.mktemp("larger") / "vgcure", graphs=8).location)


@pytest.fixture(scope="module")
def rows(small):
    return [row for row in question_rows(small) if not row["id"].startswith("vna")]


def test_mini_is_a_hundredth_of_each_structure_and_direction():
    suite = registry.suites()["vgcure"]
    kinds = [(job.structure, job.directed) for job in suite.plan(Recipe(suite.options(), registry.wording()))]
    (mini,) = [subset for subset in suite.subsets if subset.name == "mini"]
    assert {kind: 100 * count for kind, count in Counter(kinds[: mini.jobs]).items()} == Counter(kinds)


def test_mini_has_every_row_of_the_first_graphs_and_is_the_default_config(larger):
    import datasets

    dataset = Dataset.open(larger)
    first = [row["graph_id"] for row in dataset.rows("graphs", ["graph_id"])][:64]
    wanted = {row["id"]: row for row in question_rows(larger) if row["graph_id"] in first}
    assert {row["id"]: row for row in dataset.rows("mini")} == wanted
    assert len(datasets.load_dataset(str(larger), split="test")) == len(wanted)
    assert re.search(rf"vgcure_mini +{len(wanted):,} +64 ", succeeds("show", larger))


def test_mini_runs_in_lmms_eval_and_scores_into_the_same_tables(lmms_eval, larger, monkeypatch):
    monkeypatch.setenv("VGCURE_DATASET", str(larger))
    lmms_eval("vgcure_baseline", "mode=random", "vgcure_mini")
    found = json.loads(succeeds("score", "run", "--json"))
    assert found["groups"]["vgcure_mini"]["primary"] == pytest.approx(
        saved_results("run")["vgcure_mini"]["primary,none"]
    )
    assert (found["mini"], found["counts"]["missing"], len(found["configs"])) == (True, 0, 22)
    assert found["fingerprints"] == {"vgcure": Dataset.open(larger).suites["vgcure"].fingerprint}
    assert found["counts"]["scored"] == Dataset.open(larger).count("mini")
    printed = succeeds("score", "run", "--tables", "all")
    assert printed.startswith("Leaderboard") and "are on mini" in printed and "as Table 3" in printed
    for_hub = results("run").eval_results("us/vgcure")
    assert {"vgcure_mini", "vgcure_all_on_mini", "EN_qa_on_mini"} <= set(re.findall(r"task_id: (\w+)", for_hub))
    assert "are on mini" in cli("score", "run", "--format", "latex", "--tables", "groups").err
    monkeypatch.delenv("VGCURE_DATASET")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "is_dir", lambda path, real=Path.is_dir: path != larger and real(path))
        printed = succeeds("score", "run")
        one_task = results(next(Path("run").rglob("*_nq_qa.jsonl"))).json()
    assert (one_task["mini"], one_task["groups"]) == (True, {})
    assert "are on mini" in printed and "not at hand" in printed


def test_the_start_of_a_subset_lacks_only_the_rest_of_that_subset(larger, lmms_eval, monkeypatch):
    monkeypatch.setenv("VGCURE_DATASET", str(larger))
    lmms_eval("vgcure_baseline", "", "vgcure_mini_nnu_qa", "--limit", 4)
    found = results("run", larger).json()
    assert (found["subsets"], found["missing"]) == (["mini"], {"NNu_qa": 60})


def test_a_mean_has_a_baseline_only_if_all_of_its_tasks_have_it(rows, small):
    """With one graph there is no other graph's answer to give, so only the claims have a chance score."""
    one_graph = [row for row in rows if row["graph_id"] == rows[0]["graph_id"]]
    board = str(results({"model": simulated(one_graph, 1)}, small))
    assert re.search(r"(?m)^\| 1. model .*", board)[0].count("100.00") == 3
    assert re.findall(r"[\d.]+", re.search(r"(?m)^\| Chance .*", board)[0]) == ["50.00"]


def test_runs_on_other_rows_are_ranked_with_a_warning(larger):
    every = [row for row in question_rows(larger) if row["task"] == "EN"]
    some = [row for row in Dataset.open(larger).rows("mini") if row["task"] == "EN"]
    board = results({"all": simulated(every, 0.9), "mini": simulated(some, 0.2)}, larger).leaderboard()
    assert "mini did not answer the same rows as all" in board.warnings[0]
    assert "The VGCure scores of mini are on mini, a fixed sample of 2,066 rows." in board.notes
    notes = results({"some": simulated(every[5:], 1)}, larger).leaderboard().notes
    assert notes == ["some is partial: it lacks 5 of its tasks' rows."]


def test_models_of_known_quality_rank_rightly_and_only_a_near_tie_shares_a_letter(rows, small):
    best = simulated(rows, 0.9)
    near = best | {next(row["id"] for row in rows if best[row["id"]] == row["answer"]): "No idea."}
    runs = {"weak": simulated(rows, 0.3), "near": near, "middle": simulated(rows, 0.6), "best": best}
    scored = results(runs, small)
    board = scored.json()["leaderboard"]
    assert [(run["name"], run["rank"], run["like_the_best"]) for run in board["runs"]] == [
        ("best", 1, None),
        ("near", 2, True),
        ("middle", 3, False),
        ("weak", 4, False),
    ]
    assert board["runs"][2]["scores"]["VGCure all"]["value"] == pytest.approx(0.6, abs=0.04)
    assert [run["letters"] for run in board["runs"]] == ["a", "a", "b", "c"]
    headings = [line.heading for line in scored.leaderboard().lines]
    assert headings == ["1. best", "2. near", "3. middle", "4. weak", "Chance", "Best fixed reply", "Best per task"]
    latex = scored.text("latex")
    labels = re.findall(r"\\label\{(.+)\}", latex)
    assert (
        labels[0] == "tab:leaderboard" and len(set(labels)) == latex.count("\\caption{") == latex.count("{table*}") / 2
    )


def test_runs_are_ranked_by_what_they_share(rows, small):
    def only(*tasks, quality):
        return simulated([row for row in rows if row["id"].startswith(tasks)], quality)

    runs = {"a": only("EN_qa", "DC_fc", quality=0.3), "b": only("EN_qa", "NQ_qa", quality=1)}
    board = results(runs, small).json()["leaderboard"]
    assert (board["ranked_by"], [run["name"] for run in board["runs"]]) == ("EN_qa", ["b", "a"])
    apart = results({"a": only("EN_qa", quality=1), "b": only("DC_fc", quality=1)}, small).leaderboard()
    assert [line.rank for line in apart.lines[:2]] == [None, None] and "share no task" in apart.remarks[0]
    level = results({"a": only("EN_qa", quality=1), "b": only("EN_qa", quality=1)}, small).leaderboard()
    assert [line.rank for line in level.lines[:2]] == [1, 1]


def test_the_ranking_does_not_follow_the_order_of_the_runs(small):
    def of(*starts):
        return simulated([row for row in question_rows(small) if row["id"].startswith(starts)], 0.8)

    understanding = of("NNu_", "EN_", "DC_", "DQ_", "NQ_")
    runs = {"vna": of("vna"), "a": understanding, "b": understanding}
    assert results(runs, small).json()["leaderboard"]["ranked_by"] == "vgcure_understanding"


def test_runs_that_share_no_rows_are_compared_unpaired(rows, small):
    claims = [row for row in rows if row["id"].startswith("EN_fc")]
    half = len(claims) // 4 * 2

    def like_the_best(quality):
        runs = {"a": simulated(claims[:half], 1), "b": simulated(claims[half:], quality)}
        return results(runs, small).json()["leaderboard"]["runs"][1]["like_the_best"]

    assert (like_the_best(1), like_the_best(0)) == (True, False)


def test_the_ladder_ranks_by_its_level(ladder):
    def up_to(rung):
        return {r["id"]: r["answer"] if int(r["variant"][-1]) <= rung else "[]" for r in question_rows(ladder)}

    board = results({"low": up_to(2), "high": up_to(5)}, ladder).json()["leaderboard"]
    assert [(run["name"], run["scores"]["Ladder level"]["value"]) for run in board["runs"]] == [("high", 5), ("low", 2)]


def test_two_runs_with_one_name_are_refused(rows, small):
    path = write_run("run", simulated(rows[:9], 1))
    assert "Two runs are named 'a'" in refusal("score", path, path, "--name", "a", "--name", "a", "--dataset", small)


def test_breakdowns_find_a_planted_weakness(rows, small):
    replies = {row["id"]: "No idea." if row["directed"] else row["answer"] for row in rows}
    scored = results({"blind to arrows": replies}, small)
    frame = scored.summary(by=["directed"])
    assert list(frame.columns) == ["run", "directed", "task", "metric", "value", "low", "high", "n"]
    overall = frame[frame.task == "vgcure_all"].set_index("directed")
    assert overall.value.to_dict() == {False: 1, True: 0}
    assert overall.n.to_dict() == Counter(row["directed"] for row in rows)
    assert ((frame.low <= frame.value) & (frame.value <= frame.high)).all()
    sizes = scored.summary(by="nodes").query("task == 'NNu_qa'").set_index("nodes")
    tens = [row for row in rows if row["id"].startswith("NNu_qa") and 10 <= row["num_nodes"] <= 14]
    assert sizes.value["10 to 14"] == pytest.approx(np.mean([not row["directed"] for row in tens]))
    path = write_run("run", replies)
    assert "run: star, undirected" in succeeds("score", path, "--dataset", small, "--by", "structure,directed,task")
    listed = json.loads(succeeds("score", path, "--dataset", small, "--by", "directed", "--json"))["by"]
    assert [entry["value"] for entry in listed] == frame.value.tolist()
    assert "choose from structure" in refusal("score", path, "--by", "colour")


def test_rows_hold_each_reply_and_stay_text_in_files(rows, small):
    asked = [row for row in rows if row["id"].startswith("EN_qa")][:5]
    texts = [
        asked[0]["answer"],
        str(int(asked[1]["answer"]) + 1),
        None,
        {"response": "So", "cut_off": True},
        "=x\ud800",
    ]
    replies = dict(zip((row["id"] for row in asked), texts, strict=True))
    frame = results({"mine": replies}, small).rows
    assert frame.status.tolist() == ["answered", "answered", "failed", "cut_off", "unreadable"]
    assert frame.score.tolist() == [1, 0, 0, 0, 0] and frame.parsed[0] == int(asked[0]["answer"])
    assert frame.reason.tolist()[:2] == [None, "a count off by one"]
    assert frame.num_edges.tolist() == [row["num_edges"] for row in asked]
    path = write_run("run", {key: text for key, text in replies.items() if not isinstance(text, dict)})
    for name in ("rows.csv", "rows.parquet"):
        succeeds("score", path, "--dataset", small, "--rows", name)
    assert pd.read_parquet("rows.parquet").reply.iloc[-1] == "=x?"
    assert list(csv.DictReader(io.StringIO(Path("rows.csv").read_text())))[-1]["reply"] == "'=x?"
    assert "overwrite" in refusal("score", "rows.csv", "--rows", "rows.csv")
    with pytest.raises(VGCureError, match="give the runs as"):
        results(replies, small)


def test_a_reply_that_is_read_once_scores_as_it_would_alone(rows, small):
    plain = [" True.", "false", "**Yes**", "No\n", "7", " 12."]
    replies = {row["id"]: plain[place % len(plain)] for place, row in enumerate(rows)}
    found = results({"run": replies}, small).rows.set_index("id").score.to_dict()
    assert found == {row["id"]: vgcure_dataset.score(row, replies[row["id"]]).value for row in rows}


def test_json_keys_do_not_follow_the_order_of_the_replies(rows, small):
    replies = simulated(rows[::3], 0.5)
    one, other = (results({"run": dict(items)}, small).json() for items in (replies.items(), reversed(replies.items())))
    assert re.findall(r'"(\w+)":', json.dumps(one)) == re.findall(r'"(\w+)":', json.dumps(other))


def test_a_card_rings_what_was_asked_the_gold_and_the_reply(rows, small):
    row = next(row for row in rows if row["id"].startswith("NQ_qa-er") and row["answer"].count("E") == 1)
    asked, gold = re.search(r"E\d+", row["question"])[0], row["answer"].strip("[]")
    wrong = next(name for name in json.loads(row["graph"])["nodes"] if name not in (asked, gold))
    ((_, card),) = results({"run": {row["id"]: f"[{wrong}]"}}, small).cards([row["id"]])
    picture = Image.open(io.BytesIO(card.picture)).convert("RGB")
    nodes = Geometry.from_json(next(Dataset.open(small).pictures_of([row["id"]]))["geometry"]).nodes

    def ringed(pen):
        tops = {name: ((node.box[0] + node.box[2]) // 2, node.box[1] - pen.gap + 1) for name, node in nodes.items()}
        return [name for name, top in tops.items() if np.allclose(picture.getpixel(top), pen.colour, atol=16)]

    assert [ringed(pen) for pen in (marks.ASKED, marks.GOLD, marks.REPLY)] == [[asked], [gold], [wrong]]
    path = write_run("run", {row["id"]: f"\x1b[2J[{wrong}]"})
    printed = succeeds("show", "--id", row["id"], "--run", path, "--dataset", small)
    assert row["question"] in printed and "\x1b" not in printed and Path("sheet.png").is_file()
    assert "No run has a reply" in refusal("show", small, "--id", rows[0]["id"], "--run", path)
