"""How long-running work tells its caller what it is doing."""


class Progress:
    """Says nothing. The command line passes a subclass that writes to stderr."""

    def note(self, message: str) -> None:
        """Something that the user should read, on a terminal or not."""

    def update(self, task: str, done: int = 0, total: int | None = None) -> None:
        """How far the current task has come."""


class KeptNotes(Progress):
    """For work that is cached, whose notes must be repeated."""

    def __init__(self) -> None:
        self.notes: list[str] = []

    def note(self, message: str) -> None:
        self.notes.append(message)


SILENT = Progress()
