"""The exceptions whose messages are shown to users."""


class OctportError(Exception):
    """An operation failed. The message names the cause, and the command exits with status 2."""


class OriginalFailedError(OctportError):
    """The original failed in Octave on an example, so there is no expected result."""


class OriginalTimeoutError(OriginalFailedError):
    """The original exceeded the timeout on an example."""
