"""Function words, which are left out of the index."""

from functools import cache

import stop_words

from semgraph.errors import CorpusError, Message

# The published English lists hold content words (computer, interest, bill, web) whose change is
# what users come to see. This one keeps to the closed classes.
ENGLISH = """
a an the this that these those each every either neither some any no all both few many much more
most less least other others another such same own several enough
i me my mine myself we us our ours ourselves you your yours yourself yourselves thou thee thy thine
ye he him his himself she her hers herself it its itself they them their theirs themselves
who whom whose which what whatever whoever whichever when whenever where wherever why how
anybody anyone anything everybody everyone everything nobody none nothing somebody someone something
am is are was were be been being have has had having hath do does did doing done doth
can cannot could may might must ought shall should will would
about above across after against along amid among amongst around as at before behind below beneath
beside besides between beyond by despite down during except for from in into of off on onto out over
per since than through throughout till to toward towards under until unto up upon via vs with within
without and or but nor yet so if because although though unless whether while whilst whereas
not only also too very just even ever never again already still then there here now thus hence
however therefore moreover furthermore nevertheless rather quite else almost
hereby herein hereof herewith thereby therein thereof thereon thereto whereby wherein whereof
one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty sixty
seventy eighty ninety hundred thousand million billion mr mrs ms dr etc
"""
GERMAN_TOO = """
seyn sey seyen sei seien wäre wären wurde wurden ward worden hätte hätten konnte konnten könne
mußte mußten müsse sollten wollten mag möchte darf bey beim schon immer mehr eben gar wohl je denen
deren dabei davon darauf daran darin dafür daraus darüber sowohl seit jedoch ab nie etwa viele
vielen beide beiden zwei drei vier fünf sechs sieben neun zehn hundert tausend
"""


@cache
def stopwords(language: str) -> frozenset[str]:
    """Return a language's stop words."""
    if language == "en":
        return frozenset(ENGLISH.split())
    more = GERMAN_TOO.split() if language == "de" else []
    return frozenset([*stop_words.get_stop_words(language), *more])


def check_language(language: str) -> None:
    """Raise `CorpusError` unless there are both lemmas and stop words for a language."""
    import simplemma

    try:
        simplemma.is_known("a", language)
        stopwords(language)
    except (ValueError, stop_words.StopWordError):
        raise CorpusError(
            Message(
                f"There are no lemmas and stop words for the language {language!r}.",
                "Give a two-letter code, such as en, de, fr, es, it or nl, with {language}.",
            )
        ) from None
