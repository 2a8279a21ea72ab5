"""VKG-QA, mostly on small made-up sources."""

import json
from collections import Counter
from random import Random

import pytest
from helpers import assert_frozen, build, outside_data, question_rows, succeeds, value_counts

import vgcure_dataset
from vgcure_dataset import Stored, results, score
from vgcure_dataset.core import registry
from vgcure_dataset.core.graph import Graph
from vgcure_dataset.graphs import knowledge

FORMS = {
    "colour": "count",
    "text": "every",
    "triples": "every",
    "superlative": "choice",
    "conditional": "but_not",
}


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join("\t".join(row) + "\n" for row in rows))


def write_towns(folder, rng):
    towns = [
        f"{first}{last}"
        for first in ("Al", "Bor", "Cas", "Dun", "El", "Fen")
        for last in ("by", "ton", "wick", "ford", "mouth")
    ]
    facts = [(a, b, rng.choice(["roadTo", "twinOf"])) for a in towns for b in rng.sample(towns, 3)]
    for part, rows in (("train", facts), ("valid", []), ("test", [])):
        write(folder / f"dbpedia50/{part}.txt", rows)


def write_films(folder, rng):
    films = [f"Film {letter}" for letter in "ABCDEFGHIJKLMNOP"]
    pools = {
        "actor": ["Ann", "Bob", "Cal", "Dee", "Eli"],
        "director": ["Fay", "Gus", "Hal", "Ida"],
        "genre": ["Farce", "Noir"],
    }
    of = {(film, kind): rng.choice(pool) for film in films for kind, pool in pools.items()}

    def alike(film):
        return [other for other in films if other != film and of[other, "director"] == of[film, "director"]]

    questions = {
        "1hop/qa_test": [
            (f"what is the {kind} of [{film}]", [of[film, kind]], f"movie_to_{kind}") for film, kind in of
        ],
        "1hop/qa_dev": [],
        "2hop/qa_test": [
            (f"which films share a director with [{f}]", alike(f), "movie_to_director_to_movie") for f in films
        ],
        "3hop/qa_test": [
            (
                f"what genres has the director of [{f}] made",
                {of[o, "genre"] for o in alike(f)},
                "movie_to_director_to_movie_to_genre",
            )
            for f in films
        ],
    }
    for name, asked in questions.items():
        write(folder / f"metaqa/{name}.txt", [(text, "|".join(sorted(gold))) for text, gold, _ in asked if gold])
        write(folder / f"metaqa/{name}_qtype.txt", [(chain,) for _, gold, chain in asked if gold])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    sources = tmp_path_factory.mktemp("sources")
    write_towns(sources, Random(0))
    write_films(sources, Random(0))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("vgcure_dataset.dataset.building.build.fetch", lambda names, given: sources)
        return build(sources / "vgcure", "vkgqa", graphs=12).location


@pytest.fixture(scope="module")
def rows(folder):
    return question_rows(folder)


def test_every_form_is_asked_and_verifies(folder, rows):
    assert set(FORMS.items()) <= {(row["task"], row["variant"]) for row in rows}
    strong = Counter(row["answer"] for row in rows if "strongly connected" in row["question"])
    assert strong["Yes"] == strong["No"] > 0
    for row in rows:
        gold = row["answer"] if row["answer"].startswith("[") else json.dumps(row["answer"])
        assert {score(row, text).value for text in (row["answer"], f'{{"answer": {gold}}}')} == {1}, row["id"]
    succeeds("verify", folder, "--jobs", 1)


def test_made_up_sources_give_the_released_graphs_rows_and_pictures(rows):
    assert_frozen(rows, "74c14e348dc3a12d", "20eebed169f35c5d", "86746806b5055286")


def test_no_reasoning_answer_is_the_nodes_of_one_colour(rows):
    reasoning = [row for row in rows if row["category"] == "reasoning"]
    assert len(reasoning) >= 48
    for row in reasoning:
        colours = json.loads(row["geometry"])["colours"]
        classes = [{name for name in colours if colours[name] == colour} for colour in colours.values()]
        assert set(json.loads(row["answer"])) not in classes


