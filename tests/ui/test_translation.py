import ast
import re
import shutil
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from core import Message
from ui.data.samples import load_sample
from ui.experiment import PAGES
from ui.translation import as_markdown, catalogue, language_of, speaking, tr, tr_markdown

ROOT = Path(__file__).parents[2]
CHINESE = ["zh-TW", "zh-CN"]


@cache
def first_arguments():
    """Read from the syntax tree, since Babel overlooks a call inside an f-string on Python 3.11."""
    return [
        node.args[0]
        for folder in ("core", "ui", "pages")
        for file in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", None) in ("tr", "tr_markdown", "Message", "InputError")
    ]


def templates():
    return {node.value for node in first_arguments() if isinstance(node, ast.Constant)}


def placeholders_and_tags(text):
    return set(re.findall(r"\{[^{}]*\}", text)), Counter(re.findall(r"</?[a-z]+[^<>]*>|\*\*|`.*?`", text))


def test_no_template_is_pieced_together():
    assert [
        ast.unparse(node) for node in first_arguments() if isinstance(node, ast.JoinedStr | ast.BinOp)
    ] == []


@pytest.mark.parametrize("code", CHINESE)
def test_bold_next_to_chinese_still_closes(code):
    """Markdown ignores a ** that has punctuation on its inner side and a letter on its outer side."""
    broken = [
        text
        for text in catalogue(code).values()
        for before, inside, after in re.findall(r"(.?)\*\*(.+?)\*\*(?=(.?))", text)
        if (before.isalnum() and not inside[0].isalnum()) or (after.isalnum() and not inside[-1].isalnum())
    ]
    assert broken == []


def test_a_built_in_sample_names_its_columns_in_the_visitors_language():
    names = []
    for code in ["en", *CHINESE]:
        with speaking(code):
            names.append(load_sample("tips").y_name)
    assert names == ["tip", "小費", "小费"]


@pytest.mark.parametrize("code", CHINESE)
def test_no_message_is_missing_or_left_over(code):
    translated = {english for english, text in catalogue(code).items() if text}
    assert sorted(templates() - translated) == []
    assert sorted(translated - templates()) == []


@pytest.mark.parametrize("code", CHINESE)
def test_no_placeholder_or_tag_is_lost(code):
    entries = catalogue(code).items()
    assert [key for key, text in entries if placeholders_and_tags(key) != placeholders_and_tags(text)] == []


@pytest.mark.parametrize(
    ("code", "own", "foreign"),
    [
        ("zh-TW", ["導數", "損失函數", "迴歸"], ["导数", "损失", "回归", "回歸", "數據"]),
        ("zh-CN", ["导数", "损失函数", "回归"], ["導數", "損失", "迴歸", "资料"]),
    ],
)
def test_each_catalogue_uses_its_own_terms(code, own, foreign):
    text = "".join(catalogue(code).values())
    assert [term for term in own + foreign if term in text] == own


@pytest.mark.parametrize(
    ("locale", "code"),
    [
        ("zh-TW", "zh-TW"),
        ("zh-HK", "zh-TW"),
        ("zh-Hant", "zh-TW"),
        ("zh", "zh-CN"),
        ("zh-Hans-HK", "zh-CN"),
        ("zh-SG", "zh-CN"),
        ("zh-MO", "zh-TW"),
        ("zh-XX-what", "zh-CN"),
        ("de", "en"),
        ("", "en"),
    ],
)
def test_the_default_follows_the_browser(locale, code):
    assert language_of(locale) == code


def test_a_language_is_one_file(tmp_path):
    for folder in ("core", "ui"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    header = 'msgid ""\nmsgstr "Language-Team: Português\\n"\n\n'
    (tmp_path / "ui/locales/pt_BR.po").write_text(f'{header}msgid "row"\nmsgstr "linha"\n', encoding="utf-8")
    script = "from ui.translation import *; c = language_of('pt'); print(ascii([LANGUAGES[c], catalogue(c)]))"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == ascii(["Português", {"row": "linha"}])


@pytest.mark.parametrize("code", CHINESE)
@pytest.mark.parametrize("page", PAGES)
def test_every_page_opens_in_chinese(open_page, page, code):
    assert re.search("[一-鿿]", open_page(page, {"view.language": code}).subheader[0].value)


@pytest.mark.parametrize("text", ["**a**", "$x$", "[a](b)", "<b>", ":red[x]", "www.example.com", "`"])
def test_values_cannot_become_markdown(text):
    fence, inside = re.fullmatch(r"(`+) (.*) \1", as_markdown(text)).groups()
    assert inside == text
    assert fence not in text
    assert tr_markdown(Message("{cause}", cause=Message("{name}", name=text))) == as_markdown(text)


def test_values_are_not_templates():
    assert tr("{name}", name="{other.__class__}") == "{other.__class__}"
