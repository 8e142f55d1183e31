"""One file's way into a batch, or one answer's: what came in, and what became of it."""

from dataclasses import dataclass, field

from pipelines.imports.evenings import Answer
from pipelines.imports.staging import KIND, ROWS_A_RUN
from ulti_core.text.languages import Message, reworded

COUNTS = ("read", "accepted", "duplicate", "rejected", "mismatched", "replaced", "held")


@dataclass
class Run:
    number: int
    file: str
    digest: str
    answer: Answer | None
    is_repeat: bool = False  # the very file has been read in the same way
    is_answered: bool = False  # the answer made a difference
    read: int = 0
    accepted: int = 0
    rejected: int = 0
    mismatched: int = 0
    replaced: int = 0
    held: int = 0
    notes: list[str] = field(default_factory=list)
    questions: list[int] = field(default_factory=list)  # the held versions
    staked_matches: list[int] = field(default_factory=list)  # of the evenings that it added or changed

    @property
    def run_id(self) -> str:
        return f"{KIND}-{self.number}"

    @property
    def base(self) -> int:
        """Of its revisions and versions."""
        return self.number * ROWS_A_RUN

    @property
    def duplicate(self) -> int:
        return self.read - self.accepted - self.rejected - self.held

    def note(self, text: Message) -> None:
        self.notes.append(reworded(text, lambda each: f"{self.file}: {each}."))
