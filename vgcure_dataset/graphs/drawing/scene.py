"""What is to be drawn, measured but not yet placed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import ceil, hypot

import numpy as np

from ...core.graph import Graph
from .styles import STYLES, Style
from .text import bundled_font, mask, wrapped

NODE_RADIUS = 27
DOT_RADIUS = 7
LABEL_PADDING = 3


@dataclass(frozen=True)
class Look:
    """A style and a layout, with any marks that differ from the graph's own names and relations."""

    style: Style = STYLES["default"]
    layout: str = "force"
    font: str | None = None
    spread: float = 1.0  # edges start out this many times their usual length
    node_texts: Mapping[str, str] = field(default_factory=dict)
    node_colours: Mapping[str, str] = field(default_factory=dict)
    edge_texts: Sequence[str] | None = None
    edge_colours: Sequence[str] | None = None

    @property
    def font_file(self) -> str:
        return self.font or bundled_font(self.style.font)


@lru_cache(maxsize=4096)
def _node_half(text: str, shape: str, font: str) -> complex:
    if shape == "dot":
        return complex(DOT_RADIUS, DOT_RADIUS)
    height, width = mask(text, font).shape
    if shape == "box":
        return complex(max(NODE_RADIUS + 3, ceil(width / 2) + 9), max(NODE_RADIUS - 5, ceil(height / 2) + 9))
    if shape == "circle" and width < 110:
        return max(NODE_RADIUS, ceil(hypot(width, height) / 2) + 4) * (1 + 1j)
    half_height = max(NODE_RADIUS - 2, ceil(0.72 * height) + 9)
    half_width = (width / 2 + 4) / (1 - ((height / 2 + 4) / half_height) ** 2) ** 0.5
    return complex(max(NODE_RADIUS + 9, ceil(half_width)), half_height)


@lru_cache(maxsize=4096)
def label_half(text: str, font: str) -> complex:
    if not text:
        return 0j
    height, width = mask(text, font).shape
    return complex(ceil(width / 2) + LABEL_PADDING, ceil(height / 2) + LABEL_PADDING)


class Scene:
    """A graph's marks with their sizes. Nodes and edges are numbered in the graph's order."""

    def __init__(self, graph: Graph, look: Look) -> None:
        self.graph, self.look = graph, look
        style, font = look.style, look.font_file
        self.place = {node: i for i, node in enumerate(graph.nodes)}
        self.ends = [(self.place[a], self.place[b]) for a, _, b in graph.edges]
        self.source, self.target = np.array(self.ends, int).reshape(-1, 2).T
        self.node_texts = [wrapped(look.node_texts.get(node, node), style.wrap) for node in graph.nodes]
        texts = [r for _, r, _ in graph.edges] if look.edge_texts is None else look.edge_texts
        self.edge_texts = [wrapped(text, style.wrap) for text in texts]
        self.label_half = np.array([label_half(text, font) for text in self.edge_texts], complex)
        self.text_half = np.array([_node_half(text, style.shape, font) for text in self.node_texts])
        self.degree = np.array([graph.degree(node) for node in graph.nodes])

        # Edges between one pair of nodes form a bundle, and each bends into a lane of its own.
        self.bundles: dict[tuple[int, int], list[int]] = defaultdict(list)
        for edge, (a, b) in enumerate(self.ends):
            self.bundles[min(a, b), max(a, b)].append(edge)
        self.lane = np.zeros(len(self.ends))
        self.lane_half = self.label_half.copy()
        for edges in self.bundles.values():
            if len(edges) > 1:
                halves = self.label_half[edges]
                self.lane_half[edges] = complex(halves.real.max(), halves.imag.max())
                side = np.where(self.source[edges] < self.target[edges], 1, -1)
                self.lane[edges] = (np.arange(len(edges)) - (len(edges) - 1) / 2) * side

    def node_half(self, growth: float = 1.0) -> np.ndarray:
        """Each node's half size. A hub is larger, so that its edges and arrowheads arrive apart."""
        if self.look.style.shape == "dot":
            return self.text_half
        rim = np.maximum(3.4 * self.degree - 8, NODE_RADIUS - 5) * growth
        spare = np.maximum(0, np.ceil(rim - self.text_half.imag))
        return self.text_half + spare * (1 + 1j)
