"""From files of replies to scores, comparisons and tables, as data. ``report`` shows them."""
