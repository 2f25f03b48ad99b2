"""A word's report, pictures, graphs and numbers, as files that need no semgraph to open."""

from semgraph.export.describing import methods
from semgraph.export.files import uses_table, word_files
from semgraph.export.reporting import report
from semgraph.export.writing import export_word, zipped

__all__ = ["export_word", "methods", "report", "uses_table", "word_files", "zipped"]
