"""One figure a file, with no Streamlit: each works in a notebook as it does in a page."""

from importlib import import_module
from typing import Any

# Imported when first asked for, since commands that draw nothing use this package's wording.
_HOMES = {
    "cloud_figure": "neighbours.cloud",
    "connectivity_chart": "connectivity",
    "curves_chart": "findings.curves",
    "flow_chart": "flow",
    "frequency_chart": "frequency",
    "heatmap_figure": "neighbours.heatmap",
    "held_chart": "findings.held",
    "lines_figure": "neighbours.lines",
    "map_figure": "neighbours.map",
    "network_chart": "network.figure",
    "save": "printing.picture",
    "shares_chart": "shares",
    "stacked_shares_chart": "stacked_shares",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
