# Every word that a model is sent about this suite's pictures. docs/reference/building.md says how to change them.

ladder:
  description: >-
    The picture shows an undirected graph. Each circle is a node and shows its name. Each line is an edge that joins
    the two circles at its ends. Lines may curve and cross; they never branch, and never turn at a crossing.
  neighbors:
    question: Which nodes are neighbors of {a}?
    format: Reply with only a list of node names, in square brackets and separated by commas.
  path:
    question: What is a shortest path between {a} and {b}?
    format: Reply with only the path's node names in order, from end to end, in square brackets and separated by commas.
  edges:
    question: Which edges does this graph have?
    format: Reply with only a list of every edge as a pair of node names, in the form [[X, Y], [X, Z]].
