"""Corpora and downloads that are plain text with a layout of their own."""
