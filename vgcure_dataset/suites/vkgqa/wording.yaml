# Every word that a model is sent about this suite's pictures. docs/reference/building.md says how to change them.

vkgqa:
  description: >-
    The picture shows a knowledge graph. Each node shows an entity's name, and each arrow is a fact that
    leads from its subject to its object and is labelled with its relation.
  lead: "Use only the graph shown, not what you know. Question:"
  formats:
    count: Reply with JSON only, with the number under "answer".
    yesno: Reply with JSON only, with "Yes" or "No" under "answer".
    names: Reply with JSON only, with a list of whole node names under "answer".
    choice: Reply with JSON only, with a list of that one name under "answer".
    colours: Reply with JSON only, with a list of basic color words under "answer".
    triples: Reply with JSON only, with a list of [subject, relation, object] lists under "answer".
    cycle: >-
      Reply with JSON only. Under "answer" put "No" if there is none, or else the list of its nodes in order.
  words:  # what fills {side}, {corner}, {when} and {colour}
    side: {left: left, right: right, top: top, bottom: bottom}
    corner: {upper left: upper left, upper right: upper right, lower left: lower left, lower right: lower right}
    when: {before: before, after: after}
    colour: {red: red, orange: orange, yellow: yellow, green: green, blue: blue, purple: purple}
  forms:
    colour:
      node: What color is the node "{a}"?
      all: Which colors are the nodes filled with?
      count: With how many different colors are the nodes filled?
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
      every: What is written on each node of the graph?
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
      strong:
        terms: Are "{a}" and "{b}" strongly connected, that is, in one strongly connected component?
        plain: Moving only the way the arrows point, can you get from "{a}" to "{b}" and also back again?
    triples:
      node: Which facts have "{a}" as their subject or their object?
      every: What are all the facts in the graph?
    superlative:
      object: Which node is the object of the most "{r}" facts?
      subject: Which node is the subject of the most "{r}" facts?
      choice: Which is the subject or object of more "{r}" facts, "{a}" or "{b}"?
    conditional:
      both: Which films have both the fact "{r1}" "{a}" and the fact "{r2}" "{b}"?
      but_not: Which films have the fact "{r1}" "{a}" but not the fact "{r2}" "{b}"?
      year: Which films have the fact "{r1}" "{a}" and a release year {when} {year}?
