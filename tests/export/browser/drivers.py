"""One small set of gestures for Chromium and Firefox.

Playwright needs its own build of Firefox, so the system's is driven through WebDriver BiDi.
"""

import itertools
import json
import subprocess
import time
from contextlib import ExitStack

from websockets.sync.client import connect

PATIENCE = 20  # seconds
OFFLINE = {"network.dns.disabled": True, "network.captive-portal-service.enabled": False}
KEYS = {"ArrowLeft": "\ue012", "ArrowRight": "\ue014", "Escape": "\ue00c", "Space": " "}


class Tab:
    """Subclasses add `open`, `resize`, `value`, `click_at`, `press`, `wheel_at` and `reload`."""

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not self.value(f"Boolean({condition})"):
            assert time.monotonic() < deadline, (condition, self.value("location.hash"))
            time.sleep(0.02)

    def box(self, selector):
        return self.value(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")

    def middle(self, selector):
        self.value(f"document.querySelector({selector!r}).scrollIntoView({{ block: 'nearest' }})")
        box = self.box(selector)
        return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)

    def click(self, selector, times=1):
        self.click_at(*self.middle(selector), times)

    def back(self):
        address = self.value("location.hash")
        self.value("history.back()")
        self.until(f"location.hash !== {address!r}")


class ChromiumTab(Tab):
    def __init__(self, context):
        self._page = context.new_page()

    def open(self, address, width, height):
        self._page.goto("about:blank")
        self.resize(width, height)
        self._page.goto(address)

    def resize(self, width, height):
        self._page.set_viewport_size({"width": width, "height": height})

    def value(self, expression):
        return self._page.evaluate(expression)

    def click_at(self, x, y, times=1):
        self._page.mouse.click(x, y, click_count=times, delay=30 * (times - 1))

    def press(self, key):
        self._page.keyboard.press(key)

    def wheel_at(self, x, y, distance):
        self._page.mouse.move(x, y)
        self._page.mouse.wheel(0, distance)

    def reload(self):
        self._page.reload()


class FirefoxTab(Tab):
    def __init__(self, program, profile):
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in OFFLINE.items())
        (profile / "user.js").write_text("\n".join(lines))
        command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self._numbers, self._target, self._open = itertools.count(1), {}, ExitStack()
        try:
            self._socket = self._open.enter_context(connect(_address_in(profile), proxy=None))
            self._send("session.new", capabilities={})
        except BaseException:
            self._process.kill()
            raise

    def close(self):
        self._open.close()
        self._process.terminate()
        self._process.wait()

    def open(self, address, width, height):
        self._target = self._target or self._send("browsingContext.create", type="tab")
        self._command("browsingContext.navigate", url="about:blank", wait="complete")
        self.resize(width, height)
        self._command("browsingContext.navigate", url=address, wait="complete")

    def resize(self, width, height):
        self._command("browsingContext.setViewport", viewport={"width": width, "height": height})

    def value(self, expression):
        wrapped = f"Promise.resolve({expression}).then((value) => JSON.stringify(value ?? null))"
        target = {"context": self._target["context"]}
        answer = self._send("script.evaluate", expression=wrapped, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])

    def click_at(self, x, y, times=1):
        click = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._perform("pointer", {"type": "pointerMove", "x": x, "y": y}, *click * times)
        self._command("input.releaseActions")  # or the next click would count as this one's second

    def press(self, key):
        self._perform("key", *({"type": kind, "value": KEYS[key]} for kind in ("keyDown", "keyUp")))

    def wheel_at(self, x, y, distance):
        self._perform("wheel", {"type": "scroll", "x": x, "y": y, "deltaX": 0, "deltaY": distance})

    def reload(self):
        self._command("browsingContext.reload", wait="complete")

    def _perform(self, device, *actions):
        self._command("input.performActions", actions=[{"type": device, "id": device, "actions": actions}])

    def _command(self, method, **parameters):
        return self._send(method, context=self._target["context"], **parameters)

    def _send(self, method, **parameters):
        number, answer = next(self._numbers), {}
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while answer.get("id") != number:  # an earlier command may be answered late
            answer = json.loads(self._socket.recv(3 * PATIENCE))
        assert answer["type"] == "success", answer
        return answer["result"]


def _address_in(profile):
    file, deadline = profile / "WebDriverBiDiServer.json", time.monotonic() + 3 * PATIENCE
    while not (file.exists() and file.read_text()):
        assert time.monotonic() < deadline, "Firefox did not start"
        time.sleep(0.1)
    return "ws://{ws_host}:{ws_port}/session".format(**json.loads(file.read_text()))
