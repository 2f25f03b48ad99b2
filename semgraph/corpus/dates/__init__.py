"""Dates as they are written, and the periods that they fall in."""
