from playwright.sync_api import expect

from benchmarks.browser import player, settle
from core.practice import problem_for
from core.practice.answers import written


def enter(page, label, text):
    box = page.get_by_role("textbox", name=label, exact=True)
    box.fill(text)
    box.press("Enter")
    settle(page)


def test_a_student_slips_corrects_it_looks_elsewhere_and_comes_back(visit):
    page = visit("/practice")
    enter(page, "Your name or student number", "Ｂ１１００")
    page.get_by_text("Two steps").click()
    settle(page)
    enter(page, "a₁", "－０．１２")
    expect(page.locator(".dl-wrong")).to_contain_text("factor 2 is missing")
    for question in problem_for("B1100", "steps").questions:
        enter(page, question.label, written(question.answer))
    expect(page.locator(".dl-right")).to_have_count(4)
    expect(page.locator(".st-key-controls [aria-checked=true]")).to_have_text("Two steps ✓")
    expect(page.get_by_text("Worked solution")).to_be_in_viewport()
    assert "1100" not in page.url

    page.get_by_text("Worked solution").click()
    settle(page)
    expect(page.get_by_test_id("stToast")).to_have_count(0)
    page.get_by_role("button", name="See these numbers").click()
    expect(player(page)).to_contain_text("step 0 of 2")
    page.get_by_role("link", name="Practice").click()
    expect(page.locator(".dl-right")).to_have_count(4)
    expect(page.get_by_role("textbox", name="a₁")).to_have_value("−0.24")
