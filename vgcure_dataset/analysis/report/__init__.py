"""Showing results and rows: tables in each format, figures, the offline page, and contact sheets."""
