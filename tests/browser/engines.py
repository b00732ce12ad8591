"""Firefox and WebKit, which Playwright cannot drive as Debian builds them.

Both speak WebDriver: Firefox its BiDi form, on a WebSocket, and WebKitGTK the classic one.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from itertools import count
from urllib.request import Request, urlopen

from websocket import create_connection

from tests.servers import find_free_port, require_program

BUTTONS = {"left": 0, "middle": 1, "right": 2}
KEYS = {"ArrowRight": "\ue014", "F2": "\ue032", "Escape": "\ue00c"}


class Browser:
    """Input gestures, built on each protocol's `evaluate` and `perform_actions`."""

    def use_mouse(self, selector, steps="+left -left"):
        box = f"document.querySelector({selector!r}).getBoundingClientRect()"
        x, y = self.evaluate(f"(r => [r.x + r.width / 2, r.y + r.height / 2])({box})")
        actions = [{"type": "pointerMove", "x": int(x), "y": int(y)}]
        for step in steps.split():
            event_type = "pointerDown" if step[0] == "+" else "pointerUp"
            actions.append({"type": event_type, "button": BUTTONS[step[1:]]})
        self.perform_actions({"type": "pointer", "id": "mouse", "actions": actions})

    def press_key(self, key):
        actions = [
            {"type": event_type, "value": KEYS.get(key, key)} for event_type in ("keyDown", "keyUp")
        ]
        self.perform_actions({"type": "key", "id": "keyboard", "actions": actions})

    def wait_for_selector(self, selector):
        deadline = time.monotonic() + 30
        expression = f"document.readyState === 'complete' && !!document.querySelector({selector!r})"
        while not self.evaluate(expression):
            assert time.monotonic() < deadline, f"no element matched {selector} within 30 s"
            time.sleep(0.05)


class Firefox(Browser):
    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self._send("session.new", capabilities={})
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        response = json.loads(self._socket.recv())
        assert response["type"] == "success", response
        return response["result"]

    def goto(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def reload(self):
        self._send("browsingContext.reload", context=self._tab, wait="complete")

    def evaluate(self, expression):
        script = {"expression": f"JSON.stringify({expression})", "awaitPromise": False}
        response = self._send("script.evaluate", target={"context": self._tab}, **script)
        return json.loads(response["result"]["value"])

    def perform_actions(self, source):
        self._send("input.performActions", context=self._tab, actions=[source])


class WebKit(Browser):
    def __init__(self, port):
        self._url = f"http://127.0.0.1:{port}/session"
        self._url += "/" + self._send("", capabilities={})["sessionId"]
        self._send("/window/rect", width=1280, height=800)

    def _send(self, path, **fields):
        with urlopen(
            Request(self._url + path, json.dumps(fields).encode()), timeout=90
        ) as response:
            return json.load(response)["value"]

    def goto(self, url):
        self._send("/url", url=url)

    def reload(self):
        self._send("/refresh")

    def evaluate(self, expression):
        return self._send("/execute/sync", script=f"return {expression}", args=[])

    def perform_actions(self, source):
        self._send("/actions", actions=[source])


@contextmanager
def run_process(program, *arguments, **options):
    """Run a program, and afterwards terminate its process group."""
    command = [require_program(shutil.which(program), program), *map(str, arguments)]
    with subprocess.Popen(command, start_new_session=True, text=True, **options) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def launch_firefox(profile_directory):
    options = (
        "--headless",
        "--remote-debugging-port=0",
        "--window-size=1280,800",
        "--profile",
        profile_directory,
    )
    with run_process("firefox-esr", *options, stderr=subprocess.PIPE) as process:
        matches = (re.search(r"listening on (ws:\S+)", line) for line in process.stderr)
        url = next(filter(None, matches))[1]
        with closing(create_connection(f"{url}/session", 90, suppress_origin=True)) as socket:
            yield Firefox(socket)


@contextmanager
def launch_webkit(profile_directory):
    port = find_free_port()
    with run_process(
        "Xvfb", "-displayfd", 1, "-nolisten", "tcp", stdout=subprocess.PIPE
    ) as display:
        environment = {
            "DISPLAY": f":{display.stdout.readline().strip()}",
            "HOME": str(profile_directory),
        }
        with run_process("WebKitWebDriver", f"--port={port}", env=os.environ | environment):
            for _ in range(300):
                with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/status"):
                    break
                time.sleep(0.1)
            yield WebKit(port)
