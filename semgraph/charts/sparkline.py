"""Bars small enough for a row of a table, as SVG."""

from collections.abc import Sequence
from html import escape

from semgraph.charts.style import GREY, RESIDUAL_COLOUR, colour

WIDTH, HEIGHT = 168, 36


def shares_sparkline(
    shares: Sequence[Sequence[float | None]], labels: Sequence[str], periods: Sequence[str]
) -> str:
    """Return a stacked bar for each period, from each sense's shares. A gap is an empty frame."""
    bars = []
    for t, period in enumerate(periods):
        now = [of_sense[t] for of_sense in shares]
        if all(share is None for share in now):
            gap = f'fill="transparent" stroke="{GREY}" stroke-dasharray="2 2" stroke-width="0.7"'
            bars.append(_bar(t, len(periods), 0.02, 0.96, gap, f"{period}: too few uses"))
            continue
        parts = [(share or 0.0, colour(s), labels[s]) for s, share in enumerate(now)]
        parts.append((1 - sum(share for share, _, _ in parts), RESIDUAL_COLOUR, "residual"))
        base = 0.0
        for share, fill, label in parts:
            if share > 0.004:
                title = f"{period}: {label}, {share:.0%}"
                bars.append(_bar(t, len(periods), base, share, f'fill="{fill}"', title))
            base += share
    return _svg(bars, "Shares of the senses in each period")


def frequency_sparkline(rates: Sequence[float], periods: Sequence[str]) -> str:
    """Return a bar for each period's uses per million words."""
    most, fill = max(*rates, 1e-9), f'fill="{GREY}"'
    bars = [
        _bar(t, len(periods), 0, max(rate / most, 0.02), fill, f"{period}: {rate:,.1f} per million")
        for t, (period, rate) in enumerate(zip(periods, rates, strict=True))
    ]
    return _svg(bars, "Uses per million words in each period")


def _bar(t: int, count: int, base: float, size: float, style: str, title: str) -> str:
    step = WIDTH / count
    return (
        f'<rect x="{(t + 0.05) * step:.1f}" y="{(1 - base - size) * HEIGHT:.1f}" '
        f'width="{0.9 * step:.1f}" height="{size * HEIGHT:.1f}" {style}>'
        f"<title>{escape(title)}</title></rect>"
    )


def _svg(bars: Sequence[str], description: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" role="img" '
        f'aria-label="{description}">{"".join(bars)}</svg>'
    )
