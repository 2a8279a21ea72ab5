# Every word that a model is sent about this suite's pictures. docs/reference/building.md says how to change them.

# The description of a picture is vgcure.description.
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
