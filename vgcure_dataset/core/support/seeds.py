"""Randomness and digests that depend on their arguments alone."""

import hashlib
import json
from random import Random


def digest(*parts: object, length: int = 16) -> str:
    """A hex digest of JSON-serialisable values, the same in every process."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:length]


def seeded(*parts: object) -> Random:
    """A generator of its own for each distinct list of parts."""
    return Random(int(digest(*parts), 16))
