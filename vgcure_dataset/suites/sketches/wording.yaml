# Every word that a model is sent about this suite's pictures. docs/reference/building.md says how to change them.

sketches:
  description: >-
    The picture shows a hand-drawn process diagram. Each node has a yellow tag with its name. Each solid arrow from one
    tagged node to another is an edge. Ignore dashed and dotted arrows, the frames of pools and lanes, and shapes that
    have no tag.
  notation: A directed graph is written out here. "X -> Y" is an arrow from X to Y.
  edges:
    question: Which edges does this diagram have?
    format: >-
      Reply with only a list of every solid arrow as a pair of node names, the start of the arrow first, in the form
      [[X, Y], [X, Z]].
  neighbors:
    question: Which nodes does a solid arrow from {a} point to?
    format: Reply with only a list of node names, in square brackets and separated by commas.
