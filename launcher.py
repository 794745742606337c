"""The `descent-lab` command."""

import argparse
import sys
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(prog="descent-lab", description="Open Descent Lab in the browser.")
    parser.add_argument(
        "--port", type=int, help="the port to serve on (default: the first free one from 8501)"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    options = parser.parse_args()

    from streamlit.web.cli import main as streamlit

    arguments = ["run", str(Path(__file__).with_name("streamlit_app.py")), "--server.address=127.0.0.1"]
    if options.port is not None:
        arguments.append(f"--server.port={options.port}")
    if options.no_browser:
        arguments.append("--server.headless=true")
    sys.exit(streamlit(arguments, prog_name="streamlit"))


if __name__ == "__main__":
    main()
