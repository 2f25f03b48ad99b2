"""The widgets that pages share."""

# Plotly and polars use these if they are in `sys.modules`, even while another session's thread is
# halfway through importing them. Every page waits here until they are whole.
import pandas  # noqa: F401
import pyarrow  # noqa: F401
