import functools
import http.server
import threading

import miniature
import pytest
import srsly

from spacy_wsd import WSDError
from spacy_wsd.downloads import fetch


@pytest.fixture
def fetch_from_server(tmp_path, monkeypatch):
    monkeypatch.delenv("SPACY_WSD_MIRROR", raising=False)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        source = {
            "url": f"http://127.0.0.1:{server.server_port}/x.zip",
            "folder": "x",
            "holds": [{"files": "*.txt", "marker": "a", "count": 3}],
        }
        srsly.write_yaml(tmp_path / "sources.yml", {"x.zip": source})
        yield lambda: fetch(tmp_path / "sources.yml", tmp_path / "assets")
        server.shutdown()


def test_damaged_assets_are_fetched_again(fetch_from_server, tmp_path):
    miniature.write_zip(tmp_path / "x.zip", {"x.txt": "aaa"})
    fetch_from_server()
    (tmp_path / "assets/x/x.txt").write_text("a")
    fetch_from_server()
    assert (tmp_path / "assets/x/x.txt").read_text() == "aaa"


def test_a_bad_download_leaves_nothing(fetch_from_server, tmp_path):
    with pytest.raises(WSDError, match=r"Cannot download .*SPACY_WSD_MIRROR"):
        fetch_from_server()
    miniature.write_zip(archive := tmp_path / "x.zip", {"x.txt": "aa"})
    with pytest.raises(WSDError, match="has 2 of 'a', not 3"):
        fetch_from_server()
    archive.write_bytes(archive.read_bytes()[:-10])
    with pytest.raises(WSDError, match="broken or cut off"):
        fetch_from_server()
    assert not list((tmp_path / "assets").iterdir())
