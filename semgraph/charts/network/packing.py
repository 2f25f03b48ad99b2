"""Networks as a page receives them. It gets every period at once, so each style is sent once."""

from typing import Any

from pyvis.network import Network


class Packer:
    """`unpack` in the page's `view.js` undoes this."""

    def __init__(self) -> None:
        self.styles: list[dict[str, Any]] = []
        self._numbers: dict[str, int] = {}

    def pack(self, drawn: Network) -> dict[str, list[list[Any]]]:
        """Return rows of `[id, x, y, style]` and `[from, to, similarity, style]`, by number."""
        rows = {node["id"]: row for row, node in enumerate(drawn.nodes)}
        nodes = [
            [n["id"], round(n["x"], 1), round(n["y"], 1), self._style(n, "id", "label", "x", "y")]
            for n in drawn.nodes
        ]
        edges = [
            [
                rows[e["from"]],
                rows[e["to"]],
                e["similarity"],
                self._style(e, "from", "to", "similarity"),
            ]
            for e in drawn.edges
        ]
        return {"nodes": nodes, "edges": edges}

    def _style(self, attributes: dict[str, Any], *own: str) -> int:
        style = {name: value for name, value in attributes.items() if name not in own}
        number = self._numbers.setdefault(repr(style), len(self.styles))
        if number == len(self.styles):
            self.styles.append(style)
        return number
