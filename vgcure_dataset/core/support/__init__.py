"""Plumbing that knows nothing of graphs: errors, files, progress, seeds, text tables and worker processes."""
