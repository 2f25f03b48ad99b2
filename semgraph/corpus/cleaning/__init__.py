"""Scanned text and old spellings."""
