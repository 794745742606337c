from playwright.sync_api import expect

from benchmarks.browser import settle


def upload(page, name, text):
    page.locator(".st-key-data-picker button").first.click()
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": text})
    expect(page.locator(".st-key-data-picker button").first).to_contain_text(name[:8])
    page.keyboard.press("Escape")
    settle(page)
    expect(page.locator(".st-key-data-picker button").first).to_contain_text(name[:8])
