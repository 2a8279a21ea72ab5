"""Reading replies. A reader may see the question, but never the gold answer, and gives no answer before a wrong one.

``reader.py`` has the steps that every reply goes through, and ``docs/adding-a-rule.md`` explains rules. In the
examples, ``read(answer_type, reply, question)`` is the answer that a reply is read as; the tests supply that function.

Every pattern takes time in proportion to the text, as models loop.
"""

# The version of the rules that read and grade a reply. Raise it whenever a reply may get another reading or score.
READING_VERSION = 4
