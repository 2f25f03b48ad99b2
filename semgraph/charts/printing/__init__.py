"""Draw our plotly figures as SVG and PNG with matplotlib, since plotly's own export needs Chrome.

It covers scatter, bar and heatmap traces, shapes, annotations and subplots. Lengths are plotly's
pixels, of which 96 make an inch.
"""