def wrong_answers(row):
    answer, nodes = row["answer"], Graph.from_json(row["graph"]).nodes
    if answer.isdigit():
        return [str(int(answer) + step) for step in (-1, 1)]
    if answer in ("Yes", "No"):
        return [json.dumps(nodes[:2]) if row["task"] == "cycle" else {"Yes": "No", "No": "Yes"}[answer]]
    gold = json.loads(answer)
    stranger = gold[0][::-1] if row["task"] == "triples" else next((n for n in nodes if n not in gold), "Nowhere")
    return [json.dumps(gold[:-1]), json.dumps([*gold, stranger]), json.dumps([stranger, *gold[1:]])]


def test_the_second_solver_catches_wrong_answers(rows):
    for row in rows:
        check = registry.tasks()[f"vkgqa_{row['task']}"].check
        for answer in wrong_answers(row):
            assert check(Stored(row | {"answer": answer}, registry.wording())), (row["id"], answer)


def test_the_mean_over_rows_stands_beside_the_mean_over_tasks(folder, rows):
    replies = {row["id"]: row["answer"] if row["task"] == "degree" else "?" for row in rows}
    means = results({"run": replies}, folder).json()["vkgqa"]
    assert means["mean_over_tasks"]["value"] == pytest.approx(1 / 14)
    assert means["mean_over_rows"]["value"] == pytest.approx(24 / len(rows))


def test_only_the_changed_tasks_have_a_higher_version_and_they_make_one_run(folder, lmms_eval, monkeypatch):
    monkeypatch.setenv("VGCURE_DATASET", folder)
    lmms_eval("vgcure_baseline", "mode=oracle", "vkgqa_degree,vkgqa_colour,vkgqa_one_hop")
    found = json.loads(succeeds("score", "run", "--json"))
    assert found["versions"] == {"vkgqa_colour": 3, "vkgqa_degree": 2, "vkgqa_one_hop": 3} and len(found["runs"]) == 1
    assert found["configs"]["vkgqa_colour"]["primary"] == 1


@pytest.mark.slow
def test_the_real_sources_build_as_released_and_verify():
    sources = outside_data("VGCURE_SOURCES")
    dataset = build(suites="vkgqa", graphs=4, reverb=True, sources=sources)
    rows = question_rows("vgcure")
    assert len(dataset.files) == 14
    assert_frozen(rows, "43a53b853bd40f30", "9efc16a2de5616d9", "7bbb46d8114057d4")
    assert {row["structure"] for row in rows} == {"dbpedia50", "reverb45k", "metaqa"}
    assert 30_000 < len(knowledge.metaqa(sources.resolve()).graph.edges) < 40_000
    assert len(set(value_counts("vgcure", "vkgqa_connectivity", "answer", "variant").values())) == 1
    for row in rows:
        graph = Graph.from_json(row["graph"])
        assert len(graph.components()) == 1
        assert 1.2 <= len(graph.edges) / len(graph.nodes) <= 1.5
        gold = row["answer"] if row["answer"].startswith("[") else json.dumps(row["answer"])
        assert {vgcure_dataset.score(row, text).value for text in (row["answer"], f'{{"answer": {gold}}}')} == {1}
        assert vgcure_dataset.score(row, json.dumps(graph.nodes)).value == (
            (row["task"], row["variant"]) == ("text", "every")
        )
    succeeds("verify", "--jobs", 1)


def test_a_run_on_text_says_nothing_of_seeing_and_its_mean_is_of_other_tasks(lmms_eval, folder, monkeypatch):
    monkeypatch.setenv("VGCURE_DATASET", str(folder))
    for given in ("image", "text"):
        monkeypatch.setenv("VGCURE_INPUT", given)
        lmms_eval("vgcure_baseline", "", "vkgqa_all", out=given)
    found = results(["image", "text"]).json()
    assert "given the graph as text" in found["runs"][1]["findings"][0]
    assert "is a mean of different tasks" in found["leaderboard"]["warnings"][0]
