"""Reading a reply and grading it. The answer types are exported here."""

from .types.choice import Choice
from .types.colours import Colours
from .types.components import Components
from .types.count import Count
from .types.cycle import Cycle
from .types.description import Description
from .types.edges import Edges, LabelledEdges
from .types.max_degree import MaxDegree
from .types.names import Names, Nodes, Relations
from .types.paths import Paths
from .types.shortest_path import ShortestPath
from .types.solution import Solution
from .types.triples import Triples
from .types.verdict import Balance, Truth, YesNo

__all__ = [
    "Balance",
    "Choice",
    "Colours",
    "Components",
    "Count",
    "Cycle",
    "Description",
    "Edges",
    "LabelledEdges",
    "MaxDegree",
    "Names",
    "Nodes",
    "Paths",
    "Relations",
    "ShortestPath",
    "Solution",
    "Triples",
    "Truth",
    "YesNo",
]
