"""Drives the system's own Firefox, which Playwright cannot, through its Marionette protocol."""

import json
import socket
import subprocess
from contextlib import contextmanager

from tests.support import wait_until

PREFERENCES = {
    "marionette.port": 0,  # any free one; Firefox writes it into the profile
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "security.fileuri.strict_origin_policy": True,  # as for a user: each file has its own storage
    "ui.systemUsesDarkTheme": 0,
}


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()  # the greeting
        self.call("WebDriver:NewSession")

    def _receive(self):
        size = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(size)))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, command, parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result.get("value", result) if isinstance(result, dict) else result

    def open(self, path):
        self.call("WebDriver:Navigate", url=path.as_uri())

    def evaluate(self, expression):
        return self.call("WebDriver:ExecuteScript", script=f"return {expression}", args=[])

    def texts(self, selector):
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.innerText)")

    def _element(self, selector):
        (id,) = self.call("WebDriver:FindElement", using="css selector", value=selector).values()
        return id

    def click(self, selector):
        self.call("WebDriver:ElementClick", id=self._element(selector))

    def press(self, keys):
        strokes = [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
        self.call("WebDriver:PerformActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])


@contextmanager
def started(program, profile):
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            note = profile / "MarionetteActivePort"
            port = int(wait_until(lambda: note.exists() and note.read_text(), seconds=120))
            with socket.create_connection(("127.0.0.1", port), 120) as link, link.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()
