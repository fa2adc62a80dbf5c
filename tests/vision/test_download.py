"""The models come from a folder or from a hub, here a stand-in on the loopback address."""

import os
import shutil
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import close_session, constants

from famgui.domain.errors import ModelsUnavailable
from famgui.vision import download
from famgui.vision.download import MODEL_FILES, SFACE, YUNET, cached_models, obtain_models


class Handler(BaseHTTPRequestHandler):
    """Like the hub, it sends the client on to where the bytes are."""

    def do_GET(self):
        hub, name = self.server, self.path.rpartition("/")[2]
        hub.requests.append(self)
        if not self.path.startswith("/bytes/"):
            return self.reply(302, b"", Location=f"/bytes/{name}")
        data = (hub.folder / name).read_bytes()
        return hub.faults.get(name, lambda handler, data: handler.reply(200, data))(self, data)

    def reply(self, status, body, length=None, **headers):
        self.send_response(status)
        for key, value in {"Content-Length": str(length or len(body)), **headers}.items():
            self.send_header(key, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def point_at(monkeypatch, port):
    template = f"http://127.0.0.1:{port}" + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def hub(model_dir, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folder, server.requests, server.faults = model_dir, [], {}
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        point_at(monkeypatch, server.server_port)
        yield server
        server.shutdown()


def test_the_models_are_downloaded_once_with_progress(hub):
    assert cached_models() is None
    steps = []
    folder = obtain_models(None, lambda done, total: steps.append((done, total)))
    assert sorted(path.name for path in folder.iterdir()) == [YUNET.name, SFACE.name]
    assert steps == sorted(steps) and len(steps) > 2
    assert steps[-1] == (YUNET.size + SFACE.size,) * 2
    assert [request.path for request in hub.requests[::2]] == [
        f"/{file.repository}/resolve/main/{file.name}" for file in MODEL_FILES
    ]
    hub.requests.clear()
    assert obtain_models(None) == cached_models() == folder
    assert not hub.requests


def test_the_users_hub_token_is_not_sent(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    obtain_models(None)
    assert not any("hf_made_up" in str(request.headers) for request in hub.requests)


FAULTS = {
    "refused": (lambda handler, data: handler.reply(403, b"no"), "403"),
    "a hotel's sign-in page": (lambda handler, data: handler.reply(200, b"<html>"), "not the published file"),
    "changed": (lambda handler, data: handler.reply(200, data[::-1]), "not the published file"),
    "too long": (lambda handler, data: handler.reply(200, data + b"more"), "not the published file"),
    "cut off": (lambda handler, data: handler.reply(200, data[:999], len(data)), "could not be reached"),
}


@pytest.mark.parametrize(("fault", "reason"), FAULTS.values(), ids=FAULTS)
def test_a_failed_download_says_why_and_a_retry_fetches_only_the_rest(hub, fault, reason):
    hub.faults[SFACE.name] = fault
    with pytest.raises(ModelsUnavailable, match=f"{reason}.*choose a folder"):
        obtain_models(None)
    assert cached_models() is None
    hub.faults.clear()
    hub.requests.clear()
    assert len(list(obtain_models(None).iterdir())) == 2
    assert all(request.path.endswith(SFACE.name) for request in hub.requests)


def send_the_rest(handler, data):
    handler.reply(206, data[int(handler.headers["Range"].removeprefix("bytes=").rstrip("-")) :])


@pytest.mark.parametrize("resumes", [True, False], ids=["a server that resumes", "one that starts again"])
def test_a_download_that_was_cut_off_carries_on(hub, resumes):
    hub.faults[SFACE.name] = lambda handler, data: handler.reply(200, data[:5_000_000], len(data))
    with pytest.raises(ModelsUnavailable):
        obtain_models(None)
    hub.faults[SFACE.name] = send_the_rest if resumes else lambda handler, data: handler.reply(200, data)
    assert SFACE.is_in(obtain_models(None))
    assert hub.requests[-1].headers["Range"] == "bytes=5000000-"


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks4", "socks"])
def test_a_socks_proxy_that_does_not_work_gives_a_message(hub, monkeypatch, scheme):
    """The proxy is the stand-in hub, which does not speak SOCKS."""
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.2)
    for variable in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(variable)
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{hub.server_port}")
    close_session()  # a session reads the environment once
    try:
        with pytest.raises(ModelsUnavailable, match="could not be reached"):
            obtain_models(None)
    finally:
        close_session()


def test_a_damaged_download_is_fetched_again(hub):
    file = obtain_models(None) / YUNET.name
    file.write_bytes(bytes(YUNET.size))
    assert cached_models() is None
    assert YUNET.is_in(obtain_models(None))


@pytest.mark.parametrize("listens", [False, True], ids=["unreachable", "silent"])
def test_a_hub_that_does_not_answer_is_given_up(monkeypatch, listens):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.2)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listens:
            port.listen()
        point_at(monkeypatch, port.getsockname()[1])
        with pytest.raises(ModelsUnavailable, match="could not be reached"):
            obtain_models(None)


def test_offline_mode_is_respected(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ModelsUnavailable, match="HF_HUB_OFFLINE"):
        obtain_models(None)
    assert not hub.requests


def test_a_chosen_folder_is_verified_and_the_hub_is_not_asked(hub, model_dir, tmp_path):
    with pytest.raises(ModelsUnavailable, match=f"does not hold {YUNET.name}"):
        obtain_models(tmp_path / "absent")
    folder = shutil.copytree(model_dir, tmp_path / "modèles 模型")
    assert obtain_models(folder) == folder
    (folder / SFACE.name).write_text("version https://git-lfs.github.com/spec/v1")
    with pytest.raises(ModelsUnavailable, match=f"{SFACE.name} in .* is damaged"):
        obtain_models(folder)
    assert not hub.requests


def test_looking_for_the_models_loads_no_heavy_library():
    script = "import sys, famgui.vision.download as d; d.cached_models(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "cv2", "openvino", "huggingface_hub"} & set(loaded)
