"""The answer types: one module for each, with its reader, its grading and its metrics."""

from .choice import Choice
from .colours import Colours
from .components import Components
from .count import Count
from .cycle import Cycle
from .description import Description
from .edges import Edges
from .max_degree import MaxDegree
from .names import Names, Nodes, Relations
from .paths import Paths
from .shortest_path import ShortestPath
from .triples import Triples
from .verdict import Balance, Truth, YesNo

__all__ = [
    "Balance",
    "Choice",
    "Colours",
    "Components",
    "Count",
    "Cycle",
    "Description",
    "Edges",
    "MaxDegree",
    "Names",
    "Nodes",
    "Paths",
    "Relations",
    "ShortestPath",
    "Triples",
    "Truth",
    "YesNo",
]
