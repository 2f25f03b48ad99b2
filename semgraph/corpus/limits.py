"""How much can be read. docs/corpus.md states these limits."""

from semgraph.errors import CorpusError, Message

LONGEST_DOCUMENT = 20_000_000  # characters
LARGEST_UNPACKED = 20_000_000_000  # bytes, for one archive
LARGEST_WHOLE = 2_000_000_000  # bytes, for a file that cannot be read in parts
MOST_PERIODS = 400


def too_long(where: str, advice: str = "") -> CorpusError:
    return CorpusError(
        f"{where} has more than {LONGEST_DOCUMENT:,} characters, the limit for one document. "
        f"Divide it into several{advice}."
    )


def check_unpacked(name: str, size: int) -> None:
    if size > LARGEST_UNPACKED:
        raise CorpusError(
            f"{name} unpacks to more than {LARGEST_UNPACKED / 1e9:g} GB, the limit for one "
            "archive. Unpack it yourself, or divide it into several."
        )


def check_whole(name: str, size: int) -> None:
    if size > LARGEST_WHOLE:
        raise CorpusError(
            f"{name} holds more than {LARGEST_WHOLE / 1e9:g} GB, the limit for a file of its kind. "
            "Divide it into several, or save it as CSV, JSON Lines or Parquet."
        )


def out_of_memory(name: str) -> CorpusError:
    return CorpusError(
        f"{name} does not fit in this computer's memory. Divide it into several, or save it as "
        "CSV, JSON Lines or Parquet."
    )


def check_periods(count: int, advice: str) -> None:
    if count > MOST_PERIODS:
        raise CorpusError(
            Message(f"That makes {count:,} periods, and the limit is {MOST_PERIODS}.", advice)
        )
