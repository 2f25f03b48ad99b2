"""Builds and single words, timed beside an earlier version and plain transformers scripts."""
