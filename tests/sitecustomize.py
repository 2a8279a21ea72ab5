"""Every Python that the tests start imports this, as their folder is on its path.

Python's collector would take a third of the time of importing torch, and walk all of it again at the exit.
"""

import atexit
import gc

gc.set_threshold(100_000)  # as in a build's workers
atexit.register(gc.freeze)
