# The words about the user's own pictures. Questions, claims and the forms of replies are otherwise VGCure's.
# docs/reference/building.md says how to change them.

pictures:
  description:
    directed: >-
      The picture shows a directed graph. A node's name is the text that it shows. Each arrow between two nodes is an
      edge, and one with a head at both ends is an edge each way. Count arrows with the same start and end as one
      edge, and ignore any from a node to itself.
    undirected: >-
      The picture shows an undirected graph. A node's name is the text that it shows. Each line between two nodes is
      an edge, with no direction. Count lines between the same two nodes as one edge, and ignore any from a node to
      itself.
  labels:
    directed: >-
      The text on or beside an arrow is its relation. An arrow from X to Y with relation R reads "Y is R of X".
    undirected: The text on or beside a line is its relation.
  notation: '"X -> Y" is an arrow from X to Y with no relation.'
  edges:
    question: Which edges does this graph have?
    format:
      directed: >-
        Reply with only a list of every edge as a pair of node names, the start of the arrow first, in the form
        [["X", "Y"], ["X", "Z"]].
      undirected: Reply with only a list of every edge as a pair of node names, in the form [["X", "Y"], ["X", "Z"]].
  labelled_edges:
    question: Which edges does this graph have, and what is the label of each?
    format:
      directed: >-
        A label is the text on or beside an arrow, or "" if it has none. Join the labels of arrows with the same start
        and end with " / ". Reply with only a list of every edge as its start, its end and its label, in the form
        [["X", "Y", "label"], ["X", "Z", ""]].
      undirected: >-
        A label is the text on or beside a line, or "" if it has none. Join the labels of lines between the same two
        nodes with " / ". Reply with only a list of every edge as its two nodes and its label, in the form
        [["X", "Y", "label"], ["X", "Z", ""]].
