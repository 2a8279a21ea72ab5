"""Time the stream of problems on each level, and read a sample of its ladder pictures back from their pixels."""

import time
from itertools import groupby, islice

from vgcure_dataset import problems
from vgcure_dataset.suites.ladder.checks import picture as misreadings
from vgcure_dataset.training.stream import Stream

LEVELS = {"primer_neighbors": range(1, 10), "ladder_neighbors": range(1, 4)}
TIMED_PICTURES = 60
TRACED_A_RUNG = 67


def pictures_a_second(task: str, level: int) -> float:
    pictures = groupby(problems(task, levels=[level]), lambda row: row["graph_id"])
    next(pictures)  # which loads the fonts
    start = time.process_time()
    return sum(1 for _ in islice(pictures, TIMED_PICTURES)) / (time.process_time() - start)


def main() -> None:
    for task, levels in LEVELS.items():
        for level in levels:
            print(f"{task}, level {level}: {pictures_a_second(task, level):.1f} pictures a CPU second", flush=True)
    rows = Stream.of("ladder_edges", 0, LEVELS["ladder_neighbors"]).sample(TRACED_A_RUNG)
    print(f"The tracer misreads {sum(bool(misreadings(row)) for row in rows)} of {len(rows)} ladder pictures")


if __name__ == "__main__":
    main()
