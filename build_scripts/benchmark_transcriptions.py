"""Time the scoring of transcriptions: a right one of 300 edges in each form, and hostile ones of a megabyte."""

import argparse
import json
import time
from collections.abc import Iterator
from itertools import product
from random import Random

from vgcure_dataset import Row, score
from vgcure_dataset.core.namesakes import numbered, shown

NODES, EDGES = 100, 300  # the most that a picture may have
WORDS = ("check", "the", "order", "stock", "send", "invoice", "pay", "customer", "reject", "approve", "ship", "wait")
OPENINGS = ("", "```mermaid\nflowchart TD\n", "digraph {", '{"edges": [', "[[")
LOOPS = (
    *(
        "a --> ",
        "a & ",
        "a & b --> ",
        "a[",
        'a["',
        "a(((",
        "a -- b ",
        "a -->|",
        "a@{",
        "subgraph a\n",
        "%%{",
        "a --> b\n",
    ),
    *(
        "a -> ",
        "{a b} -> ",
        'a [label="',
        "a [label=<",
        "/*",
        "graph {",
        "graph TD\na-->b\n",
        "a -> b, ",
        "a -> b (c) ",
    ),
    *(
        '["a", "b"], ',
        '{"source": "a", ',
        '{"a": ',
        "[a, ",
        "('a', ",
        "```\na -> b\n",
        '[["a", "b"]] or ',
        "| a | b |\n",
    ),
    *("User: [[a, b]]\n", "a: b -> ", "1. ", *"[{(<\"'-|&`: \n\\"),
)


def row_for(texts: list[str], rng: Random) -> Row:
    names = numbered(texts)
    pairs = rng.sample([(a, b) for a, b in product(names, names) if a != b], EDGES)
    edges = [[a, rng.choice(["Yes", "No", ""]), b] for a, b in pairs]
    answer = json.dumps([[shown(a), shown(b), label] for a, label, b in edges])
    graph = json.dumps({"directed": True, "nodes": names, "edges": edges})
    return {"answer_type": "labelled_edges", "question": "Which edges?", "answer": answer, "graph": graph}


def right_replies(row: Row) -> dict[str, str]:
    graph = json.loads(row["graph"] or "")
    ids = {name: f"n{number}" for number, name in enumerate(graph["nodes"])}
    edges = [(ids[a], ids[b], label) for a, label, b in graph["edges"]]
    mermaid = [f'{node}["{shown(name)}"]' for name, node in ids.items()] + [f'{a} -->|"{r}"| {b}' for a, b, r in edges]
    dot = [f'{node} [label="{shown(name)}"]' for name, node in ids.items()]
    dot += [f'{a} -> {b} [label="{label}"]' for a, b, label in edges]
    nodes = [{"id": node, "label": shown(name)} for name, node in ids.items()]
    links = [{"source": a, "target": b, "label": label} for a, b, label in edges]
    return {
        "Mermaid": "\n".join(["flowchart TD", *mermaid]),
        "DOT": "\n".join(["digraph {", *dot, "}"]),
        "JSON": json.dumps({"nodes": nodes, "edges": links}, indent=2),
        "pairs": json.dumps(json.loads(row["answer"]), indent=2),
        "arrows": "\n".join(f"{a} -[{label or ' '}]-> {b}" for a, b, label in json.loads(row["answer"])),
    }


def hostile_replies(row: Row, size: int, rng: Random) -> Iterator[str]:
    """Loops, and then whole documents whose every name is a slip or a namesake."""
    yield from (opening + loop * (size // len(loop)) for opening, loop in product(OPENINGS, LOOPS))
    for opening in OPENINGS:  # each turn that may end the reply has it read again
        yield opening + "a b (c), " * 20_000 + "\nInput: a" * 9
    crossed = f"graph {{ {{{' '.join(WORDS)}}} -- {{{' '.join(WORDS)}}} -- {{{' '.join(WORDS)}}} }}\n"
    yield crossed * (size // len(crossed))
    texts = [shown(name) for name in json.loads(row["graph"] or "")["nodes"]]
    for suffixes in ([""], [a + b for a, b in product("abcdefgh", repeat=2)]):
        names = [rng.choice(texts) + rng.choice(suffixes) for _ in range(size // 100)]
        pairs = [(rng.randrange(min(500, len(names))), rng.randrange(min(500, len(names)))) for _ in names]
        yield json.dumps(list(zip(names, reversed(names), strict=True)))
        yield "\n".join(f"{a} -> {b}, {b} (c)" for a, b in zip(names, reversed(names), strict=True))
        nodes = [f'n{number}["{name}"]' for number, name in enumerate(names[:500])]
        yield "\n".join(["flowchart TD", *nodes, *(f"n{a} --> n{b}" for a, b in pairs)])


def timed(row: Row, reply: str) -> tuple[float, float]:
    start = time.process_time()
    value = score(row, reply).value
    return time.process_time() - start, value


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--characters", type=int, default=1_000_000)
    size, rng = parser.parse_args().characters, Random(0)
    sentences = [" ".join(rng.choices(WORDS, k=8)) for _ in range(NODES)]
    rows = {"distinct names": row_for(sentences, rng), "ten names": row_for(sentences[:10] * 10, rng)}
    score(rows["ten names"], "")  # loads the suites
    for title, row in rows.items():
        for form, reply in right_replies(row).items():
            print("{}, {}: {:.3f} s, score {:.2f}".format(title, form, *timed(row, reply)))
        times = sorted((timed(row, reply)[0], reply[:50]) for reply in hostile_replies(row, size, rng))
        for seconds, start in times[-3:]:
            print(f"{title}, hostile: {seconds:.2f} s on {start!r}")


if __name__ == "__main__":
    main()
