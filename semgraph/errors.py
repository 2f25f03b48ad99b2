"""The errors and remarks that users are meant to read."""

import re
from collections.abc import Mapping

SETTING = re.compile(r"\{(\w+):?([^}]*)\}")


class Message(str):
    """A fact, and sentences of advice that name settings, as `{periods}` or `{language:de}`.

    As a string it names them as the command's options. Other interfaces call `worded`.

    >>> message = Message("It is German.", "Set {language:de}.", "Or give {model}.")
    >>> message, worded(message, {"language": "“Language”"})
    ('It is German. Set --language de. Or give --model.', 'It is German. Set “Language”.')
    """

    fact: str
    advice: tuple[str, ...]

    def __new__(cls, fact: str, *advice: str) -> "Message":
        def option(match: re.Match[str]) -> str:
            return f"--{match[1].replace('_', '-')} {match[2]}".strip()

        self = super().__new__(cls, " ".join([fact, *(SETTING.sub(option, s) for s in advice)]))
        self.fact, self.advice = fact, advice
        return self


def as_message(said: str | Exception) -> Message:
    text = said.args[0] if isinstance(said, Exception) else said
    return text if isinstance(text, Message) else Message(text)


def settings_named(said: str | Exception) -> dict[str, str]:
    """Return the settings that a message advises on, each with the value suggested, or ""."""
    return dict(SETTING.findall(" ".join(as_message(said).advice)))


def worded(said: str | Exception, controls: Mapping[str, str]) -> str:
    """Return a message for an interface with these controls, less advice that it cannot take."""
    message = as_message(said)
    usable = (s for s in message.advice if all(n in controls for n, _ in SETTING.findall(s)))
    return " ".join([message.fact, *(SETTING.sub(lambda m: controls[m[1]], s) for s in usable)])


class SemgraphError(Exception):
    """Something that the user can put right. The message says what, where and how."""


class CorpusError(SemgraphError):
    """The dated texts cannot be read or divided into periods."""


class ModelError(SemgraphError):
    """A language model cannot be fetched or used."""


class StudyError(SemgraphError):
    """A study cannot be opened or written."""


class OutdatedStudyError(StudyError):
    """The study's senses come from a model that is gone, so it can read no further words."""


class WordError(SemgraphError):
    """A word is not in the study. `suggestions` holds near spellings that are."""

    def __init__(self, message: str, suggestions: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.suggestions = suggestions
