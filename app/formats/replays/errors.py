"""Errors for a replay that cannot be read."""

from dataclasses import dataclass

from app.engine.errors import N_, DomainError


@dataclass
class UnsupportedReplayError(DomainError):
    format_name: str  # such as "EVF 2"

    message = N_(
        "Replays in the format %(format_name)s cannot be read. AVF, RMV 1 and 2, EVF 3 and 4, and "
        "RAWVF can."
    )


@dataclass
class MvfReplayError(DomainError):
    message = N_(
        "This replay is in the format MVF, from Minesweeper Clone, which cannot be read. Convert "
        "it to RAWVF and open that."
    )


@dataclass
class ReplayTooLargeError(DomainError):
    max_bytes: int

    message = N_("A replay may be up to %(max_megabytes)d MB.")

    @property
    def max_megabytes(self) -> int:
        return self.max_bytes // 10**6


@dataclass
class TruncatedReplayError(DomainError):
    message = N_("This replay is cut short. Copy or download it again.")


@dataclass
class DamagedReplayError(DomainError):
    message = N_("This replay is damaged, and cannot be read.")


@dataclass
class UnsupportedVariantError(DomainError):
    """The game used a variant, such as one that moves mines or chords automatically."""

    message = N_(
        "This game was played in a variant with other rules, so it cannot be replayed here."
    )


@dataclass
class UnfinishedReplayError(DomainError):
    message = N_("This game is unfinished: the replay stops before it is won or lost.")


@dataclass
class ReplayMismatchError(DomainError):
    message = N_(
        "The clicks in this replay do not lead to its result. It is damaged, or was played with "
        "other rules."
    )


@dataclass
class NotAReplayError(DomainError):
    """A file in a multi-file upload is not a replay."""

    message = N_(
        "This is not an AVF, RMV, EVF or RAWVF replay. Open boards and screenshots one at a time."
    )


@dataclass
class TooManyReplaysError(DomainError):
    limit: int

    message = N_("Send at most %(limit)d replays at a time.")


@dataclass
class ImportTimeoutError(DomainError):
    """Earlier replays in the same request exhausted its time limit."""

    message = N_("The replays before this one took too long. Open it again.")
