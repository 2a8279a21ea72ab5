"""The real sources: their downloads and their hashes."""

import hashlib
from dataclasses import replace
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest
from helpers import refusal, serving

import vgcure_dataset
from vgcure_dataset.graphs import sources


def test_a_missing_or_altered_source_is_named():
    command = ("build", "--structures", "openflights", "--sources", "mine")
    assert "routes.dat is missing" in refusal(*command)
    Path("mine/openflights").mkdir(parents=True)
    Path("mine/openflights/routes.dat").write_text("other routes")
    assert "does not match its pinned" in refusal(*command)
    assert not Path("vgcure").exists()


@pytest.mark.slow
def test_downloads_are_checked_and_cached(monkeypatch, tmp_path):
    served = []

    class Source(BaseHTTPRequestHandler):
        def do_GET(self):
            served.append(self.path)
            self.send_response(404 if self.path == "/gone" else 200)
            self.end_headers()
            self.wfile.write(self.path.encode())

    monkeypatch.delenv("VGCURE_SOURCES", raising=False)
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / name)
    pinned = replace(sources.registry()[0], sha256=hashlib.sha256(b"/good").hexdigest())
    with serving(Source) as address:

        def fetch(path):
            monkeypatch.setattr(sources, "registry", lambda: [replace(pinned, url=address + path)])
            return sources.fetch([pinned.source])

        for path, words in (("/gone", "Could not download"), ("/altered", "does not match")):
            with pytest.raises(vgcure_dataset.VGCureError, match=f"{words}.*--structures synthetic"):
                fetch(path)
        assert (fetch("/good") / pinned.file).read_bytes() == (fetch("/good") / pinned.file).read_bytes() == b"/good"
    assert served.count("/good") == 1
