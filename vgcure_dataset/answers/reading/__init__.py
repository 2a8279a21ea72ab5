"""Reading replies. A reader may see the question, but never the gold answer."""
