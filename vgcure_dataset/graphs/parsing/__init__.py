"""Reading a user's graph from a file or from networkx. What could be read in two ways is refused."""

from .files import SUFFIXES, GraphInput, read_graph, read_inputs
from .hints import Hints

__all__ = ["SUFFIXES", "GraphInput", "Hints", "read_graph", "read_inputs"]
