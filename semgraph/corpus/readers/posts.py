"""Take out of texts what the web left in them: entities, tags, links and deleted posts."""

import html
import html.entities

import polars as pl

ENTITY = r"&(?:amp;)*#?\w+;"
# These show that the other brackets of a text are tags too.
HTML = r"(?i)</(p|b|i|em|strong|div|span)>|<p>|<br ?/?>|<a href="
BREAK = r"(?i)</?(p|div|br|li|h\d)\b[^<>]*>"
TAG = r"</?[a-zA-Z][a-zA-Z\d]*(\s[^<>]*)?/?>"
# An address ends before the full stop or the bracket that follows it.
OPENING = (
    r"(?i:https?://|\bwww\.)|\b(?:[a-z\d-]+\.)+(?:com|org|net|edu|gov|co|ly|be|de|uk|io|tv|me)/"
)
# Chinese follows an address without a space, so only the letters of alphabets are part of one.
INSIDE = r"[!#-'*-;=?-~\p{Latin}\p{Cyrillic}\p{Greek}]"
ADDRESS = rf"(?:{OPENING})(?:{INSIDE}|\([!-'*-~]*\))*[[{INSIDE}&&[\w/=#]])]"
DELETED = ("[deleted]", "[removed]", "[deleted by user]", "[ Removed by Reddit ]")
ANY = r"&#?[[:word:]]+;|<[/a-zA-Z]|://|(?i:www)\.|\.[a-z]{2,3}/|\]\(/|^\["


def without_markup(texts: pl.Series) -> pl.Series:
    """Return the texts as their readers saw them. A deleted post becomes null.

    >>> without_markup(pl.Series(["Q&amp;A [here](https://a.org/b), or www.a.org."])).item()
    'Q&A here, or.'
    """
    marked = texts.str.contains(ANY).arg_true()
    if marked.is_empty():
        return texts
    text = pl.col("text")
    untagged = text.str.replace_all(BREAK, "\n\n").str.replace_all(TAG, "")
    found = texts.gather(marked).to_frame("text")
    found = found.select(text=pl.when(text.str.contains(HTML)).then(untagged).otherwise(text))
    entities = found["text"].str.extract_all(ENTITY).explode().drop_nulls().unique()
    if letters := {entity: _letter(entity) for entity in sorted(entities, key=len, reverse=True)}:
        found = found.select(text.str.replace_many(letters, leftmost=True))
    unlinked = text.str.replace_all(rf"!?\[([^\[\]]*)\]\((?:{ADDRESS}|/[^\s()]*)\)", "${1}")
    found = found.select(
        unlinked.str.replace_all(f" ?(?:<{ADDRESS}>|{ADDRESS})", "").str.strip_chars()
    )
    kept = found.select(pl.when(~text.is_in(["", *DELETED])).then(text))
    return texts.clone().scatter(marked, kept.to_series())


def _letter(entity: str) -> str:
    name = entity[1:]
    while name.startswith("amp;") and name != "amp;":  # escaped twice
        name = name.removeprefix("amp;")
    known = name.startswith("#") or name in html.entities.html5
    letter = html.unescape(f"&{name}") if known else f"&{name}"
    return letter.replace("\u200b", "").replace("\u00a0", " ")
