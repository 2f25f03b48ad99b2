"""Upload a corpus, check how it will be read, and start its build."""

import time
from collections.abc import Callable
from typing import Any

import streamlit as st

from semgraph.corpus.dates.folders import FOLDER
from semgraph.errors import SemgraphError, settings_named
from semgraph.settings import FEWEST_USES
from semgraph.ui import address, hosting
from semgraph.ui.studies import growing
from semgraph.ui.studies.upload_report import show_forecast, show_rows, show_sizes
from semgraph.ui.text import heading, note, notice, plain_errors
from semgraph.workspace import builds, checking, studies, uploads
from semgraph.workspace.choices import LABELS, Choices, for_page, languages
from semgraph.workspace.preview import Preview
from semgraph.workspace.studies import Listed

PRESETS = {"quick": "Quick, for a first look", "default": "Default, to publish"}
ORDERS = {"dmy": "Day first: 31/12/1990", "mdy": "Month first: 12/31/1990"}
ENCODINGS = {
    "cp1252": "Western European (Windows)", "mac_roman": "Western European (Mac)",
    "cp1250": "Central European (Windows)", "iso8859_2": "Central European (ISO)",
    "cp1251": "Cyrillic (Windows)", "koi8_r": "Cyrillic (KOI8-R)", "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)", "cp1255": "Hebrew (Windows)", "cp1256": "Arabic (Windows)",
    "cp1257": "Baltic (Windows)", "cp850": "Western European (DOS)", "cp932": "Japanese (Windows)",
    "euc_jp": "Japanese (EUC)", "gb18030": "Simplified Chinese", "big5": "Traditional Chinese",
    "cp949": "Korean", "utf-8": "UTF-8",
}  # fmt: skip
PERIODS_HELP = f"{growing.PERIODS_HELP} Leave it empty to have up to eight chosen for you."
USES_HELP = "The most that are read in each period. More give narrower intervals, and take longer."
STOP_WORDS_HELP = "Your own list, with spaces or commas. These words are never neighbours."
WORDS_HELP = (
    "These words are read most closely, and can be opened first. Any other word can be looked "
    "up later. Leave it empty to have twelve suggested."
)


def show_uploader() -> None:
    note(
        "A table with a date and a text in each row (CSV, Excel, JSON or Parquet), or text, Word, "
        "PDF, HTML, TEI or CoNLL-U files with a year in their names. Zip a folder to keep its "
        "subfolders."
    )
    files = st.file_uploader(
        "Files or a zip", accept_multiple_files=True, label_visibility="collapsed",
        max_upload_size=uploads.LARGEST_UPLOAD // uploads.MB,
        key=f"files-{st.session_state.setdefault('uploads', 0)}",
    )  # fmt: skip
    where = "this computer" if hosting.private() else "the server"
    note(f"{uploads.limits()} Your texts stay on {where}.")
    if st.button("Preview", type="primary", disabled=not files):
        try:
            with st.spinner("Unpacking…"):
                listed = uploads.receive([(file.name, file) for file in files])
        except SemgraphError as error:
            notice(hosting.told(error), "problem")
        else:
            st.session_state["uploads"] += 1  # only a new key empties the box
            address.remember(upload=listed.id)
            st.rerun()


def show_form(listed: Listed) -> None:
    plan = builds.plan_of(listed.upload)
    with st.container(horizontal=True, vertical_alignment="center"):
        heading("Build it again" if listed.opens else "Check how your corpus is read", 1)
        growing.offer_to_take_out(listed)
        st.button("Back to the studies", on_click=lambda: address.remember(upload=None))
    if builds.status_of(listed).state == "running":
        notice(f"{listed.name} is being built. Cancel that to change its settings.")
        return
    rows = st.empty()
    entered = builds.choices_for_form(listed)
    encoding = st.session_state.get(f"encoding-{listed.id}", entered and entered.encoding)
    try:
        preview = Preview(**checking.first_rows(listed.upload, encoding, _waiting(rows)))
    except SemgraphError as error:
        with rows.container():
            notice(for_page(error), "problem")
            if encoding or "encoding" in settings_named(error):
                _choose_encoding(listed, encoding)
            if not plan and st.button("Discard this upload", type="primary"):
                builds.delete(listed)
                address.remember(upload=None)
                st.rerun()
        return

    settings, report = st.columns([2, 3], gap="large")
    with settings:
        last = entered or Choices(language=preview.language)
        if (choices := _choose(listed, preview, last)) != last:
            builds.keep_draft(listed, choices)
    with rows.container():
        show_rows(preview, choices)
    with report:
        _report(listed, preview, choices)


def _report(listed: Listed, preview: Preview, choices: Choices) -> None:
    spot = st.empty()
    try:
        settings = choices.settings()
        found = checking.sizes(listed.upload, choices, _waiting(spot))
    except SemgraphError as error:
        _ask_order_if_needed(listed, "date_order" in settings_named(error))
        with spot.container():
            notice(for_page(error), "problem")
        return
    _ask_order_if_needed(listed, found["unsure_of_order"])
    with spot.container(gap="small"):
        building = st.container(horizontal=True, vertical_alignment="center", key="building")
        show_sizes(found)
    with building:
        if found["faults"]:
            notice(" ".join(found["faults"]), "problem")
            return
        if settings.words and not _words_are_there(listed, choices):
            return
        with st.container(gap=None):
            steps = show_forecast(found, preview, settings, listed.opens)
        if st.button("Build", type="primary", width=120):
            with st.spinner("Starting…"):
                builds.start(listed, choices, steps)
            address.remember(upload=None)
            st.rerun()


