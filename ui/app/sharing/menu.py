"""The Share menu: a link with its QR code, and the same experiment as a file."""

import ipaddress
from urllib.parse import urlsplit

import streamlit as st

from core import InputError
from ui import stored
from ui.app import controls, navigation, session
from ui.app.player import paused_frame
from ui.app.preferences import can_hide_controls
from ui.app.session import remember
from ui.settings.app import PRESENTING
from ui.translation import tr

from . import state
from .address import query_for

# What the largest QR code holds.
LONGEST_QR = 2900


def share_menu() -> None:
    menu = st.popover(tr("Share"), icon=":material/share:", type="tertiary", key="share", on_change="rerun")
    frame = paused_frame(wanted=bool(menu.open))
    if menu.open:
        with menu, st.container(width=640):
            _share(frame)
            st.file_uploader(
                tr("Open a saved experiment"),
                key="saved-experiment",
                on_change=controls.guarded(_open_file),
                max_upload_size=stored.MOST_FILE_BYTES // 10**6,
            )


def _share(frame: int) -> None:
    code_place, rest = st.columns([1.15, 1])
    with rest:
        presenting = st.checkbox(
            tr("Open in presenter mode"), session.get(PRESENTING), key="share-presenting"
        )
        hidden = can_hide_controls() and st.checkbox(tr("Hide the controls"), key="share-hidden")
        with_data = state.uses_own_data() and st.checkbox(tr("Include my data"), key="share-data")
        if state.uses_own_data() and not with_data:
            st.caption(tr("Your data stays out, so others will see the built-in data."))
    page = navigation.current_page()
    choices = (page, frame, with_data, session.snapshot(), st.session_state.get("own-file"))
    experiment = state.for_others(page, frame, with_data)
    numbers = state.own_numbers() if with_data else 0
    if numbers > stored.MOST_NUMBERS_IN_FILE:
        code_place.info(
            tr(
                "Data of more than {most} numbers is too large for a link or a saved experiment. "
                "Leave it out, and pass on your own file.",
                most=f"{stored.MOST_NUMBERS_IN_FILE:,}",
            )
        )
        return
    code = None
    if numbers <= stored.MOST_NUMBERS_IN_LINK:
        code = remember("shared", choices, lambda: stored.to_code(experiment()))
    # Community Cloud shows the app in a frame under /~/+/, and visitors come by the address outside it.
    base = (st.context.url or "").replace("/~/+", "")
    link = f"{base}?{query_for(code, presenting, not hidden)}"
    with code_place:
        if code is None:
            st.info(tr("This is too large for a link. Save it as a file and pass that on."))
        elif len(link) > LONGEST_QR:
            st.info(tr("This link is too long for a QR code. Copy it instead."))
        else:
            _qr_code(link)
    with rest:
        if code:
            st.code(link, language=None)
            if is_local(base):
                st.warning(
                    tr(
                        "This link points at localhost, so students cannot open it. To serve the room, "
                        "start the app with `descent-lab --lan`."
                    )
                )
        with st.container(horizontal=True):
            name = f"descent-lab-{page}.json"
            label, mime = tr("Save as a file"), "application/json"
            st.download_button(label, lambda: stored.to_json(experiment()), name, mime, on_click="ignore")


def is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def _qr_code(link: str) -> None:
    import segno

    # Dark on white in either theme, since many phones cannot read the reverse.
    picture = segno.make(link, error="l", micro=False).svg_data_uri(light="#fff", omitsize=True)
    description = tr("QR code of the link")
    st.html(f'<img class="dl-qr" src="{picture}" alt="{description}">')


def _open_file() -> None:
    if upload := st.session_state["saved-experiment"]:
        try:
            experiment = stored.from_json(upload.getvalue())
            st.session_state["arrival note"] = state.restore(experiment)
        except InputError as error:
            raise InputError("This file could not be opened. {cause}", cause=error.message) from error
        st.session_state["destination"] = experiment.page
        st.session_state["share"] = False
