"""The pictures of a word's neighbours over time."""