def _words_are_there(listed: Listed, choices: Choices) -> bool:
    spot = st.empty()
    found = checking.targets(listed.upload, choices, _waiting(spot, "Looking for the words"))
    spot.empty()
    with spot:
        if found["faults"]:
            notice(" ".join([*found["faults"], f"Change “{LABELS['words']}”."]), "problem")
        elif found["remarks"]:
            notice(" ".join(found["remarks"]))
    return not found["faults"]


def _choose(listed: Listed, preview: Preview, last: Choices) -> Choices:
    """Draw the controls, and return the choices."""
    chosen: dict[str, Any] = {}

    def ask(field: str, widget: Callable[..., Any], *arguments: Any, **options: Any) -> None:
        value = widget(LABELS[field], *arguments, key=f"{field}-{listed.id}", **options)
        chosen[field] = value.strip() or None if isinstance(value, str) else value

    def select(field: str, options: dict[str, str], guess: str | None = None, **more: Any) -> None:
        value = getattr(last, field) or guess
        index = list(options).index(value) if value in options else None
        ask(field, st.selectbox, list(options), index, options.__getitem__, **more)
        if guess and chosen[field] == guess:
            chosen[field] = None  # the reader guesses for each table, and they may differ

    def type_in(field: str, placeholder: str, help: str) -> None:
        value = getattr(last, field) or ""
        ask(field, st.text_input, value, placeholder=placeholder, help=help, autocomplete="off")

    def number(field: str, least: int, most: int, placeholder: str, **more: Any) -> None:
        value = getattr(last, field)
        ask(field, st.number_input, least, most, value, placeholder=placeholder, **more)

    columns = {column: column for column in preview.columns}
    tables = [excerpt for excerpt in preview.excerpts if excerpt.source]
    encoding = st.session_state.get(f"encoding-{listed.id}", last.encoding)
    is_in_doubt = preview.guessed_encoding or bool(encoding)
    with st.container(gap="xsmall"):
        if tables:
            with st.container(horizontal=True):
                select("date_column", columns, tables[0].date_column, placeholder="Choose one")
                if own := [table for table in tables if not table.describes]:
                    select("text_column", columns, own[0].text_column, placeholder="Choose one")
        if is_in_doubt:
            chosen["encoding"] = _choose_encoding(listed, encoding)
        if last.date_order or st.session_state.get(f"unsure-{listed.id}"):
            select("date_order", ORDERS, placeholder="Which comes first?")
        with st.container(horizontal=True):
            select("language", languages())
            type_in("periods", "Automatic, or 10y", PERIODS_HELP)
        with st.container(horizontal=True):
            type_in("words", "Optional: post, cloud", WORDS_HELP)
            select("preset", PRESETS, help="Quick has a smaller model and reads fewer uses.")
        key = f"name-{listed.id}"
        st.text_input(
            "Name", listed.name, studies.LONGEST_NAME + 10, key, autocomplete="off",
            on_change=_rename, args=(listed, key),
        )  # fmt: skip
        with st.expander("More settings", type="compact"):
            if not is_in_doubt:
                chosen["encoding"] = _choose_encoding(listed, encoding)
            if namers := ({FOLDER: "The folders"} if preview.has_folders else {}) | columns:
                select("period_column", namers, placeholder="None: periods come from the dates")
            if columns:
                select(
                    "group_column", columns, placeholder="None",
                    help="A column, such as the author, whose texts are not independent.",
                )  # fmt: skip
            number("sample", 1, 10**9, "All")
            number("vocabulary", 0, 100_000, "As the preset says")
            for field in ("target_uses", "indexed_uses"):
                number(field, FEWEST_USES, 100_000, "As the preset says", help=USES_HELP)
            number("seed", 0, 2**31 - 1, "0")
            type_in("stop_words", "Those of the language", STOP_WORDS_HELP)
            ask("ocr", st.checkbox, last.ocr, help="Mend broken and misread words.")
    return Choices(**{field: value for field, value in chosen.items() if value is not None})


def _choose_encoding(listed: Listed, last: str | None) -> str | None:
    return st.selectbox(
        LABELS["encoding"], list(ENCODINGS), list(ENCODINGS).index(last) if last else None,
        lambda name: f"{ENCODINGS[name]}, {name}" if name != "utf-8" else ENCODINGS[name],
        key=f"encoding-{listed.id}", placeholder="Automatic",
        help="For files that are not UTF-8. Choose one if letters look wrong in the rows above.",
    )  # fmt: skip


def _rename(listed: Listed, key: str) -> None:
    with plain_errors():
        studies.rename(listed, st.session_state[key].strip() or listed.name)


def _ask_order_if_needed(listed: Listed, unsure: bool) -> None:
    key = f"unsure-{listed.id}"
    if unsure and key not in st.session_state:
        st.session_state[key] = True
        st.rerun()


def _waiting(spot: Any, doing: str = "Reading the corpus") -> Callable[[], None]:
    """Each call draws, which is also when Streamlit can end a run that the user has overtaken."""
    began = time.monotonic()

    def draw() -> None:
        with spot:
            notice(f"{doing}… {time.monotonic() - began:.0f} s")

    return draw
