import functools
import http.server
import io
import tarfile
import threading
import tracemalloc

import miniature
import pytest
import srsly

from spacy_wsd import WSDError, downloads
from spacy_wsd.downloads import fetch, fetch_source


@pytest.fixture
def server_url(tmp_path, monkeypatch):
    monkeypatch.delenv("SPACY_WSD_MIRROR", raising=False)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def fetch_from_server(server_url, tmp_path):
    holds = [{"files": "*.txt", "marker": "a", "count": 3}]
    source = {"url": f"{server_url}/x.zip", "folder": "x", "holds": holds}
    srsly.write_yaml(tmp_path / "sources.yml", {"x.zip": source})
    return lambda: fetch(tmp_path / "sources.yml", tmp_path / "assets")


def write_archive(path, files):
    if path.suffix == ".zip":
        return miniature.write_zip(path, files)
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return None


@pytest.fixture
def unpack(tmp_path, monkeypatch):
    monkeypatch.setenv("SPACY_WSD_MIRROR", str(tmp_path))
    source = {"url": "", "folder": "x", "keep": ["*.txt"], "holds": []}
    return lambda name: fetch_source(name, source, tmp_path / "assets")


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


def test_the_mirror_may_hold_archives_as_they_are_published(server_url, tmp_path, monkeypatch):
    (mirror := tmp_path / "mirror").mkdir()
    monkeypatch.setenv("SPACY_WSD_MIRROR", str(mirror))
    source = {"url": f"{server_url}/a/train.tgz {server_url}/keys.zip", "folder": "x", "holds": []}
    write_archive(mirror / "train.tgz", {"deep/train.txt": "a"})
    with pytest.raises(WSDError, match=r"put keys\.zip in a folder"):
        fetch_source("repacked.tar.xz", source, tmp_path)
    write_archive(mirror / "keys.zip", {"key": "b"})
    folder = fetch_source("repacked.tar.xz", source, tmp_path)
    assert sorted(path.name for path in folder.iterdir()) == ["key", "train.txt"]


@pytest.mark.parametrize("name", ["x.zip", "x.tar.gz"])
def test_a_huge_member_is_passed_over_or_refused(unpack, tmp_path, monkeypatch, name):
    write_archive(tmp_path / name, {"huge.bin": "0" * 20_000_000, "x.txt": "aaa"})
    monkeypatch.setattr(downloads, "MAX_FILE_BYTES", 2)
    with pytest.raises(WSDError, match=r"x\.txt would unpack to over 2 bytes"):
        unpack(name)
    monkeypatch.setattr(downloads, "MAX_FILE_BYTES", 3)
    tracemalloc.start()
    folder = unpack(name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [path.name for path in folder.iterdir()] == ["x.txt"]
    assert peak < 5_000_000


def test_files_with_one_name_are_all_kept(unpack, tmp_path):
    write_archive(tmp_path / "x.zip", {"a/x.txt": "1", "b/x.txt": "2", "../x.txt": "3"})
    assert sorted(path.read_text() for path in unpack("x.zip").rglob("x.txt")) == ["1", "2", "3"]


def test_a_source_may_be_plain_conll_files(server_url, tmp_path):
    miniature.write_files(tmp_path, {"train.conll": "aa", "dev.conll": "a"})
    urls = f"{server_url}/train.conll {server_url}/dev.conll"
    source = {"url": urls, "folder": "x", "holds": [{"files": "*", "marker": "a", "count": 3}]}
    assert (fetch_source("x.zip", source, tmp_path / "assets") / "dev.conll").read_text() == "a"
