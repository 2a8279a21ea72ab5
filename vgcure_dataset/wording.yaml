# Every word that a model is sent. To change some, copy this file, keep the entries that you edit,
# and pass it to `vgcure build --wording`. An entry keeps its {slots}; a literal brace is doubled.
# A prompt's first line is always the description of the picture.

vgcure:
  description: >-
    The picture shows a graph. Each node shows its name, each line between two nodes is an edge, and the
    text on or beside a line is that edge's relation. If there are arrows, an arrow from X to Y with
    relation R reads "Y is R of X".
  lead:
    question: "Question:"
    claim: "Claim:"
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

mcdgraph:
  infilling:
    triples: "Triples, as (from, relation, to): {triples}."
    format: Reply with only the hidden name, in square brackets.
    instructions:
      - One name in the picture is covered by [MASK]. Use the triples to work out which.
      - The triples describe the graph before [MASK] hid one name. What is under it?
      - Match the picture against the triples and recover the name that [MASK] replaced.
      - Which node or relation from the triples appears in the picture as [MASK]?
      - Find [MASK] in the picture, and look up in the triples what belongs there.
      - The drawing has a gap marked [MASK]. Fill it so that the drawing agrees with the triples.
      - What was written where [MASK] now stands? The triples are complete.
      - Restore the label that [MASK] hides, going by the triples.
      - Every triple is drawn, but one name reads [MASK]. Give the true name.
      - Check the edges around [MASK] against the triples, then say what it stands for.
  contrastive:
    format: Only names, relations and directions matter, not positions. Reply with Yes or No only.
    instructions:
      - Are Graph A and Graph B the same graph?
      - Do Graph A and Graph B have exactly the same nodes and edges?
      - Is Graph B just another drawing of Graph A?
      - Go through the edges of Graph A and Graph B. Do they all agree?
      - Would Graph A and Graph B give the same list of triples?
      - Could Graph A be turned into Graph B only by moving its nodes?
      - Does every edge of Graph A appear in Graph B, and the other way round?
      - Two drawings are shown, Graph A and Graph B. Is it one graph both times?
      - Is Graph B a faithful copy of Graph A?
      - Edge for edge, does Graph A equal Graph B?
  description:
    answer: The graph has {nodes} nodes and {edges} edges. Its nodes are {names}.
    instructions:
      - How many nodes and edges are there, and what are the nodes called?
      - Count the nodes, count the edges, then name every node.
      - Report the size of this graph in nodes and edges, followed by its node names.
      - Take stock of the drawing. Give its node count, its edge count and its node names.
      - Say how many nodes and how many edges you see, and read out each node's name.
      - I cannot see this graph. Tell me its numbers of nodes and edges, and the nodes' names.
      - Write down the node total, the edge total and the name on each node.
      - What are this graph's node count, edge count and node names?
      - Make an inventory of the graph, with the number of nodes, the number of edges and all node names.
      - First give the counts of nodes and edges, then list the nodes by name.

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

vkgqa:
  description: >-
    The picture shows a knowledge graph. Each node shows an entity's name, and each arrow is a fact that
    leads from its subject to its object and is labelled with its relation.
  lead: "Use only the graph shown, not what you know. Question:"
  formats:
    count: Reply with JSON only, with the number under "answer".
    yesno: Reply with JSON only, with "Yes" or "No" under "answer".
    names: Reply with JSON only, with a list of whole node names under "answer".
    colours: Reply with JSON only, with a list of basic color words under "answer".
    triples: Reply with JSON only, with a list of [subject, relation, object] lists under "answer".
    cycle: >-
      Reply with JSON only. Under "answer" put "No" if there is none, or else the list of its nodes in order.
  forms:
    colour:
      node: What color is the node "{a}"?
      all: Which colors are the nodes filled with?
    existence:
      node: Is there a node named "{a}"?
      edge: Is there an arrow, in either direction, directly between "{a}" and "{b}"?
    counting:
      nodes: How many nodes are there?
      edges: How many arrows are there?
    spatial:
      extreme: Which node is nearest to the {side} edge of the picture?
      corner: Which {colour} node lies to the {corner} of "{a}"?
    text:
      prefix: Which nodes have a name that starts with "{prefix}"?
      colour: What is written on each {colour} node?
    degree:
      node:
        terms: What is the degree of "{a}", that is, its in-degree plus its out-degree?
        plain: How many arrows start or end at "{a}"?
      maximum:
        terms: What is the maximum degree of a node, counting in-degree plus out-degree?
        plain: Find the name at which the most arrows start or end. How many arrows is that?
    direction:
      edge:
        terms: Is "{a}" the source, and "{b}" the target, of the directed edge "{r}" that joins them?
        plain: Does the arrow labelled "{r}" between "{a}" and "{b}" point at "{b}"?
    cycle:
      node:
        terms: Find a simple directed cycle, of length two or more, that contains "{a}".
        plain: Find a way to leave "{a}" and get back to it along the arrows, passing no other name twice.
    connectivity:
      pair:
        terms: Is "{b}" reachable from "{a}" by a directed path?
        plain: Starting at "{a}" and moving only the way the arrows point, can you get to "{b}"?
    triples:
      node: Which facts have "{a}" as their subject or their object?
    superlative:
      object: Which node is the object of the most "{r}" facts?
      subject: Which node is the subject of the most "{r}" facts?
    conditional:
      both: Which films have both the fact "{r1}" "{a}" and the fact "{r2}" "{b}"?
      year: Which films have the fact "{r1}" "{a}" and a release year {when} {year}?

# What VGCURE_INPUT=text puts in place of a description, and VGCURE_INPUT=both adds to it.
text:
  description: >-
    A graph is written out here. "X -[R]-> Y" is an arrow from X to Y with relation R, and "X -[R]- Y" is
    an edge without a direction. "X -- Y" is an edge with no direction or relation.
  reading: An arrow from X to Y with relation R reads "Y is R of X".
  nodes: "Nodes: {nodes}"
  edges: "Edges:"
  no_edges: "Edges: none"
