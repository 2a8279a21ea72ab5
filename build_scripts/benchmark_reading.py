"""Time the readers on a megabyte of repetition, which is what a model that loops will write."""

import argparse
import json
import time
from itertools import product
from pathlib import Path

from vgcure_dataset import Row, score
from vgcure_dataset.core.support.progress import progress

LOOPS = (
    *(
        "E1, E2, ",
        "E1 -> E2 -> ",
        "[E1, E2], ",
        "[[E1, E2]] ",
        "E1 E2 ",
        "E1\n",
        "- E1\n",
        "1. E1\n",
        "E1 and ",
        "R1, ",
    ),
    *("E1 -R1-> E2\n", "São Paulo, ", '"The Hague", ', "red, ", "The neighbors are E1 and E2. ", "E1 (", "E1 is "),
    *("1", "1 ", "1, ", "1 + ", "1.\n", "one ", "There are 3 nodes. ", "nodes: 3, ", "the degree of ", "total = 3 "),
    *("True ", "The claim is false, ", "Yes. ", "No, ", "not ", "so ", "Wait, ", "Answer: ", "The answer is "),
    *("<think>", "</think>", "<think>a</think>", "<answer>", "\\boxed{", "\\text{", '{"a": ', '{"answer": 1}', '"a": '),
    *("\\boxed{E1}, ", "\\boxed{1} or \\boxed{2} ", "1\nUser: ", "Q: a?\nA: 1\n", "= a + ", "(E1, Foo) ", "here, "),
    *(
        "a[E1] --> ",
        "E1 -->|a| E2\n",
        'a -> b [label="',
        "E1 & E2 --> ",
        "a b -> São Paulo\n",
        "--> -- a ",
        '["a", "b"], ',
    ),
    *("E1 is not, ", "[E1, E2]. E3. ", "So E3. ", "E1 -> E3 fails. ", "3 rows ", "each a ", "not true ", "[a, ", "[("),
    *"[]{}()\"'*_-.:,> \n\\aé<|`$#",
)
GOLDS = json.loads((Path(__file__).parent.parent / "tests" / "data" / "golds.json").read_bytes())
OPENINGS = ("", "Answer: ", "Yes. [[", '{"answer": [', "digraph {")
NAMES = (["E1", "E2", "E3"], ["São Paulo", "The Hague", "a", "1"])


def row_for(answer_type: str, nodes: list[str]) -> Row:
    graph = {"directed": True, "nodes": nodes, "edges": [[nodes[0], "R1", nodes[1]]]}
    question = f"Is there a path from {nodes[0]} to {nodes[1]}?"
    answer = GOLDS[answer_type]
    return {"answer_type": answer_type, "question": question, "answer": answer, "graph": json.dumps(graph)}


def slowest(answer_type: str, size: int) -> tuple[float, str]:
    """The most seconds that one loop takes to read, and the loop."""
    times = []
    for loop, opening, nodes in product(LOOPS, OPENINGS, NAMES):
        reply, start = opening + loop * (size // len(loop)), time.perf_counter()
        score(row_for(answer_type, nodes), reply)
        times.append((time.perf_counter() - start, opening + loop))
    return max(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answer_types", nargs="*", default=list(GOLDS))
    parser.add_argument("--characters", type=int, default=1_000_000)
    arguments = parser.parse_args()
    found = {}
    with progress("Answer types", len(arguments.answer_types)) as advance:
        for answer_type in arguments.answer_types:
            found[answer_type] = slowest(answer_type, arguments.characters)
            advance(1)
    for answer_type, (seconds, loop) in found.items():
        print(f"{answer_type:12} {seconds:5.2f} s at most, on {loop!r}")


if __name__ == "__main__":
    main()
