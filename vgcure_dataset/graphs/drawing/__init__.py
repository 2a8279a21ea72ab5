"""Pictures of graphs: layout, then geometry, then the legibility check, and only then paint."""
