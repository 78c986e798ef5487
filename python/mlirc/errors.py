"""The package's exceptions."""


class CompileError(Exception):
    """A build failed. The message holds the compiler's diagnostics."""


class Error(Exception):
    """A compiled function raised an error, or failed a check. The message starts with the source location."""

    def __init__(self, message: str, code: int = -1) -> None:
        super().__init__(message)
        self.code = code
