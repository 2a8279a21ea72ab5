"""Reading arguments that several commands take."""

import json
from collections.abc import Sequence

from ..core.support.errors import VGCureError


def _value(text: str) -> object:
    try:
        return json.loads(text.lower() if text in ("True", "False") else text)
    except ValueError:
        return text


def named_values(flag: str, options: Sequence[str] | None) -> dict[str, object]:
    """Repeated ``NAME=VALUE`` options. A value is JSON if it can be, and otherwise text."""
    found = {}
    for option in options or ():
        name, equals, text = option.partition("=")
        if not equals:
            raise VGCureError(f"{flag} {option!r} has no value; write it as NAME=VALUE.")
        found[name] = _value(text)
    return found
