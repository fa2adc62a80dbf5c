"""A real Chromium on a real album, opened from its folder or through a server on this machine."""

import shutil
import threading
from dataclasses import replace
from datetime import datetime
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePath

import pytest
from playwright.sync_api import sync_playwright

from famgui.domain.box import Box
from famgui.domain.dates import Precision
from famgui.domain.exports import ExportFormat, ExportItem, ExportOptions, ExportTag
from famgui.domain.people import Person
from famgui.domain.roles import Role, Tie, TieKind
from famgui.library.export.items import Destination, ExportContent
from famgui.library.export.writer import write_export
from tests.support.pictures import FACE, picture_bytes, scene
from tests.support.videos import write_video

MARKUP = '</script><img src=x onerror="document.title=1">{name}$&'
ANN, DAN = ExportTag("Ann", Role.MOTHER, FACE, 1), ExportTag(MARKUP, Role.FATHER, Box(0.6, 0.2, 0.2, 0.3), 2)
CHILDREN = [ExportTag("", Role.CHILD, Box(0.2 * number, 0.6, 0.15, 0.2), 3 + number) for number in range(3)]


def family_album(folder):
    """Photos 1 to 24 are dated, 25 to 28 are not, and 29 is a video. Everyone is in 20."""
    (folder / "wide.jpg").write_bytes(picture_bytes(image=scene((900, 600))))
    (folder / "tall.jpg").write_bytes(picture_bytes(image=scene((600, 900))))
    items = {}
    for number in range(1, 29):
        name, size = ("wide.jpg", (900, 600)) if number % 3 else ("tall.jpg", (600, 900))
        taken = datetime(2015 + (number - 1) // 6, 5, number) if number <= 24 else None
        tags = (ANN, CHILDREN[0]) if number % 2 else ()
        relative = PurePath(f"Mai #{number} 50%.HEIC")
        event = None if taken else "One photo's caption"
        items[number] = ExportItem(folder / name, relative, number, size, taken, tags=tags, event=event)
    items[20] = replace(items[20], tags=(ANN, DAN, *CHILDREN), caption=MARKUP + " A very long story." * 40)
    items[21] = replace(items[21], precision=Precision.SEASON)
    items[29] = ExportItem(
        write_video(folder / "film.avi", 1, codec="mpeg4"), PurePath("film.avi"), 29, (160, 96), seconds=1
    )
    people = {
        tag.person: Person(
            tag.person, tag.name or None, tag.role, True, 1, "", 1980 + 10 * tag.person, None, None, 1
        )
        for tag in (ANN, DAN, *CHILDREN)
    }
    people[3] = replace(people[3], birth_given="2010-05-10")
    ties = [Tie(TieKind.PARENT, parent, child.person) for parent in (1, 2) for child in CHILDREN]
    return ExportContent(
        list(items.values()), people=people, ties=dict.fromkeys([*ties, Tie(TieKind.PARTNER, 1, 2)], True)
    )


@pytest.fixture(scope="module")
def album(tmp_path_factory):
    folder = tmp_path_factory.mktemp("album")
    options = ExportOptions(ExportFormat.WEB, title="Us & ours")
    *_progress, report = write_export(
        family_album(folder), Destination(folder / "out", "library", folder), options
    )
    assert report.skipped == ()
    return report.destination


@pytest.fixture(scope="module")
def server(album):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=album.parent)) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}/index.html"
        running.shutdown()


@pytest.fixture(scope="module")
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert path, "These tests need Chromium on the PATH"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium, album, server):
    """A narrow window is a phone's. Any script error or request to elsewhere fails the test."""
    contexts, faults = [], []

    def open_page(route="", width=1280, served=False, page=album):
        context = chromium.new_context(
            viewport={"width": width, "height": 720}, has_touch=width < 600, is_mobile=width < 600
        )
        contexts.append(context)
        context.set_default_timeout(20_000)
        address = server if served else page.as_uri()
        inside = (address.rpartition("/")[0], "data:", "blob:")
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda request: request.url.startswith(inside) or faults.append(request.url))
        tab = context.new_page()
        tab.goto(address + route)
        return tab

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
