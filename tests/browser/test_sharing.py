import os
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from benchmarks.browser import choose, pixel_of, player, seek, serve, settle
from tests.browser.menus import upload
from ui.stored import from_code

CSV = b"secret height,weight,other\n150,45,777\n160,52,777\n170,60,777\n180,65,777\n"


def share(page, *ticks):
    page.locator(".st-key-share button").first.click()
    expect(page.locator(".dl-qr")).to_be_visible()
    for tick in ticks:
        page.get_by_text(tick).click()
    settle(page)
    settle(page)
    return page.get_by_test_id("stPopoverBody").locator("pre code").inner_text().strip()


def readouts(page):
    return player(page).locator(".dl-readouts").inner_text()


def test_a_link_reopens_the_frame_on_a_cold_server_in_another_language(visit, server):
    page = visit("/descent")
    choose(page, "Optimizer", "Momentum")
    page.mouse.click(*pixel_of(page, 1, -2, 6))
    settle(page)
    seek(page, 17)
    link = share(page, "Hide the controls")
    expect(page.get_by_text("points at localhost")).to_be_visible()
    with serve() as cold:
        student = visit(link.replace(server.url, cold.url), locale="zh-TW")
        expect(player(student)).to_have_attribute("data-frame", "17")
        assert readouts(student) == readouts(page)
        expect(student.get_by_role("button", name="播放", exact=True)).to_be_visible()
        expect(student.get_by_role("combobox", name="損失")).to_be_hidden()
        student.goto("about:blank")


def test_a_reload_and_a_change_of_language_keep_the_experiment(visit):
    page = visit("/descent")
    entries = page.evaluate("history.length")
    choose(page, "Example", "Hand-written descent")
    assert page.evaluate("history.length") == entries
    page.reload()
    settle(page)
    seek(page, 5)
    before = readouts(page)
    page.get_by_role("button", name="NumPy").click()
    page.get_by_role("radio", name="简体中文").click()
    expect(page.get_by_role("button", name="播放", exact=True)).to_be_visible()
    settle(page)
    assert (readouts(page), player(page).get_attribute("data-frames")) == (before, "100")


def test_uploaded_data_goes_in_only_when_ticked_and_a_file_holds_it_too(visit, tmp_path):
    page = visit("/residuals")
    upload(page, "mine.csv", CSV)
    page.mouse.click(*pixel_of(page, 0, 155, 62))
    settle(page)
    seek(page, -1)
    private = share(page)
    for address in (private, page.url):
        stored = from_code(parse_qs(urlsplit(address).query)["x"][0])
        assert (stored.data, stored.settings["edits.points"]) == (None, [])
    expect(visit(page.url).get_by_text("was not stored with it")).to_be_visible()
    student = visit(private)
    expect(student.locator(".st-key-data-picker button").first).to_contain_text("Data A")
    expect(student.get_by_text("was not stored with it")).to_have_count(0)

    page.keyboard.press("Escape")
    settle(page)
    link = share(page, "Include my data")
    assert "777" not in str(from_code(parse_qs(urlsplit(link).query)["x"][0]).data)
    assert readouts(visit(link)) == readouts(page)

    with page.expect_download() as download:
        page.get_by_role("button", name="Save as a file").click()
    download.value.save_as(tmp_path / "saved.json")
    student = visit("/descent")
    share(student)
    student.locator(".st-key-saved-experiment input").set_input_files(tmp_path / "saved.json")
    expect(player(student).locator(".dl-readouts")).to_have_text(readouts(page), use_inner_text=True)


def test_the_app_works_in_a_frame_under_a_path_prefix(visit):
    """As on Community Cloud, where the page at / holds the app at /~/+/ and passes its address on."""
    with serve(env={**os.environ, "STREAMLIT_SERVER_BASE_URL_PATH": "~/+"}) as cloud:
        page = visit("/")
        outside = """<link rel=icon href=data:,><iframe style="width:1260px;height:700px"></iframe><script>
            document.querySelector("iframe").src = "/~/+" + location.pathname + location.search;
            onmessage = ({ data }) => data.type === "SET_QUERY_PARAM"
              && history.replaceState(null, "", location.pathname + data.queryParams);</script>"""
        page.route(
            lambda url: url.startswith(f"{cloud.url}/descent"),
            lambda route: route.fulfill(body=outside, content_type="text/html"),
        )

        def framed(address):
            page.goto(address)
            frame = page.locator("iframe").element_handle().content_frame()
            settle(frame)
            return frame

        app = framed(f"{cloud.url}/descent")
        choose(app, "Example", "The missing 2")
        seek(app, 2)
        link = share(app)
        assert link.startswith(f"{cloud.url}/descent?x=")
        expect(player(framed(page.url))).to_contain_text("Diverged")
        expect(player(framed(link))).to_contain_text("14457.78")
        page.goto("about:blank")
