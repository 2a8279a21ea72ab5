"""Reading replies and scoring them. A parser may see the question, but never the gold answer."""
