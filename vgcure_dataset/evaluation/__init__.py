"""``vgcure eval``: from a model's name to its scores, through Inspect for an API, or lmms-eval for local weights."""
