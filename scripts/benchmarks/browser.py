"""Headless Chromium, driven over the pipe of its DevTools protocol."""

import base64
import itertools
import json
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

WINDOW = {"width": 1280, "height": 900}


class Browser:
    def __init__(self, commands: IO[bytes], answers: IO[bytes]) -> None:
        self.commands, self.answers = commands, answers
        self.serial = itertools.count(1)
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        self.call("Page.enable")
        self.call("Emulation.setDeviceMetricsOverride", **WINDOW, deviceScaleFactor=1, mobile=False)

    def wait_for(self, member: str, value: object) -> dict[str, Any]:
        while True:
            message = bytearray()
            while (byte := self.answers.read(1)) != b"\0":
                if not byte:
                    raise RuntimeError("Chromium has ended")
                message += byte
            if (answer := json.loads(message)).get(member) == value:
                return answer

    def call(self, method: str, **parameters: object) -> dict[str, Any]:
        serial = next(self.serial)
        command = {"id": serial, "method": method, "params": parameters} | self.session
        self.commands.write(json.dumps(command).encode() + b"\0")
        self.commands.flush()
        answer = self.wait_for("id", serial)
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def open(self, url: str) -> None:
        self.call("Page.navigate", url=url)
        self.wait_for("method", "Page.loadEventFired")

    def evaluate(self, script: str) -> dict[str, Any]:
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["exceptionDetails"])
        return answer["result"].get("value", {})

    def photograph(self, box: dict[str, float], scale: float) -> bytes:
        clip = box | {"scale": scale}
        picture = self.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
        return base64.b64decode(picture["data"])


@contextmanager
def chromium() -> Iterator[Browser]:
    with tempfile.TemporaryDirectory(prefix="chromium-") as profile:
        # Its own sandbox refuses to start as root, and it opens only pages from loopback.
        options = ["--headless", "--no-sandbox", "--hide-scrollbars", "--remote-debugging-pipe"]
        options += ["--disable-background-networking", f"--user-data-dir={profile}"]
        # It reads commands from descriptor 3, and answers on 4.
        start = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
        pipe = subprocess.PIPE
        with subprocess.Popen([*start, *options], stdin=pipe, stdout=pipe) as process:
            assert process.stdin and process.stdout
            browser = Browser(process.stdin, process.stdout)
            try:
                yield browser
            finally:
                process.terminate()
