"""Fields of a frozen dataclass that are worked out when they are first read.

A page shows one period of a word first, and need not wait for a hundred others.
"""

from collections.abc import Callable
from dataclasses import fields
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar, cast

Value = TypeVar("Value")


class _Later:
    __slots__ = ("args", "work")

    def __init__(self, work: Callable[..., Any], args: tuple[Any, ...]) -> None:
        self.work, self.args = work, args


class Patient:
    """A dataclass of this kind takes `later(...)` for any field, and gives the value when read.

    >>> from dataclasses import dataclass
    >>> @dataclass(frozen=True)
    ... class Box(Patient):
    ...     content: None
    >>> box = Box(later(print, "Now"))
    >>> box.content, box.content
    Now
    (None, None)
    """

    if not TYPE_CHECKING:  # or any misspelt field would pass

        def __getattribute__(self, name):
            value = object.__getattribute__(self, name)
            if type(value) is _Later:
                value = vars(self)[name] = value.work(*value.args)
            return value


def later(work: Callable[..., Value], *args: Any) -> Value:
    return cast(Value, _Later(work, args))


def completed_later(kind: type[Value], whole: Callable[[], Value], **known: Any) -> Value:
    """Return a `kind` with the `known` fields, which takes any other from `whole()`."""
    whole = cache(whole)
    names = (field.name for field in fields(cast(Any, kind)))
    return kind(**{name: later(lambda n: getattr(whole(), n), name) for name in names} | known)
