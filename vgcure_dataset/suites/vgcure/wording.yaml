# Every word that a model is sent about this suite's pictures. docs/reference/building.md says how to change them.

vgcure:
  description: >-
    The picture shows a graph. Each node shows its name, each line between two nodes is an edge, and the
    text on or beside a line is that edge's relation. If there are arrows, an arrow from X to Y with
    relation R reads "Y is R of X".
  lead:
    question: "Question:"
    claim: "Claim:"
  kinds:
    directed: directed
    undirected: undirected
  formats:
    count: Reply with the number only.
    truth: Is the claim true? Reply with True or False only.
    nodes: Reply with only the node names, separated by commas, in square brackets.
    relations: Reply with only the relation names, separated by commas, in square brackets.
    paths:
      directed: >-
        If there is none, reply "No". Otherwise reply "Yes." and then a list of all the paths that
        repeat no node, each path a list of node names in square brackets.
      undirected: >-
        If there is none, reply "No". Otherwise reply "Yes." and then a list of all the shortest
        paths, each path a list of node names in square brackets.
  forms:
    NNu:
      question: How many nodes does this graph have?
      claim: The number of nodes in this graph is {n}.
    EN:
      question: How many edges does this graph have?
      claim: The number of edges in this graph is {n}.
    DC:
      claim: This graph is {kind}.
    DQ:
      directed:
        question: What is the degree of {a}, counting arrows in and out?
        claim: The degree of {a}, counting arrows in and out, is {n}.
      undirected:
        question: What is the degree of {a}?
        claim: The degree of {a} is {n}.
    NQ:
      directed:
        question: Which nodes are out-neighbors of {a}?
        claim: "{x} is an out-neighbor of {a}."
      undirected:
        question: Which nodes are neighbors of {a}?
        claim: "{x} is a neighbor of {a}."
    NN:
      directed:
        question: Which nodes are {r2} of a node that is {r1} of {a}?
        claim: "{x} is {r2} of a node that is {r1} of {a}."
      undirected:
        question: Which nodes are joined by {r2} to a node that is joined by {r1} to {a}?
        claim: "{x} is joined by {r2} to a node that is joined by {r1} to {a}."
    CR:
      directed:
        question: Which nodes are both {r1} of {a} and {r2} of {b}?
        claim: "{x} is both {r1} of {a} and {r2} of {b}."
      undirected:
        question: Which nodes are joined by {r1} to {a} and by {r2} to {b}?
        claim: "{x} is joined by {r1} to {a} and by {r2} to {b}."
    CN:
      directed:
        claim: "{a} and {b} have an out-neighbor in common."
      undirected:
        claim: "{a} and {b} have a neighbor in common."
    RA:
      directed:
        question: Which other nodes point to {a} with the relation that {a} has to {b}?
        claim: "{x} points to {a} with the relation that {a} has to {b}."
      undirected:
        question: Which other nodes are joined to {a} by the relation that joins {a} and {b}?
        claim: "{x} is joined to {a} by the relation that joins {a} and {b}."
    SRN:
      directed:
        question: Which nodes are {r1} of {a}?
        claim: "{x} and {y} are both {r1} of {a}."
      undirected:
        question: Which nodes are joined by {r1} to {a}?
        claim: "{x} and {y} are both joined by {r1} to {a}."
    NR:
      directed:
        question: Which relations lead to {b} from a node that is {r1} of {a}?
        claim: "{r2} leads to {b} from a node that is {r1} of {a}."
      undirected:
        question: Which relations join {b} to a node that is joined by {r1} to {a}?
        claim: "{r2} joins {b} to a node that is joined by {r1} to {a}."
    CP:
      directed:
        question: Is there a path from {a} to {b}?
        claim: The number of paths from {a} to {b} that repeat no node is {n}.
      undirected:
        question: Is there a path between {a} and {b}?
        claim: "{path} is a shortest path between {a} and {b}."
