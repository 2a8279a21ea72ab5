"""Measure a ladder build: its crossings, and how many neighbor sets can be guessed without following a line."""

import argparse
import re
from collections import defaultdict

import numpy as np
from tabulate import tabulate

from vgcure_dataset.core.geometry import Geometry
from vgcure_dataset.core.lists import read_list
from vgcure_dataset.dataset.store.dataset import Dataset
from vgcure_dataset.graphs.drawing import planar
from vgcure_dataset.graphs.drawing.curves import crossings


def others(geometry: Geometry, node: str) -> dict[str, complex]:
    """Where each other node is, from this one."""
    centres = dict(zip(geometry.nodes, planar.as_boxes([mark.box for mark in geometry.nodes.values()])[0], strict=True))
    return {name: centre - centres[node] for name, centre in centres.items() if name != node}


def first_directions(geometry: Geometry, node: str) -> list[complex]:
    lines = [edge.points for edge in geometry.edges if edge.source == node]
    lines += [edge.points[::-1] for edge in geometry.edges if edge.target == node]
    return [complex(*points[1]) - complex(*points[0]) for points in lines]


def nearest(geometry: Geometry, node: str) -> set[str]:
    """As many of the nearest nodes as there are lines at this one."""
    places = others(geometry, node)
    return set(sorted(places, key=lambda name: abs(places[name]))[: len(first_directions(geometry, node))])


def straight_on(geometry: Geometry, node: str) -> set[str]:
    """For each line at the node, the node that it sets off most nearly towards."""
    places = others(geometry, node)
    return {
        min(places, key=lambda name: abs(np.angle(places[name] / direction)))
        for direction in first_directions(geometry, node)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", nargs="?", help="a folder that `vgcure build ladder` wrote")
    dataset = Dataset.open(parser.parse_args().dataset)
    counts, guesses = defaultdict(list), defaultdict(list)
    for row in dataset.rows("ladder_edges", ["variant", "geometry"]):
        counts[row["variant"]].append(crossings(Geometry.from_json(row["geometry"] or "").edges))
    for row in dataset.rows("ladder_neighbors", ["variant", "geometry", "question", "answer"]):
        geometry, node = Geometry.from_json(row["geometry"] or ""), re.findall(r"E\d+", row["question"])[0]
        guesses[row["variant"]].append(
            [g(geometry, node) == set(read_list(row["answer"])) for g in (nearest, straight_on)]
        )
    rows = [[rung, min(found), max(found), *100 * np.mean(guesses[rung], 0)] for rung, found in counts.items()]
    print(tabulate(rows, ["Rung", "Fewest crossings", "Most", "Nearest nodes, %", "Straight on, %"], floatfmt=".0f"))


if __name__ == "__main__":
    main()
