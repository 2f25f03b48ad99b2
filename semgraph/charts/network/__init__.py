"""A word's graph as a picture."""
