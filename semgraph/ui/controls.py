"""The settings that pages share. Each is kept in the URL."""

import re
from collections.abc import Mapping
from functools import partial

import streamlit as st

from semgraph.settings import Layers
from semgraph.study import Study
from semgraph.ui import address

METHODS = {"usage": "Sort uses", "components": "Graph islands"}
METHOD_HELP = (
    "**Sort uses** groups the word's real uses into senses, and a share is a part of the uses. "
    "**Graph islands** (connected components) takes the word out of its graph and counts each "
    "island as a sense, and a share is a part of the neighbours."
)
DEEPEST, MOST_NEIGHBOURS = 3, 30
ADDED_LAYER = (1, 1)


def choose_option(
    name: str,
    label: str,
    options: Mapping[str, str],
    default: str | None = None,
    help: str = "",
    labelled: bool = True,
) -> str:
    """Draw a row of buttons, one of which is on. `options` has the label of each."""
    chosen = address.recall_option(name, list(options), default)
    st.segmented_control(
        label, list(options), format_func=options.__getitem__, required=True, help=help or None,
        label_visibility="visible" if labelled else "collapsed", **address.bound(name, chosen),
    )  # fmt: skip
    return chosen


def choose_method(study: Study) -> str:
    return choose_option("method", "Find senses by", METHODS, study.settings.method, METHOD_HELP)


def choose_layers(study: Study) -> Layers:
    """Draw the button behind which the depth and each layer's two k are set."""
    text = address.recall("layers")
    layers = study.settings.layers
    if re.fullmatch(r"\d{1,3}\+\d{1,3}(,\d{1,3}\+\d{1,3}){0,5}", text):
        layers = tuple((int(a), int(b)) for a, b in re.findall(r"(\d+)\+(\d+)", text))

    def record(changed: Layers) -> None:
        text = ",".join(f"{a}+{b}" for a, b in changed)
        address.remember(layers=None if changed == study.settings.layers else text)

    def set_depth(depth: int) -> None:
        record((*layers, *study.settings.layers[len(layers) :], *[ADDED_LAYER] * depth)[:depth])

    def set_k(layer: int, side: int, k: int) -> None:
        pair = (k, layers[layer][1]) if side == 0 else (layers[layer][0], k)
        record((*layers[:layer], pair, *layers[layer + 1 :]))

    with st.popover("Graph size"):
        st.segmented_control(
            "Layers of neighbours", range(1, max(DEEPEST, len(layers)) + 1), required=True,
            **address.bound("depth", len(layers), set_depth),
        )  # fmt: skip
        for layer, pair in enumerate(layers):
            with st.container(horizontal=True):
                for side, kind in enumerate(("in similar contexts", "used in its place")):
                    st.number_input(
                        f"Layer {layer + 1}: {kind}", 0, max(MOST_NEIGHBOURS, pair[side]),
                        width=180,
                        **address.bound(f"k{layer}{side}", pair[side], partial(set_k, layer, side)),
                    )  # fmt: skip
        st.caption("Each number is how many neighbours a word of the layer before brings in.")
        st.button("Reset", on_click=record, args=(study.settings.layers,))
    return layers
