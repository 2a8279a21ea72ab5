# Every word that a model is sent about this suite's pictures. docs/reference/building.md says how to change them.

algorithms:
  description:
    undirected: >-
      The picture shows an undirected graph. Each circle is a node and shows its name. Each line is an edge that joins
      the two circles at its ends. If a line has a number on it, that is the edge's weight.
    directed: >-
      The picture shows a directed graph. Each circle is a node and shows its name. Each arrow is an edge, which leads
      only to the circle at its head. If an arrow has a number on it, that is the edge's weight.
  notation: >-
    A graph is written out here. "X -> Y" is an arrow from X to Y, and "X -- Y" is an edge without a direction.
    "X -[4]-> Y" and "X -[4]- Y" are the same with the weight 4.
  reply: You may reason first. End with a line of its own that starts with "Answer:", followed by {form}.
  connectivity:
    question: Is there a path between {a} and {b}?
    form: only Yes or No
  cycle:
    question: Find a cycle that follows the arrows.
    form: only the cycle's nodes in order, in the form [X, Y, Z], or by No if there is none
  topological_order:
    question: >-
      Find a topological order: a list of all the nodes in which every arrow leads from an earlier node to a later one.
    form: only the order, in the form [X, Y, Z], or by No if there is none
  shortest_path:
    question: Find a path from {a} to {b} whose total weight is as small as possible.
    form: only the path's nodes in order, from end to end, in the form [X, Y, Z], or by No if there is none
  max_flow:
    question: What is the maximum flow from {a} to {b}, if each edge's weight is its capacity?
    form: only the number
  matching:
    question: >-
      The graph is bipartite. Find a maximum matching: as many edges as possible, of which no two share a node.
    form: only the matching's pairs of nodes, in the form [[W, X], [Y, Z]]
  hamilton_path:
    question: "Find a Hamilton path: a path along the edges that visits every node exactly once."
    form: only the path's nodes in order, in the form [X, Y, Z], or by No if there is none
  edges:
    question: Which edges does this graph have?
    format: >-
      Reply with only a list of every edge, in the form [[X, Y], [X, Z]] or, if the edges have weights,
      [[X, Y, 4], [X, Z, 7]]. For an arrow, name first the node that it leaves.
