"""The model-labelled replies in tests/data, and a row to read a reply against."""

import json

from helpers import DATA, read_lines

from vgcure_dataset import score

CASES = {path.stem: read_lines(path) for path in sorted(DATA.glob("*replies.jsonl"))}
GOLDS = {
    "count": "1",
    "truth": "True",
    "yesno": "Yes",
    "balance": "Yes",
    "nodes": "[E1]",
    "relations": "[R1]",
    "names": '["x"]',
    "choice": '["x"]',
    "colours": '["red"]',
    "paths": "No",
    "shortest_path": "[E1, E2]",
    "edges": "[[E1, E2]]",
    "labelled_edges": "[[E1, E2, 3]]",
    "cycle": "No",
    "solution": "No",
    "triples": '[["a", "b", "c"]]',
    "max_degree": '{"max_degree": 2, "nodes": ["1"]}',
    "components": '{"components": 2, "isolates": 1}',
    "description": "The graph has 2 nodes and 1 edges. Its nodes are [E1, E2].",
}


def scored(case, golds=GOLDS):
    row = {"answer_type": case["answer_type"], "answer": golds[case["answer_type"]], "question": case["question"]}
    if "graph" in case:
        row["graph"] = json.dumps({"edges": [], "directed": False} | case["graph"])
    return score(row, case["response"], case.get("cut_off", False))


def read(answer_type, reply, question="", nodes=(), cut_off=False):
    """What a reply is read as. ``nodes`` are the picture's names, if those are not E1, E2 and so on."""
    case = {"answer_type": answer_type, "response": reply, "question": question, "cut_off": cut_off}
    return scored(case | ({"graph": {"nodes": list(nodes)}} if nodes else {})).parsed
