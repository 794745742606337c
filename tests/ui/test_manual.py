"""The manual's examples and recipes work as they are printed."""

import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def examples(page):
    blocks = re.findall(
        r"^ *```python\n(.*?)^ *```", (ROOT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE
    )
    return list(map(textwrap.dedent, blocks))


@pytest.mark.parametrize("page", ["README.md", "docs/api.md", "docs/reading.md", "docs/architecture.md"])
def test_the_examples_print_what_they_say(page):
    source = "\n".join(examples(page)).replace("descent_lab.", "")
    printed = subprocess.check_output(
        [sys.executable, "-X", "utf8", "-c", source], cwd=ROOT, encoding="utf-8"
    )
    assert printed
    assert set(re.findall(r"^print\(.*\)  # (.*)", source, re.MULTILINE)) <= set(printed.splitlines())


def test_the_recipes_add_an_optimizer_a_loss_and_a_page(tmp_path):
    for name in ("core", "ui", "pages", "tests", ".streamlit"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("streamlit_app.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    files = [
        "core/more_optimizers.py",
        "core/losses.py",
        "ui/settings/example.py",
        "ui/scenes/example.py",
        "pages/example.py",
    ]
    additions = [
        *zip(files, examples("docs/extending.md"), strict=True),
        ("ui/settings/__init__.py", "from . import example"),
        ("ui/scenes/__init__.py", "_MODULES['example'] = '.example'"),
        ("ui/experiment.py", "PAGES['example'] = Message('Example')"),
    ]
    for file, code in additions:
        with (tmp_path / file).open("a", encoding="utf-8") as source:
            source.write(f"\n\n{code}")
    checks = [sys.executable, "-m", "pytest", "-q", "--tb=short", "tests/ui/recipes.py"]
    done = subprocess.run(checks, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
