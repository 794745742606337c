"""The `descent-lab` command."""

import argparse
import socket
import sys
import threading
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

# Adapters of containers, virtual machines and VPNs, which the room cannot reach.
VIRTUAL = (
    "docker",
    "br-",
    "bridge",
    "veth",
    "virbr",
    "virtualbox",
    "vbox",
    "vm",
    "tun",
    "utun",
    "tailscale",
    "wg",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="descent-lab", description="Open Descent Lab in the browser.")
    parser.add_argument(
        "--port", type=int, help="the port to serve on (default: the first free one from 8501)"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--lan", action="store_true", help="serve everyone on the local network, too")
    options = parser.parse_args()

    internals = import_module(f"{__package__}.ui.app.internals" if __package__ else "ui.app.internals")
    threading.Thread(target=warm_up, args=[internals.is_serving], daemon=True).start()
    sys.exit(internals.run_command(streamlit_arguments(options)))


def warm_up(is_serving: Callable[[], bool]) -> None:
    """Import the engine in the idle moment between the server's start and the browser's first request."""
    while not is_serving():
        time.sleep(0.05)
    time.sleep(0.2)
    # Streamlit has put this folder on the path by now.
    import_module("core")


def streamlit_arguments(options: argparse.Namespace) -> list[str]:
    arguments = ["run", str(Path(__file__).with_name("streamlit_app.py"))]
    # No reloading under a class. Community Cloud needs the watcher, so this cannot go in config.toml.
    arguments.append("--server.fileWatcherType=none")
    if options.lan:
        # The browser opens at the room's address, so the links that the teacher shares carry it.
        arguments += ["--server.address=0.0.0.0", f"--browser.serverAddress={lan_address()}"]
    else:
        arguments.append("--server.address=127.0.0.1")
    if options.port is not None:
        arguments.append(f"--server.port={options.port}")
    if options.no_browser:
        arguments.append("--server.headless=true")
    return arguments


def lan_address() -> str:
    """This machine's address on the local network. Any others are printed, in case the guess is wrong."""
    import psutil

    is_up = {name: status.isup for name, status in psutil.net_if_stats().items()}
    found = [
        (name.lower().startswith(VIRTUAL), not entry.address.startswith("192.168."), entry.address, name)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if is_up.get(name)
        and entry.family == socket.AF_INET
        and not entry.address.startswith(("127.", "169.254."))
    ]
    if not found:
        sys.exit("This machine is on no network, so there is no address to give the room.")
    (*_, address, _), *others = sorted(found)
    for *_, other, name in others:
        print(f"This machine also answers at {other} ({name}).")
    return str(address)


if __name__ == "__main__":
    main()
