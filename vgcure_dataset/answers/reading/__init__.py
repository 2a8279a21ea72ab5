"""Reading replies. A reader may see the question, but never the gold answer, and gives no answer before a wrong one.

``reader.py`` has the order of the steps. Every pattern takes time in proportion to the text, as models loop.
"""
