"""The exceptions and warnings of the library."""


class Error(RuntimeError):
    """A failure, with the command line's message.

    Unless it `is_on_all_ranks`, other ranks may be waiting for this one.
    """

    def __init__(self, message: str, is_on_all_ranks: bool = True) -> None:
        super().__init__(message)
        self.is_on_all_ranks = is_on_all_ranks


class BadInput(Error, ValueError):  # noqa: N818 (the name in C++)
    """A fault in a problem, a file or an argument."""


class Interrupted(Error):  # noqa: N818
    """Another rank has stopped the run, as for Ctrl-C."""


class FluenceWarning(UserWarning):
    """What the command line would print as a warning."""
