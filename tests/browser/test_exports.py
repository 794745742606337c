"""Files are saved by pressing the buttons, then opened in the browser with the network off."""

import io
import re
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.browser import choose, pixel_of, player, seek, settle


def open_fold(page):
    page.get_by_text("Take it home", exact=True).click()
    expect(page.get_by_role("button", name="This frame (SVG)")).to_be_visible()
    settle(page)


@pytest.fixture
def save(tmp_path):
    def press(page, label):
        with page.expect_download() as download:
            page.get_by_role("button", name=label).click()
        path = tmp_path / download.value.suggested_filename
        download.value.save_as(path)
        return path

    return press


def open_saved(page, path):
    page.context.set_offline(True)
    page.goto(path.as_uri())
    page.wait_for_selector(".dl-player[data-scenes]")


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=float)


def share_unlike_the_screen(page, png):
    """The share of the panels in which a saved picture differs from a screenshot, apart from soft edges."""
    page.mouse.move(0, 0)
    panels = player(page).locator(".dl-panels")
    panels.evaluate("panels => panels.scrollIntoView({block: 'center'})")
    screen = Image.open(io.BytesIO(panels.screenshot(style=".dl-unzoom {display: none}")))
    picture = Image.open(png).reduce(2)

    def share(top):
        part = picture.crop((16, top, 16 + screen.width, top + screen.height))
        one, other = (np.asarray(image.convert("RGB").reduce(4), dtype=float) for image in (screen, part))
        return (np.abs(one - other).max(axis=2) > 48).mean()

    # A screenshot starts at a whole pixel, which may be the one above the panels.
    return min(share(15), share(16))


@pytest.mark.parametrize(
    ("address", "scheme"),
    [("/residuals", "light"), ("/derivative", "dark"), ("/descent", "dark"), ("/optimizers", "light")],
)
def test_the_saved_page_plays_the_same_scene_offline(visit, save, address, scheme):
    def texts():
        return player(page).locator("figcaption, .dl-readouts, .dl-counter, .dl-details").all_text_contents()

    page = visit(address, color_scheme=scheme)
    seek(page, 7)
    shown, frames = texts(), player(page).get_attribute("data-frames")
    open_fold(page)
    open_saved(page, save(page, "Web page (HTML)"))

    seek(page, 7)
    assert (texts(), player(page).get_attribute("data-frames")) == (shown, frames)
    assert page.locator("[data-event], [data-dial=rate]").count() == 0
    assert share_unlike_the_screen(page, save(page, "This frame (PNG)")) < 0.001
    assert (pixels(page.screenshot()).mean() < 128) == (scheme == "dark")
    page.keyboard.press("Space")
    expect(player(page)).not_to_have_attribute("data-frame", "7")


def test_the_saved_page_keeps_its_own_dials_and_follows_the_theme(visit, save):
    page = visit("/derivative")
    open_fold(page)
    open_saved(page, save(page, "Web page (HTML)"))
    readouts = player(page).locator(".dl-readouts")
    before = readouts.text_content()
    page.locator("[data-dial=x]").fill("3")
    expect(readouts).not_to_have_text(before)
    page.emulate_media(color_scheme="dark")
    expect(page.locator(".xtitle").first).to_have_css("fill", "rgb(232, 236, 243)")


def test_a_picture_shows_the_zoom_and_keeps_its_words_as_text(visit, save):
    page = visit("/descent")
    seek(page, 12)
    page.mouse.move(*pixel_of(page, 2, 2, 20))
    page.mouse.down()
    page.mouse.move(*pixel_of(page, 2, 60, 3), steps=3)
    page.mouse.up()
    expect(page.get_by_role("button", name="Reset zoom")).to_be_visible()
    equation = player(page).locator(".dl-readouts > div").first.text_content()
    open_fold(page)
    assert share_unlike_the_screen(page, save(page, "This frame (PNG)")) < 0.001

    file = save(page, "This frame (SVG)")
    assert not re.search(r"foreignObject|var\(|url\((?!#|\"?data:)", file.read_text(encoding="utf-8"))
    viewer = page.context.new_page()
    viewer.goto(file.as_uri())
    words = viewer.locator("text").all_text_contents()
    assert {"Loss surface", "minimum", equation} <= set(words)
    assert any(text.startswith("step 12 of 300") for text in words)


def test_a_picture_of_a_solid_figure_is_taken_from_where_the_camera_was_turned(visit, save):
    page = visit("/derivative")
    page.get_by_text("3 · Two variables").click()
    settle(page)
    box = player(page).locator(".dl-plot:has(canvas)").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 90, y + 20, steps=4)
    page.mouse.up()
    open_fold(page)
    assert share_unlike_the_screen(page, save(page, "This frame (PNG)")) < 0.004


def test_a_chosen_runner_goes_home_as_numbers_and_code_that_agree(visit, save, tmp_path):
    page = visit("/optimizers", locale="de-DE")
    open_fold(page)
    # A menu closes if the page is still scrolling when it opens.
    page.get_by_role("button", name="Path (CSV)").hover()
    settle(page)
    choose(page, "Runner to take home", "Momentum")
    last = save(page, "Path (CSV)").read_text(encoding="utf-8-sig").splitlines()[-1]
    printed = subprocess.check_output([sys.executable, "-I", save(page, "Script (Python)")], text=True)
    ending = [float(cell.replace(",", ".")) for cell in last.split(";")[1:3]]
    assert (tmp_path / "momentum_numpy.py").exists()
    assert [float(n) for n in printed.split("[")[-1].strip("]\n").split(",")] == pytest.approx(
        ending, rel=1e-9
    )


def test_uploaded_names_stay_text_in_every_file(visit, save, tmp_path):
    name = "</script><img src=x onerror=alert(1)> 身高"
    rows = "".join(f"{i},{2 * i + i % 7}\n" for i in range(100))
    page = visit("/data")
    file = {"name": "own.csv", "mimeType": "text/csv", "buffer": f"{name},=1+1\n{rows}".encode()}
    page.locator("input[type=file]").first.set_input_files(file)
    expect(page.locator(".xtitle").first).to_contain_text("</script>")
    page.get_by_role("link", name="Gradient descent").first.click()
    expect(page.get_by_text("Walking downhill")).to_be_visible()
    settle(page)
    open_fold(page)

    assert save(page, "Residuals (CSV)").read_text(encoding="utf-8-sig").startswith(f"x: {name},y: =1+1,")
    zipfile.ZipFile(save(page, "Script and data (ZIP)")).extractall(tmp_path / "unpacked")
    assert b"After 300 steps" in subprocess.check_output([sys.executable, tmp_path / "unpacked/sgd_numpy.py"])
    assert "&lt;/script&gt;&lt;img" in save(page, "This frame (SVG)").read_text(encoding="utf-8")
    open_saved(page, save(page, "Web page (HTML)"))
    expect(page.locator(".xtitle").first).to_contain_text("</script><img")
    assert page.locator("img").count() == 0
