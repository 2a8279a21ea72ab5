"""Measure a ladder build: its crossings, and how many neighbor sets can be guessed without following a line."""

import argparse
from collections import defaultdict

import numpy as np
from tabulate import tabulate

from vgcure_dataset import Stored, score
from vgcure_dataset.answers.layout_baselines import nearest, replying, straight_on
from vgcure_dataset.core.geometry import Geometry
from vgcure_dataset.dataset.store.dataset import Dataset
from vgcure_dataset.graphs.drawing.curves import crossings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", nargs="?", help="a folder that `vgcure build ladder` wrote")
    dataset = Dataset.open(parser.parse_args().dataset)
    counts, guesses = defaultdict(list), defaultdict(list)
    for row in dataset.rows("ladder_edges", ["variant", "geometry"]):
        counts[row["variant"]].append(crossings(Geometry.from_json(row["geometry"] or "").edges))
    for row in dataset.rows("ladder_neighbors"):
        replies = (
            replying(guess)(Stored(row, dataset.wording("ladder_neighbors"))) for guess in (nearest, straight_on)
        )
        guesses[row["variant"]].append([score(row, reply).value for reply in replies])
    rows = [[rung, min(found), max(found), *100 * np.mean(guesses[rung], 0)] for rung, found in counts.items()]
    print(tabulate(rows, ["Rung", "Fewest crossings", "Most", "Nearest nodes, %", "Straight on, %"], floatfmt=".0f"))


if __name__ == "__main__":
    main()
