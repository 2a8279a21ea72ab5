"""A harness for people: one offline page that asks a sample of rows, and saves a file for ``runs.quiz_replies``."""
