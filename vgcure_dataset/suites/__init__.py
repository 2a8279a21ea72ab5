"""Our own suites, one folder each. ``pyproject.toml`` registers them as anyone else's would be."""
