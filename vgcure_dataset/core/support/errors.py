"""The exceptions that users are meant to see, and pieces of messages."""


class VGCureError(Exception):
    """Bad input or a bad environment. The message is one line for each fault: the cause, then the remedy."""


class SuiteError(Exception):
    """A bug in a suite from another package. It is raised from that bug's exception, and shown with its traceback."""


def first_line(error: BaseException) -> str:
    """A library's error, short enough to quote inside one of our messages."""
    lines = str(error).strip().splitlines()
    return lines[0][:200] if lines else type(error).__name__


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "row"), counted(2036, "row")
    ('1 row', '2,036 rows')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
