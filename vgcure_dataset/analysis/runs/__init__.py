"""From files of replies to runs.

``gather.read_runs`` is the way in. It has each file read by the reader for its kind (such as ``lmms_logs`` or
``bare_replies``), joins the files of one run, and has ``matching`` find their rows and dataset.
"""
