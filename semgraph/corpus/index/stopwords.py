"""Function words, which stay out of neighbours, word vectors and the ranked vocabulary."""

import tomllib
from functools import cache
from pathlib import Path

from semgraph.corpus.grammar.segmenting import check_segmenter
from semgraph.errors import CorpusError, Message


@cache
def _languages() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def language_names() -> dict[str, str]:
    """Return the name of each language that can be studied, by its code."""
    return {code: language["name"] for code, language in _languages().items()}


@cache
def stopwords(language: str) -> frozenset[str]:
    """Return a language's stop words."""
    return frozenset(_languages()[language]["words"].split())


def check_language(language: str) -> None:
    """Raise `CorpusError` unless a language's texts can be indexed here."""
    names = language_names()
    if language not in names:
        meant = [code for code, name in names.items() if name.lower() == language.lower()]
        advice = f"Give one of these codes with {{language}}: {', '.join(sorted(names))}."
        raise CorpusError(
            Message(
                f"There is no language with the code {language!r}.",
                f"Give its code with {{language:{meant[0]}}}." if meant else advice,
            )
        )
    check_segmenter(language)
