"""The lmms-eval plugin: task files, their hooks, and three model backends."""
