"""Neighbourhoods, clusters, alignment and shares: plain NetworkX, with no model."""
