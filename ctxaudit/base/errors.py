"""Failures that reach the user as a message, never as a traceback."""


class CtxauditError(Exception):
    """The job could not be done. The command line prints the message and exits 2."""


class Unreadable(CtxauditError):
    """One file cannot be read safely. `reason` completes the sentence "The file ..."."""

    def __init__(self, path: str, reason: str, fix: str) -> None:
        super().__init__(f"{path} {reason}. {fix}")
        self.path = path
        self.reason = reason
        self.fix = fix
