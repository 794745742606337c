import pytest
from playwright.sync_api import expect

from benchmarks.browser import choose, pixel_of, player, seek, settle
from tests.browser.menus import upload
from ui.experiment import Experiment
from ui.stored import to_code


def test_a_click_on_the_contour_chooses_the_start(visit):
    page = visit("/descent")
    page.mouse.click(*pixel_of(page, 1, -2, 6))
    expect(player(page)).to_contain_text("y = −")
    a, b = player(page).locator(".dl-readouts b").first.inner_text().removeprefix("y = −").split("x + ")
    assert (float(a), float(b)) == pytest.approx((2, 6), abs=0.05)


def test_scrubbing_the_rate_redraws_the_path_before_release_and_divergence_has_a_fix(visit):
    page = visit("/descent")
    box = page.locator("[data-dial=rate]").bounding_box()
    middle, paths = box["y"] + box["height"] / 2, set()
    page.mouse.move(box["x"] + 20, middle)
    page.mouse.down()
    for share in (0.3, 0.5, 0.75, 0.95):
        page.mouse.move(box["x"] + share * box["width"], middle)
        paths.add(page.locator("[data-mark=preview]").get_attribute("d"))
    assert len(paths - {""}) == 4
    page.mouse.up()
    expect(player(page)).to_contain_text("Diverged")
    page.get_by_role("button", name="Use the safe rate").click()
    expect(player(page)).to_contain_text("Converged")


def test_two_quick_presses_take_one_piece_of_advice(visit):
    page = visit(
        "/descent?x=" + to_code(Experiment("descent", {"descent.optimizer": "rmsprop", "descent.steps": 20}))
    )
    page.get_by_role("button", name="Take 300 steps").dblclick()
    expect(page.get_by_role("button", name="Take 1200 steps")).to_be_visible()
    settle(page)
    expect(player(page)).to_contain_text("of 300")


def test_a_menu_that_was_opened_earlier_does_not_undo_an_example(visit):
    page = visit("/descent")
    page.get_by_role("button", name="Data A").click()
    choose(page, "Data", "Data B")
    page.keyboard.press("Escape")
    choose(page, "Example", "The missing 2")
    choose(page, "Optimizer", "Adam")
    expect(page.get_by_role("button", name="Data A")).to_be_visible()


def test_the_3d_camera_stays_through_play_and_a_new_run(visit):
    page = visit("/descent")
    page.get_by_text("3D", exact=True).click()
    settle(page)
    plot = page.locator(".dl-plot").nth(1)

    def eye():
        return plot.evaluate("plot => plot._fullLayout.scene._scene.getCamera().eye")

    first, box = eye(), plot.bounding_box()
    page.mouse.move(box["x"] + 150, box["y"] + 150)
    page.mouse.down()
    page.mouse.move(box["x"] + 230, box["y"] + 170, steps=4)
    page.mouse.up()
    settle(page)
    turned = eye()
    assert turned != pytest.approx(first, abs=0.1)
    seek(page, 40)
    choose(page, "Optimizer", "Momentum")
    assert eye() == pytest.approx(turned, abs=0.01)
    assert plot.evaluate("plot => plot.data.find((trace) => trace.mode === 'lines').x.length") == 41


def test_an_upload_converges_on_either_backend_and_stays_with_its_visitor(visit):
    page = visit("/descent")
    upload(page, "heights.csv", b"height,weight\n150,45\n160,52\n170,59\n")
    seek(page, -1)
    expect(player(page)).to_contain_text("y = 0.7x − 60")
    page.get_by_role("button", name="NumPy").click()
    page.get_by_role("radio", name="TensorFlow").click()
    expect(page.locator(".st-key-preferences button").first).to_contain_text("TensorFlow", timeout=120_000)
    page.keyboard.press("Escape")
    page.get_by_text("The result, the curvature").click()
    expect(page.get_by_text("Computed on")).to_be_visible(timeout=120_000)
    expect(player(page)).to_contain_text("y = 0.7x − 60")
    expect(player(page)).to_contain_text("Converged")
    other = visit("/descent")
    expect(other.locator("body")).not_to_contain_text("height")
    expect(other.get_by_role("button", name="NumPy")).to_be_visible()


@pytest.mark.parametrize("name", ["penguins", "mauna_loa_co2", "auto_mpg", "stackloss"])
def test_the_first_play_converges_on_real_files(visit, outside_data, name):
    page = visit("/descent")
    choose(page, "Example", "The missing 2")
    upload(page, f"{name[:5]}.csv", (outside_data / "clean" / f"{name}.csv").read_bytes())
    expect(player(page)).to_contain_text("Converged")
