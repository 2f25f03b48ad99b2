"""Quick clicks, sent as the browser sends them. AppTest has no public way to do that."""

import json

import pytest
from streamlit.proto.WidgetStates_pb2 import WidgetState, WidgetStates
from streamlit.testing.v1 import AppTest


def script():
    import streamlit as st
    from streamlit.runtime.scriptrunner import RerunData, get_script_run_ctx

    from semgraph.ui import address
    from semgraph.ui.component import mount
    from semgraph.ui.page import draw_top

    def click_again():
        get_script_run_ctx().script_requests.request_rerun(RerunData())

    if st.session_state.get("on a page"):
        draw_top("Word")
    done = st.session_state.setdefault("done", [])
    st.button("Click again", on_click=click_again)
    if not st.session_state.get("closed"):
        mount("actions", "dialog", {}, act=done.append)
        st.text_input("Word", **address.bound("word", "post"))
    if st.session_state.get("forget"):
        st.session_state.clear()


class Tab:
    def __init__(self):
        self.app = AppTest.from_function(script, default_timeout=120).run()
        [component] = self.app.get("bidi_component")
        self.id, self.inbox = component.proto.id, json.loads(component.proto.json)["inbox"]
        self.events = []

    def tell(self, value, name="act"):
        number = len(self.events) + 1
        self.events.append({"inbox": self.inbox, "number": number, "name": name, "value": value})

    def send(self, *others):
        """Return all that the server has done so far."""
        state = WidgetState(id=self.id, json_value=json.dumps({"events": self.events}))
        assert not self.app._run(WidgetStates(widgets=[*others, state])).exception
        return self.app.session_state["done"]


@pytest.fixture
def tab():
    return Tab()


def test_clicks_that_share_a_request_are_handled_in_order_and_once(tab):
    tab.tell("merge")
    tab.tell("a period that no one follows", "period")
    tab.tell("undo")
    assert tab.send() == tab.send() == ["merge", "undo"]
    tab.tell("undo")
    assert tab.send() == ["merge", "undo", "undo"]


def test_a_click_that_arrives_after_its_dialog_has_closed_is_handled_once(tab):
    tab.app.session_state["closed"] = True
    assert "dialog" not in tab.app.run().session_state
    tab.tell("move")
    assert tab.send() == tab.send() == ["move"]


def test_a_click_whose_run_the_next_click_stops_is_handled_by_the_next_run(tab, monkeypatch):
    monkeypatch.setattr("semgraph.ui.page._menu", lambda title: None)
    tab.app.session_state["on a page"] = tab.app.session_state["closed"] = True
    tab.tell("move")
    assert tab.send(WidgetState(id=tab.app.button[0].id, trigger_value=True)) == ["move"]


def test_a_restarted_server_repeats_no_click(tab):
    tab.tell("merge")
    restarted = Tab()
    restarted.events = tab.events
    restarted.tell("undo")
    assert restarted.send() == ["undo"]


def test_a_box_of_the_last_study_is_not_heard(tab):
    typed = WidgetState(id=tab.app.text_input[0].id, string_value="power")
    tab.app.session_state["forget"] = True
    tab.app.run()
    assert tab.send(typed) == [] and "word" not in tab.app.query_params
