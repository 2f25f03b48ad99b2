"""Figures of when a sense changed, and of what may lie behind that."""
