"""A word's history, put together from what a study holds. Nothing here needs torch."""
