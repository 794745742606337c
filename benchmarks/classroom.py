"""A whole class on one server, over loopback: python -m benchmarks.classroom

Sixty visitors open one link within ten seconds, then each changes a control every five seconds for two
minutes. They speak Streamlit's own protocol, since sixty browsers would leave no CPU for the server.
"""

import argparse
import asyncio
import itertools
import json
import random
import re
import time
import urllib.request
import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

from ui.experiment import Experiment
from ui.stored import to_code

from .browser import serve

LINK = to_code(Experiment("descent", {"descent.loss": "half_sse", "descent.rate": 2.5e-3}))
PAUSE = 5


@dataclass
class Tally:
    openings: list[float] = field(default_factory=list)
    changes: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    foreign: int = 0


class Visitor:
    def __init__(self, socket: ClientConnection, tally: Tally) -> None:
        self.socket, self.tally = socket, tally
        self.page = ""
        self.ids: dict[str, str] = {}
        self.widgets: dict[str, WidgetState] = {}
        self.sent: dict[str, Any] = {}

    async def rerun(self) -> float:
        request = BackMsg()
        state = request.rerun_script
        state.query_string, state.page_name, state.page_script_hash = f"x={LINK}", "descent", self.page
        state.widget_states.widgets.extend(self.widgets.values())
        began = time.perf_counter()
        await self.socket.send(request.SerializeToString())
        while not self.read(ForwardMsg.FromString(await self.socket.recv(decode=False))):
            pass
        return time.perf_counter() - began

    def read(self, message: ForwardMsg) -> bool:
        """True once the run has finished."""
        element = message.delta.new_element
        if message.HasField("navigation"):
            self.page = message.navigation.page_script_hash
        elif element.HasField("exception") or element.HasField("alert"):
            self.tally.errors.append(element.exception.message or element.alert.body)
        elif element.bidi_component.component_name == "descent_lab_player":
            self.ids["player"], self.packed = element.bidi_component.id, element.bidi_component.bytes
        elif "descent.optimizer" in element.selectbox.id:
            self.ids["optimizer"] = element.selectbox.id
        elif "descent.standardize" in element.checkbox.id:
            self.ids["standardize"] = element.checkbox.id
        return message.HasField("script_finished")

    def answer(self) -> dict[str, Any]:
        data: dict[str, Any] = json.loads(zlib.decompress(self.packed))
        dial = json.loads(data["scene"])["dials"][0]
        self.rates, self.rate = dial["positions"], dial["positions"][dial["start"]]
        return data

    async def change(self, dice: random.Random) -> None:
        """Another rate, a start that no one else has, another optimizer, or standardising."""
        kind = dice.choice(["rate", "rate", "start", "optimizer", "standardize"])
        rate = dice.choice(self.rates)
        if kind == "optimizer":
            self.set(kind, string_value=dice.choice(["SGD", "Momentum", "Adam"]))
        elif kind == "standardize":
            self.set(kind, bool_value=not (kind in self.widgets and self.widgets[kind].bool_value))
        else:
            place = {"x": dice.uniform(-2, 2), "y": dice.uniform(0, 5)}
            event = {"type": "dial", "x": rate} if kind == "rate" else {"type": "click", **place}
            self.sent = {"id": str(dice.random()), "events": [{"name": kind, **event}]}
            self.set("player", json_value=json.dumps({"batch": self.sent}))
        self.tally.changes.append(await self.rerun())
        answer = self.answer()
        is_own_rate = kind != "rate" or self.rate == rate
        self.tally.foreign += not (is_own_rate and answer["answers"] == self.sent.get("id"))

    def set(self, name: str, **value: Any) -> None:
        self.widgets[name] = WidgetState(id=self.ids[name], **value)


def download(url: str) -> bytes:
    with urllib.request.urlopen(urllib.request.Request(url, headers={"Accept-Encoding": "gzip"})) as response:
        return bytes(response.read())


def download_app(url: str) -> None:
    """The page and the scripts that it names, as a browser with an empty cache would."""
    for path in re.findall(r'"\./(static/[^"]+)"', download(f"{url}/").decode()):
        download(f"{url}/{path}")


async def attend(url: str, arrival: float, seconds: float, seed: int, tally: Tally) -> None:
    dice = random.Random(seed)
    await asyncio.sleep(arrival)
    began = time.perf_counter()
    await asyncio.to_thread(download_app, url)
    address = url.replace("http", "ws") + "/_stcore/stream"
    async with connect(address, subprotocols=["streamlit"], max_size=None, proxy=None) as socket:  # type: ignore[list-item]
        visitor = Visitor(socket, tally)
        await visitor.rerun()
        await asyncio.to_thread(download, f"{url}/{visitor.answer()['plotly']}")
        tally.openings.append(time.perf_counter() - began)
        first = time.perf_counter() + PAUSE
        for due in itertools.islice(itertools.count(first, PAUSE), int(seconds / PAUSE)):
            await asyncio.sleep(due - time.perf_counter())
            await visitor.change(dice)


async def hold_class(url: str, server: psutil.Process, visitors: int, seconds: float, seed: int) -> None:
    tally, memory, dice = Tally(), [], random.Random(seed)
    visits = [attend(url, dice.uniform(0, 10), seconds, dice.getrandbits(32), tally) for _ in range(visitors)]
    everyone = asyncio.gather(*visits, return_exceptions=True)
    async with asyncio.timeout(seconds + 180):
        while not everyone.done():
            memory.append(server.memory_info().rss / 1e6)
            await asyncio.sleep(1)
    tally.errors += [repr(outcome) for outcome in everyone.result() if outcome]
    middle, slow = 1000 * np.percentile(tally.changes, [50, 95])
    quarters = " → ".join(f"{memory[(len(memory) - 1) * part // 4]:.0f}" for part in range(1, 5))
    print("| What | Measured | Target |\n|---|---|---|")
    print(f"| Errors in {len(tally.changes)} changes | {len(tally.errors)} | 0 |")
    print(f"| Answers that were not the visitor's own | {tally.foreign} | 0 |")
    print(f"| Opening the link, 95% | {np.percentile(tally.openings, 95):.1f} s | |")
    print(f"| Answer to a change, median and 95% | {middle:.0f} ms, {slow:.0f} ms | 95% under 500 ms |")
    print(f"| Memory at each quarter, and its peak | {quarters}, {max(memory):.0f} MB | under 700 MB, flat |")
    print(*set(tally.errors), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=60)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--classes", type=int, default=1, help="hold several in a row, to watch the memory")
    options = parser.parse_args()
    with serve() as server:
        process = psutil.Process(server.process.pid)
        for seed in range(options.classes):
            asyncio.run(hold_class(server.url, process, options.visitors, options.seconds, seed))


if __name__ == "__main__":
    main()
