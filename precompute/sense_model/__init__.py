"""Trains the sense models that ship with semgraph. See docs/sense-model.md."""
