"""A stand-in for the Hugging Face Hub, on loopback."""

import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from huggingface_hub import constants


def use_endpoint(monkeypatch, address):
    """This has the effect of HF_ENDPOINT, which the client reads only when it is imported."""
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", address)


def files_of(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.models, self.requests, self.downloads = {}, [], []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def publish(self, name, files, commit=None):
        """Add a commit, move `main` to it, and return its hash."""
        commit = commit or hashlib.sha1(b"".join(files.values())).hexdigest()
        self.models.setdefault(name, {}).update(dict.fromkeys(["main", commit], (commit, files)))
        return commit


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        asked = re.match(r"/api/models/(.+)/revision/([^?]+)()", self.path)
        name, revision, file = (asked or re.match(r"/(.+)/resolve/(.+)/(.+)", self.path)).groups()
        if name not in self.server.models:
            return self.answer(401, {"X-Error-Code": "RepoNotFound"})
        if revision not in self.server.models[name]:
            return self.answer(404, {"X-Error-Code": "RevisionNotFound"})
        commit, files = self.server.models[name][revision]
        if not file:
            listed = [{"rfilename": key, "size": len(content)} for key, content in files.items()]
            info = {"id": name, "sha": commit, "siblings": listed}
            return self.answer(200, {}, json.dumps(info).encode())
        if self.command == "GET":
            self.server.downloads.append(file)
        headers = {"X-Repo-Commit": commit, "ETag": hashlib.sha1(files[file]).hexdigest()}
        if part := re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", "")):
            return self.answer(206, headers, files[file][int(part[1]) : int(part[2]) + 1])
        return self.answer(200, headers, files[file])

    def do_HEAD(self):
        self.do_GET()

    def answer(self, status, headers, body=b""):
        self.send_response(status)
        for key, value in (headers | {"Content-Length": str(len(body))}).items():
            self.send_header(key, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass
