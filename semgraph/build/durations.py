"""Lengths of time, in words."""


def spoken(seconds: float) -> str:
    """Return a length of time in its largest fitting unit.

    >>> spoken(50), spoken(7500), spoken(400_000)
    ('50 seconds', '2 hours', '5 days')
    """
    for name, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {name}"
    return f"{seconds:.0f} seconds"
