"""A first download, from a stand-in for the hub on loopback, and models that lack a part."""

import hashlib
import json
import shutil
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest
from huggingface_hub import constants
from safetensors.torch import load_file, save_file
from tiny import Notes, make_tiny

from semgraph.errors import ModelError
from semgraph.models.encoder import load
from semgraph.models.fetching import WEIGHTS, at_hand
from semgraph.progress import Step
from semgraph.store.manifest import read_manifest
from semgraph.workspace.choices import for_page

NAME, REVISION = "someone/tiny", "c0ffee" + "0" * 34


class Hub(BaseHTTPRequestHandler):
    """Serves `server.folder` as the model `NAME`, with `server.fault` if there is one."""

    def do_HEAD(self):
        hub = self.server
        hub.asked.append(self.path)
        file = hub.folder / self.path.rpartition("/")[2]
        if hub.fault == "silent":
            hub.closing.wait()
        elif hub.fault in (403, 503):
            self.send_error(hub.fault)
        elif not self.path.startswith(f"/{NAME}/resolve/") or not file.is_file():
            self.send_error(404)
        else:
            self.send_response(200)
            if hub.fault != "login page":
                self.send_header("X-Repo-Commit", REVISION)
            self.send_header("ETag", hashlib.sha1(file.read_bytes()).hexdigest())
            self.send_header("Content-Length", str(file.stat().st_size))
            self.end_headers()
            return file

    def do_GET(self):
        if file := self.do_HEAD():
            fault = self.server.fault if file.name == WEIGHTS else None
            self.wfile.write(file.read_bytes()[: 1000 if fault else None])
            if fault == "stalls":
                self.server.closing.wait()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def tiny(tmp_path_factory):
    return make_tiny(tmp_path_factory)


@pytest.fixture
def folder(tiny, tmp_path):
    return shutil.copytree(tiny.model, tmp_path / "model")


@pytest.fixture
def hub(folder, tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.folder, server.fault, server.asked, server.closing = folder, None, [], Event()
    address = f"http://127.0.0.1:{server.server_port}"
    for name, value in {
        "ENDPOINT": address,
        "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
    }.items():
        monkeypatch.setattr(constants, name, value)
    Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()


def test_a_first_build_shows_its_download_and_the_next_asks_nothing(hub, tiny, folder, tmp_path):
    options = {"model": NAME, "sense_model": tiny.model, "vocabulary": 0}
    tiny.build(tmp_path / "study", progress := Notes(), **options)
    size = (folder / WEIGHTS).stat().st_size
    assert [Step.DOWNLOADING, size, size] in progress.tasks
    assert read_manifest(tmp_path / "study").revisions["model"] == REVISION

    hub.asked.clear()
    tiny.build(tmp_path / "study", progress := Notes(), **options)
    assert hub.asked == [] and Step.DOWNLOADING not in [step for step, *_ in progress.tasks]


@pytest.mark.parametrize("fault", [403, 503, "login page", "breaks off", "silent", "stalls"])
def test_a_download_that_fails_or_hangs_ends_in_advice_and_can_be_tried_again(
    fault, hub, tiny, tmp_path, monkeypatch
):
    hub.fault = fault
    with monkeypatch.context() as impatient:
        impatient.setattr(time, "sleep", lambda seconds: None)
        limit = {"silent": "HF_HUB_ETAG_TIMEOUT", "stalls": "HF_HUB_DOWNLOAD_TIMEOUT"}.get(fault)
        if limit:
            impatient.setattr(constants, limit, 0.2)
        with pytest.raises(ModelError, match=r"could not be downloaded.*Check your") as raised:
            tiny.build(tmp_path / "study", model=NAME, sense_model=tiny.model)
    assert "--model" in str(raised.value) and "--" not in for_page(raised.value)
    assert at_hand(NAME) is None and not (tmp_path / "study").exists()
    if fault == "silent":
        assert len([path for path in hub.asked if NAME in path]) == 1

    hub.fault = None
    left = tmp_path / "hub" / "models--someone--tiny" / "blobs" / "killed.incomplete"
    left.parent.mkdir(parents=True, exist_ok=True)
    left.touch()
    assert load(NAME, None, masked=True).revision == REVISION and not left.exists()


def test_a_name_that_the_hub_lacks_is_not_blamed_on_the_connection(hub):
    with pytest.raises(ModelError, match="no folder has it, nor does"):
        load("someone/else", None)


def without_tokeniser(folder):
    for path in [*folder.glob("token*"), *folder.glob("vocab*")]:
        path.unlink()


def with_another_tokeniser(folder):
    without_tokeniser(folder)
    (folder / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nword\n")


def with_bin_weights(folder):
    (folder / WEIGHTS).rename(folder / "pytorch_model.bin")


def without(prefix):
    def spoil(folder):
        weights = load_file(folder / WEIGHTS)
        kept = {name: w.clone() for name, w in weights.items() if not name.startswith(prefix)}
        save_file(kept, folder / WEIGHTS)

    return spoil


@pytest.mark.parametrize("source", ["folder", "hub"])
@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (without_tokeniser, "has no tokeniser"),
        (with_another_tokeniser, "do not belong together"),
        (with_bin_weights, r"\.bin file.*could run code"),
        (without("cls."), "has no head"),
        (without("bert.encoder.layer.1."), "lacks some of its weights"),
        (lambda folder: (folder / WEIGHTS).write_bytes(b"cut"), "is damaged"),
    ],
)
def test_a_model_that_is_not_whole_is_refused(spoil, expected, source, hub, folder, tiny, tmp_path):
    spoil(folder)
    with pytest.raises(ModelError, match=expected) as raised:
        model = NAME if source == "hub" else folder
        tiny.build(tmp_path / "study", model=model, sense_model=tiny.model)
    assert "connection" not in str(raised.value)


def test_weights_in_several_files_are_all_fetched(hub, folder):
    weights = {name: weight.clone() for name, weight in load_file(folder / WEIGHTS).items()}
    files = {name: f"part-{number % 2}.safetensors" for number, name in enumerate(weights)}
    for file in set(files.values()):
        save_file({name: w for name, w in weights.items() if files[name] == file}, folder / file)
    (folder / WEIGHTS).unlink()
    (folder / f"{WEIGHTS}.index.json").write_text(json.dumps({"metadata": {}, "weight_map": files}))
    words = load(NAME, None, masked=True).embedding.words.cpu()
    assert words.equal(weights["bert.embeddings.word_embeddings.weight"])
