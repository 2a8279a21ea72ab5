triangles:
  description: The picture shows a graph. Each circle is a node, and each line between two nodes is an edge.
  count:
    question: How many triangles, that is, sets of three nodes that are all joined to each other, are there?
    format: Reply with the number only.
