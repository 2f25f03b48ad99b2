"""Words in Chinese and Japanese, which are written without spaces."""

from collections.abc import Callable, Iterator
from functools import cache
from importlib.util import find_spec
from typing import Any

from semgraph.errors import CorpusError

SEGMENTERS = {"zh": "rjieba", "ja": "janome"}
Segment = Callable[[str], Iterator[tuple[str, str, str]]]
CHINESE = {
    "nr": "PROPN", "ns": "PROPN", "nt": "PROPN", "nz": "PROPN", "vn": "NOUN", "an": "NOUN",
    "n": "NOUN", "v": "VERB", "a": "ADJ", "d": "ADV",
}  # fmt: skip
JAPANESE = {
    "名詞,固有名詞": "PROPN", "名詞,形容動詞語幹": "ADJ", "名詞,代名詞": "PRON", "名詞,数": "NUM",
    "名詞": "NOUN", "動詞": "VERB", "形容詞": "ADJ", "副詞": "ADV",
}  # fmt: skip


def check_segmenter(language: str) -> None:
    if language in SEGMENTERS and not find_spec(SEGMENTERS[language]):
        raise CorpusError(
            "Chinese and Japanese texts must be cut into words, and what does that is not "
            f"installed. Install it with: pip install {SEGMENTERS[language]}"
        )


@cache
def segmenter(language: str) -> Segment:
    """Return what yields each piece of a sentence, with its lemma and part of speech."""
    check_segmenter(language)
    if language == "zh":
        import rjieba

        return lambda text: ((word, word, _pos(tag, CHINESE)) for word, tag in rjieba.tag(text))

    from janome.tokenizer import Tokenizer

    tokenize: Callable[[str], Iterator[Any]] = Tokenizer().tokenize
    return lambda text: (
        (token.surface, token.base_form, _pos(token.part_of_speech, JAPANESE))
        for token in tokenize(text)
    )


def _pos(tag: str, names: dict[str, str]) -> str:
    return next((name for start, name in names.items() if tag.startswith(start)), "X")
