"""Generating replies with a transformers model in this process, for the lmms-eval backend and for validation."""
