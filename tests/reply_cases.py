"""The model-labelled replies in tests/data, and a row to read a reply against."""

import json

from helpers import DATA, read_lines

from vgcure_dataset import score

CASES = {path.stem: read_lines(path) for path in sorted(DATA.glob("*replies.jsonl"))}
GOLDS = json.loads((DATA / "golds.json").read_bytes())  # an answer of each type


def scored(case, golds=GOLDS):
    row = {"answer_type": case["answer_type"], "answer": golds[case["answer_type"]], "question": case["question"]}
    if "graph" in case:
        row["graph"] = json.dumps({"edges": [], "directed": False} | case["graph"])
    return score(row, case["response"], case.get("cut_off", False))


def read(answer_type, reply, question="", nodes=(), cut_off=False):
    """What a reply is read as. ``nodes`` are the picture's names, if those are not E1, E2 and so on."""
    case = {"answer_type": answer_type, "response": reply, "question": question, "cut_off": cut_off}
    return scored(case | ({"graph": {"nodes": list(nodes)}} if nodes else {})).parsed
