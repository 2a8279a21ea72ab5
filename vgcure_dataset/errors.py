"""The one exception that users are meant to see."""


class VGCureError(Exception):
    """Bad input or a bad environment. The message is one line: the cause, then the remedy."""


def first_line(error: BaseException) -> str:
    """A library's error, short enough to quote inside one of our messages."""
    lines = str(error).strip().splitlines()
    return lines[0][:200] if lines else type(error).__name__
