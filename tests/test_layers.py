"""Imports run one way: pages → ui → core."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def absolute_imports(folder):
    found = set()
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                found |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                found.add(node.module.partition(".")[0])
    assert found
    return found


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("core", {"core", "ui", "pages", "benchmarks", "streamlit", "plotly"}),
        ("ui", {"pages", "benchmarks"}),
        ("ui/figures", {"streamlit"}),
    ],
)
def test_imports_run_one_way(folder, forbidden):
    assert absolute_imports(folder) & forbidden == set()


def test_the_first_pages_import_nothing_heavy():
    script = """
import sys
from streamlit.testing.v1 import AppTest
app = AppTest.from_file("streamlit_app.py", default_timeout=60).run()
for page in ("residuals", "descent", "optimizers"):
    assert not app.switch_page(f"pages/{page}.py").run().exception
print(sorted({"tensorflow", "sympy"} & sys.modules.keys()))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == "[]"
