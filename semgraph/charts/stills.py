"""The periods of an animated figure, each as a figure that stands still."""

from html import unescape

import plotly.graph_objects as go


def frame_names(figure: go.Figure) -> list[str]:
    """Return the period of each frame, as its slider names it. Most figures have none."""
    return [unescape(step.label) for slider in figure.layout.sliders for step in slider.steps]


def still(figure: go.Figure, frame: int) -> go.Figure:
    """Return one frame, with its period as the title in place of the slider."""
    traces = figure.frames[frame].data
    fixed = go.Figure([*traces, *figure.data[len(traces) :]], figure.layout)
    fixed.layout.sliders = fixed.layout.updatemenus = ()
    return fixed.update_layout(title=figure.layout.sliders[0].steps[frame].label)
