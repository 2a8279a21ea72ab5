"""The lmms-eval plugin: task files, their hooks, and two model backends."""
