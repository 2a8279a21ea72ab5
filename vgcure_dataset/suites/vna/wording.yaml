# Every word that a model is sent about this suite's pictures. docs/reference/building.md says how to change them.

vna:
  degree:
    description: The picture shows an undirected graph. Each circle is a node and shows its name.
    formal:
      question: What is the largest degree centrality, counted in edges, and which nodes have it?
      format: >-
        Reply with JSON only, with the number under "max_degree" and the list of node names under "nodes".
    friendship:
      question: >-
        The nodes are the students of a first-grade class, and an edge means that two students are friends.
        How many friends does the most popular student have, and which students have that many?
      format: >-
        Reply with JSON only, with the number under "max_friends" and the list of names under "students".
  balance:
    description: >-
      The picture shows how three people feel about each other: a blue line means like, and a red line
      means dislike.
    definition: >-
      Call a triad structurally balanced when its number of like relations is odd, and unbalanced when
      that number is even.
    question: Is this triad structurally balanced?
    format: Start your reply with Yes or No, then give your reason in under 25 words.
  components:
    description: The picture shows an undirected graph. Each dot is a node and each line is an edge.
    definition: >-
      A component is a connected set of nodes that no edge joins to any other node. An isolate is a node
      without edges, and is a component too.
    question: How many components and how many isolates does this graph have?
    format: Reply with JSON only, with one number under "components" and one under "isolates".
