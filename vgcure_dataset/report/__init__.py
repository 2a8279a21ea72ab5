"""From run logs to tables, figures and one offline page."""
