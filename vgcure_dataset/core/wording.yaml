# The words that every suite shares. docs/reference/building.md says how to change them.

# What VGCURE_INPUT=text puts in place of a description, and VGCURE_INPUT=both adds to it.
text:
  description: >-
    A graph is written out here. "X -[R]-> Y" is an arrow from X to Y with relation R, and "X -[R]- Y" is
    an edge without a direction. "X -- Y" is an edge with no direction or relation.
  reading: An arrow from X to Y with relation R reads "Y is R of X".
  nodes: "Nodes: {nodes}"
  edges: "Edges:"
  no_edges: "Edges: none"

# What VGCURE_PROMPT=reason adds after each prompt.
prompt:
  reason: >-
    But first, reason step by step. Then end with a line of its own that starts with "Answer:", followed by your answer
    in the form that is asked for above.
