"""Tables of neighbours, in which a click opens sentences."""

from collections.abc import Iterable
from html import escape

from semgraph.ui.component import mount
from semgraph.ui.picking import Clicked, pick
from semgraph.words.history import History


def sentence_button(markup: str, **asked: str) -> str:
    """Return a button for `show_lists`, which asks for the sentences of a `Clicked`."""
    data = " ".join(f'data-{name}="{escape(value)}"' for name, value in asked.items())
    return f'<button {data} title="Sentences from {escape(asked["period"])}">{markup}</button>'


def neighbour_buttons(neighbours: Iterable[dict], word: str) -> str:
    def button(row: dict) -> str:
        name = escape(row["neighbour"])
        markup = f"<b>{name}</b>" if row["layer"] == 1 else name
        return sentence_button(markup, word=word, period=row["period"], neighbour=row["neighbour"])

    return ", ".join(map(button, neighbours))


def show_lists(key: str, markup: str, *histories: History) -> None:
    def pressed(asked: dict[str, str]) -> None:
        for history in histories:
            if history.key == asked["word"]:
                word, period = asked["word"], asked["period"]
                pick(Clicked(word, period, asked.get("sense"), asked.get("neighbour"), history))

    mount("links", key, {"markup": f'<div class="sg-lists">{markup}</div>'}, press=pressed)
