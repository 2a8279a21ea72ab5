"""How wide the intervals on mini are, for simulated models on the dataset in VGCURE_DATASET or ./vgcure.

Each model has a skill on each graph, drawn round its mean, and otherwise gives the answer of another row of the task.
"""

from collections import defaultdict

import vgcure_dataset
from vgcure_dataset.core.row import config_of
from vgcure_dataset.seeds import seeded
from vgcure_dataset.store.dataset import Dataset

SKILLS = (0.2, 0.5, 0.9)
CONCENTRATION = 8  # of the beta distribution of a model's skill over graphs


def simulated(rows: list[vgcure_dataset.Row], skill: float) -> dict[str, str]:
    rng, answers = seeded(skill), defaultdict(list)
    for row in rows:
        answers[config_of(row["id"])].append(row["answer"])
    graphs = sorted({row["graph_id"] for row in rows})
    skills = {graph: rng.betavariate(CONCENTRATION * skill, CONCENTRATION * (1 - skill)) for graph in graphs}
    return {
        row["id"]: row["answer"]
        if rng.random() < skills[row["graph_id"]]
        else rng.choice(answers[config_of(row["id"])])
        for row in rows
    }


def main() -> None:
    rows = list(Dataset.open().rows("mini", ["id", "graph_id", "answer"]))
    scores = vgcure_dataset.results({f"skill {skill}": simulated(rows, skill) for skill in SKILLS}).summary()
    scores = scores.drop_duplicates(["run", "task"])  # each task's first metric
    scores["half width"] = 50 * (scores.high - scores.low)
    groups = scores[scores.task.isin(["vgcure_mini", "vgcure_qa", "vgcure_fc"])]
    print(groups[["run", "task", "value", "half width"]].round(2).to_string(index=False))
    tasks = scores[scores.metric != "primary"].groupby("run")["half width"].agg(["min", "max"])
    print(f"\nHalf widths of single tasks:\n{tasks.round(1)}")


if __name__ == "__main__":
    main()
