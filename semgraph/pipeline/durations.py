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


def roughly(seconds: float) -> str:
    """Return a forecast, no more exactly than it is known.

    >>> [roughly(seconds) for seconds in (20, 70, 400, 2290, 7500)]
    ['under a minute', 'about a minute', 'about 7 minutes', 'about 40 minutes', 'about 2 hours']
    """
    if seconds < 90:
        return "under a minute" if seconds < 50 else "about a minute"
    step = 60 if seconds < 900 else 300
    return f"about {spoken(step * round(seconds / step))}"
