"""The graph value, and the places that graphs come from."""
