"""As much of the Hub's HTTP interface as pushing and loading one dataset needs."""

import base64
import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, unquote, urlparse


def stand_in(files, settings):
    """A request handler for the repository ``me/graphs``, whose content is the dict ``files``."""
    history = {}

    def commit():
        name = hashlib.sha1(repr(sorted(files)).encode()).hexdigest()
        history[name] = dict(files)
        return name

    def entry(path, files=files):
        if path not in files:
            return {"type": "directory", "path": path, "oid": commit(), "size": 0}
        return {"type": "file", "path": path, "oid": hashlib.sha1(files[path]).hexdigest(), "size": len(files[path])}

    def paths():
        return sorted({"/".join(path.split("/")[:depth]) for path in files for depth in (1, 2, 3)})

    class Hub(BaseHTTPRequestHandler):
        def send(self, body, status=200, **headers):
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in ({"X_Repo_Commit": commit()} | headers | {"Content-Length": len(body)}).items():
                self.send_header(name.replace("_", "-"), str(value))
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else body)

        def download(self, revision, path):
            revision = revision if revision in history else commit()
            files = history[revision]
            if path not in files:
                return self.send({}, 404, X_Error_Code="EntryNotFound")
            span = re.match(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))
            data = files[path][int(span[1]) : int(span[2] or len(files[path])) + 1] if span else files[path]
            return self.send(data, 206 if span else 200, ETag=f'"{entry(path, files)["oid"]}"', X_Repo_Commit=revision)

        def do_GET(self):
            url = urlparse(self.path)
            if found := re.search(r"/resolve/([^/]+)/(.+)", url.path):
                return self.download(found[1], unquote(found[2]))
            if found := re.search(r"/tree/[^/]+/?(.*)", url.path):
                folder, deep = unquote(found[1]), "recursive=true" in url.query.lower()
                inside = [path for path in paths() if path.startswith(f"{folder}/" if folder else "")]
                return self.send([entry(path) for path in inside if deep or path.rpartition("/")[0] == folder])
            siblings = [{"rfilename": path} for path in files]
            return self.send(
                {"id": "me/graphs", "sha": commit(), "private": settings.get("private"), "siblings": siblings}
            )

        do_HEAD = do_GET

        def do_POST(self):
            body, address = self.rfile.read(int(self.headers["Content-Length"])), f"http://{self.headers['Host']}"
            if "/paths-info/" in self.path:
                return self.send([entry(path) for path in parse_qs(body.decode())["paths"] if path in paths()])
            if self.headers.get("Authorization") != "Bearer hf_writer":
                return self.send({"error": "Forbidden"}, 403)
            if self.path.endswith("/repos/create"):
                asked = json.loads(body)
                settings.setdefault("private", bool(asked.get("private")) or asked.get("visibility") == "private")
                return self.send({"url": f"{address}/datasets/me/graphs"})
            if "/preupload/" in self.path:
                modes = {"uploadMode": "regular", "shouldIgnore": False}
                return self.send({"files": [{"path": file["path"]} | modes for file in json.loads(body)["files"]]})
            if "/commit/" not in self.path:
                return self.send({})
            for line in map(json.loads, body.splitlines()):
                if line["key"] == "file":
                    files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
                elif line["key"] == "deletedFile":
                    del files[line["value"]["path"]]
            return self.send({"commitOid": commit(), "commitUrl": f"{address}/datasets/me/graphs/commit/{commit()}"})

    return Hub
