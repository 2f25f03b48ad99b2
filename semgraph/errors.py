"""The errors that users are meant to read."""


class SemgraphError(Exception):
    """Something that the user can put right. The message says what, where and how."""


class CorpusError(SemgraphError):
    """The dated texts cannot be read or divided into periods."""


class ModelError(SemgraphError):
    """A language model cannot be fetched or used."""


class StudyError(SemgraphError):
    """A study cannot be opened or written."""


class WordError(SemgraphError):
    """A word is not in the study. `suggestions` holds near spellings that are."""

    def __init__(self, message: str, suggestions: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.suggestions = suggestions
