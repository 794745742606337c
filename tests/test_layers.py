"""The shape of the code: imports run one way, and the textbook stays short."""

import ast
import re
import subprocess
import sys
from collections import Counter
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import core

ROOT = Path(__file__).parent.parent
# Run after `package` is set to "" in a clone, or to "descent_lab." for a wheel.
WITHOUT_STREAMLIT = """
import importlib, pkgutil, sys
sys.modules["streamlit"] = None
ui = importlib.import_module(package + "ui")
for module in pkgutil.walk_packages(ui.__path__, package + "ui."):
    if ".app." not in module.name:
        importlib.import_module(module.name)
Experiment = sys.modules[package + "ui.experiment"].Experiment
for page in ("start", "residuals", "derivative", "descent", "optimizers", "data", "practice"):
    scene = sys.modules[package + "ui.scenes"].scene_of(Experiment(page), language="zh-TW")
    saved = sys.modules[package + "ui.exports.web_page"].web_page(scene, page, page, page, [])()
    assert b"Plotly" in saved and any("\\u4e00" <= letter <= "\\u9fff" for letter in scene.panels[0].title)
assert not package or not {"core", "ui"} & sys.modules.keys()
"""


@cache
def trees(*folders):
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*.py"))
    return {path.relative_to(ROOT): ast.parse(path.read_bytes()) for path in paths}


def imports(path, tree):
    """Every module that a file imports anywhere, also for types alone or inside a function."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = ".".join(
                [*(path.parts[: -node.level] if node.level else ()), *filter(None, [node.module])]
            )
            for alias in node.names:
                inner = ROOT / base.replace(".", "/") / alias.name
                is_module = inner.is_dir() or inner.with_suffix(".py").exists()
                yield f"{base}.{alias.name}" if is_module else base


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [("core", {"ui", "pages", "benchmarks", "streamlit", "plotly"}), ("ui", {"pages", "benchmarks"})],
)
def test_imports_run_one_way(folder, forbidden):
    found = {name.partition(".")[0] for path, tree in trees(folder).items() for name in imports(path, tree)}
    assert "numpy" in found
    assert found & forbidden == set()


def test_the_engine_has_no_import_cycles():
    graph = {
        ".".join(path.with_suffix("").parts).removesuffix(".__init__"): set(imports(path, tree))
        for path, tree in trees("core").items()
    }
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("core.loop") < order.index("core.descent.engine") < order.index("core.diagnosis.run")


def test_scenes_need_no_streamlit():
    subprocess.run([sys.executable, "-c", f"package = ''{WITHOUT_STREAMLIT}"], cwd=ROOT, check=True)


def test_scenes_need_no_streamlit_once_installed(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    subprocess.run(
        [sys.executable, "-m", "zipfile", "-e", next(tmp_path.glob("*.whl")), tmp_path], check=True
    )
    script = f"package = 'descent_lab.'{WITHOUT_STREAMLIT}"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_private_interfaces_stand_in_their_adapters():
    private = re.compile(r"streamlit\.(runtime|web|proto|elements)|starlette")
    users = {
        str(path)
        for path, tree in (
            trees("ui", "pages") | {Path("launcher.py"): ast.parse((ROOT / "launcher.py").read_bytes())}
        ).items()
        if any(map(private.match, imports(path, tree)))
    }
    assert users == {str(Path("ui/app/internals.py"))}
    scripts = (ROOT / "ui").rglob("*.js")
    assert [path.name for path in scripts if re.search(r"\._[a-z]", path.read_text("utf-8"))] == ["plotly.js"]


def test_no_two_classes_share_a_name():
    nodes = (node for tree in trees("core", "ui").values() for node in ast.walk(tree))
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize(
    "choices",
    [
        {},
        {"optimizer": "adam", "standardize": True, "batch_size": 2, "held": {0: 1.0}, "schedule": "cosine"},
        {"loss": "huber", "learning_rate": 0.1, "stop_change": 1e-6},
    ],
)
def test_a_small_descent_runs_through_the_textbook(choices):
    entered = set()
    sys.setprofile(lambda frame, event, _: entered.add(Path(frame.f_code.co_filename)))
    try:
        path = core.descend([1, 2, 3, 4, 5], [3, 5, 7, 9, 11], **choices).path
    finally:
        sys.setprofile(None)
    ours = {file for file in entered if ROOT / "core" in file.parents}
    assert path[-1] == pytest.approx([1, 2], abs=0.05)
    assert {"losses", "regression", "loop", "optimizers"} <= {file.stem for file in ours}
    assert len(ours) <= 8
    assert sum(len(file.read_bytes().splitlines()) for file in ours) <= 900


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
