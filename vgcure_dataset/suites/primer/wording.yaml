# Every word that a model is sent about this suite's pictures. docs/reference/building.md says how to change them.

primer:
  neighbors:
    # It is the whole prompt. The name comes last, so that a picture's rows share the rest when they are packed.
    question: In brackets, list the nodes joined to {a}.
