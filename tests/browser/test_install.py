"""The installed command, run outside the checkout. The dependencies come from this environment."""

import argparse
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

import launcher
from benchmarks.browser import ROOT, choose, player, serve, settle
from tests.browser.menus import upload

UNWANTED = shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__")


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


@pytest.fixture(params=["wheel", "git"])
def installed(request, tmp_path):
    source, scripts = (
        tmp_path / "source",
        tmp_path / "env" / ("Scripts" if sys.platform == "win32" else "bin"),
    )
    shutil.copytree(ROOT, source, ignore=UNWANTED)
    pip = [sys.executable, "-m", "pip"]
    if request.param == "wheel":
        run(*pip, "wheel", "--no-deps", "--no-build-isolation", ".", cwd=source)
        (target,) = source.glob("*.whl")
        tops = {name.partition("/")[0] for name in zipfile.ZipFile(target).namelist()}
        assert {top for top in tops if not top.endswith(".dist-info")} == {"descent_lab"}
    else:
        run("git", "init", "-q", cwd=source)
        run("git", "add", ".", cwd=source)
        run(
            "git",
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            "commit",
            "-qm",
            "Test",
            cwd=source,
        )
        target = f"git+{source.as_uri()}"
    venv.create(tmp_path / "env")
    python = shutil.which("python", path=scripts)
    packages = run(
        python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))", cwd=tmp_path
    ).strip()
    Path(packages, "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    options = ["--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(python, "-m", "pip", "install", *options, target, cwd=tmp_path)
    source.rename(tmp_path / "gone")
    return scripts


def test_the_command_and_the_library_work_from_any_folder(installed, visit, tmp_path):
    script = "import descent_lab.core as c; print(c.least_squares([1, 2], [3, 5]).coefficients, c.__file__)"
    printed = run(shutil.which("python", path=installed), "-c", script, cwd=tmp_path)
    assert printed.startswith(f"[1. 2.] {tmp_path / 'env'}")
    with serve([shutil.which("descent-lab", path=installed)]) as server:
        # The visit fails on any request to another host, as usage statistics would be.
        page = visit(f"{server.url}/descent", locale="zh-CN", color_scheme="dark")
        expect(player(page).get_by_role("button", name="播放", exact=True)).to_be_visible()
        expect(page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(17, 21, 28)")
        sockets = psutil.Process(server.process.pid).net_connections()
        assert {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"} == {"127.0.0.1"}
        page.goto("about:blank")


def test_under_streamlit_run_a_changed_module_is_reloaded(visit, tmp_path):
    """Community Cloud starts the app this way, and a push changes its files without a restart."""
    shutil.copytree(ROOT, tmp_path / "app", ignore=UNWANTED)
    command = [sys.executable, "-m", "streamlit", "run", str(tmp_path / "app" / "streamlit_app.py")]
    with serve(
        command, flags=["--server.headless=true", "--server.address=127.0.0.1", "--server.port"]
    ) as server:
        first = visit(f"{server.url}/scale")
        first.get_by_role("link", name="Gradient descent").click()
        settle(first)
        upload(first, "heights.csv", b"height,weight\n150,45\n160,52\n170,59\n")
        module = tmp_path / "app" / "ui" / "app" / "scale" / "views.py"
        module.write_bytes(module.read_bytes().replace(b"Start the race", b"Start the new race"))
        # Only a developer is shown that the source has changed, so visitors come until one sees it.
        for _ in range(10):
            second = visit(f"{server.url}/scale")
            if second.get_by_role("button", name="Start the new race").count():
                break
            second.goto("about:blank")
        expect(second.get_by_role("button", name="Start the new race")).to_be_visible()
        expect(second.locator(".dl-lane")).to_have_count(4)
        choose(first, "Optimizer", "Momentum")
        expect(first.get_by_text("Upload it again")).to_be_visible()
        expect(first.get_by_role("combobox", name="Optimizer")).to_have_value("Momentum")
        expect(player(first)).to_be_visible()
        for page in (first, second):
            page.goto("about:blank")


def test_the_launcher_watches_no_files():
    arguments = launcher.streamlit_arguments(argparse.Namespace(lan=False, port=None, no_browser=False))
    assert "--server.fileWatcherType=none" in arguments


def test_lan_serves_every_interface_and_shows_the_rooms_address(monkeypatch):
    def entry(address):
        return [argparse.Namespace(family=launcher.socket.AF_INET, address=address)]

    adapters = {"lo": entry("127.0.0.1"), "docker0": entry("192.0.2.1"), "wlan0": entry("198.51.100.7")}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: adapters)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: dict.fromkeys(adapters, argparse.Namespace(isup=True))
    )
    arguments = launcher.streamlit_arguments(argparse.Namespace(lan=True, port=None, no_browser=False))
    assert arguments[-2:] == ["--server.address=0.0.0.0", "--browser.serverAddress=198.51.100.7"]
