"""One module for each answer type, with its reader, its grading and its metrics."""
