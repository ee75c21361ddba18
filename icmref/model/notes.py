"""Notes: the sentences that go with an answer, without their capital and their stop."""


class WarningNote(str):
    """A note that casts doubt on the input or the answer.

    Programs get notes as text, and tell a warning by its first word. Reports use the type and `reason`.
    """

    reason: str

    def __new__(cls, reason: str) -> "WarningNote":
        note = super().__new__(cls, f"warning: {reason}")
        note.reason = reason
        return note

    def __reduce__(self) -> tuple[type["WarningNote"], tuple[str]]:
        """A copy, as a worker process sends back, starts from the reason."""
        return WarningNote, (self.reason,)


class UnreadNote(str):
    """A note of a part of the input that is not read. Like a warning, it is shown even where other notes are not."""
