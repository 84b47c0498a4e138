"""Headless Firefox, driven through its own Marionette protocol.

Playwright drives only its patched build of Firefox, which no package manager has.
"""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

PROGRAM = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
_PATIENCE = 90  # Seconds.


def _until(look):
    deadline = time.monotonic() + _PATIENCE
    while not (seen := look()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return seen


@contextmanager
def running(folder):
    (folder / "user.js").write_text('user_pref("marionette.port", 0);\n')
    command = [PROGRAM, "--headless", "--marionette", "--no-remote", "--profile", folder]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=os.environ | {"HOME": str(folder)}, **quiet) as process:
        try:
            note = folder / "MarionetteActivePort"
            port = int(_until(lambda: note.exists() and note.read_text()))
            with socket.create_connection(("127.0.0.1", port), _PATIENCE) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.kill()


class Firefox:
    def __init__(self, wire):
        self._wire = wire
        self._receive()
        self.send("NewSession", capabilities={})

    def _receive(self):
        length = b"".join(iter(lambda: self._wire.read(1) or b":", b":"))
        return json.loads(self._wire.read(int(length)))

    def send(self, command, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{command}", arguments]).encode()
        self._wire.write(b"%d:%s" % (len(message), message))
        self._wire.flush()
        _, _, error, answer = self._receive()
        assert not error, error
        return answer and answer.get("value")

    def shown(self, selector):
        """Return the visible text of each element that a selector finds, once there is any."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((each) => each.checkVisibility()).map((each) => each.innerText.trim())"""
        return _until(lambda: self.send("ExecuteScript", script=script, args=[selector]))

    def click(self, selector):
        assert self.shown(selector)
        [element] = self.send("FindElement", using="css selector", value=selector).values()
        self.send("ElementClick", id=element)

    def press(self, keys):
        steps = [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
        self.send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": steps}])
