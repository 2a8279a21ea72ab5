"""Putting rows to a model or a person: what a fair run is, and the harnesses that make one."""
