"""The errors that opdoc reports to its user as one message."""


class OpdocError(Exception):
    """opdoc could not answer: bad usage, unreadable input, no such op or device."""

    exit_status = 2


class OpError(OpdocError):
    """The op ran and failed: it raised an error, aborted, hung or ran out of memory."""

    exit_status = 1
