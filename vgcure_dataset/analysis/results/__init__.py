"""From runs to numbers.

``scored`` reads and grades each reply. ``measuring``, ``comparisons``, ``leaderboard`` and ``failures`` then give lines
of one tidy table, which ``tidy`` defines. Whatever ``report`` shows is a view of those lines.
"""
