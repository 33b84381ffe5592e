"""Real servers on loopback, and the relay. scripts/test-fleet puts their programs on the path."""

import json
import os
import socket
import subprocess
import threading
import time
import urllib.error
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

DEPLOY = Path(__file__).parent.parent
AGONES_SCHEMAS = Path(os.environ.get("AGONES_SCHEMAS", DEPLOY / "agones"))
# Far beyond any real wait. It only turns a hang into a failure.
PATIENCE_SECONDS = 120
QUICK = {"seconds": 5, "settings": {"speed_permille": 10_000}}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as it:
        return it.getsockname()[1]


def eventually(probe):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def fetch(url, data=None, headers=(), method=None):
    """The body of a good answer, or None."""
    try:
        return urllib.request.urlopen(
            urllib.request.Request(url, data, dict(headers), method=method), timeout=10
        ).read()
    except OSError:
        return None


@pytest.fixture
def spawn(tmp_path, monkeypatch):
    """Starts programs that end with the test."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TERCIO_HOME", str(tmp_path / "home"))
    started = []

    def start(*command, **options):
        started.append(subprocess.Popen([str(it) for it in command], text=True, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def serve():
    """Serves HTTP with a function from a request and its body to a status and a value."""
    servers = []

    def start(port, answer):
        class Handler(BaseHTTPRequestHandler):
            def handle_any(self):
                status, value = answer(self, self.rfile.read(int(self.headers["content-length"] or 0)))
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps(value).encode())

            do_GET = do_POST = do_PUT = do_PATCH = handle_any

            def log_message(self, *_):
                pass

        servers.append(ThreadingHTTPServer(("127.0.0.1", port), Handler))
        threading.Thread(target=servers[-1].serve_forever, daemon=True).start()

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


class Store:
    """SeaweedFS as an S3 server that checks signatures. It is down until it is started, and makes buckets as needed."""

    def __init__(self, spawn, monkeypatch):
        self.spawn, self.port = spawn, free_port()
        keys = {"accessKey": "ladder", "secretKey": "not-a-secret"}
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", keys["accessKey"])
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", keys["secretKey"])
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{self.port}")
        identity = {"name": "ladder", "credentials": [keys], "actions": ["Admin", "Read", "Write", "List"]}
        Path("s3.json").write_text(json.dumps({"identities": [identity]}))

    def start(self):
        Path("weed").mkdir()
        ports = {
            f"{part}.port{kind}": free_port() for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
        }
        ports |= {"s3.port": self.port, "s3.port.iceberg": 0}
        flags = [
            "-dir=weed",
            "-ip=127.0.0.1",
            "-ip.bind=127.0.0.1",
            "-master.telemetry=false",
            "-s3",
            "-s3.config=s3.json",
        ]
        flags += ["-master.volumeSizeLimitMB=16", "-volume.max=32", "-master.raftHashicorp"]
        self.spawn(
            "weed", "server", *flags, *(f"-{it}={port}" for it, port in ports.items()), stderr=subprocess.DEVNULL
        )
        eventually(lambda: fetch(f"http://127.0.0.1:{self.port}/status") is not None)


@pytest.fixture
def store(spawn, monkeypatch):
    return Store(spawn, monkeypatch)


class Relay:
    def __init__(self, spawn, *flags, port=0):
        self.spawn = spawn
        own = ["--listen", f"127.0.0.1:{port}", "--http", "0", "--data", "data", "--json"]
        self.process = spawn("tercio", "relay", *own, *flags, stdout=subprocess.PIPE)
        self.listening = json.loads(self.process.stdout.readline())
        self.url = f"http://{self.listening['http']}"
        self.headers = {"Authorization": f"Bearer {Path(self.listening['http_token_file']).read_text().strip()}"}

    def create(self, **match):
        body = json.dumps({"seats": [{"account": "ana"}, {"account": "bo"}], **match}).encode()
        return json.loads(fetch(f"{self.url}/matches", body, self.headers))

    def get(self, path):
        return fetch(self.url + path, headers=self.headers)

    def join(self, invites):
        return [self.spawn("tercio", "join", it, "--bot", "--json", stdout=subprocess.PIPE) for it in invites]

    def play(self):
        """Plays a short match. Returns its id and its final hash."""
        match = self.create(**QUICK)
        ends = [it.communicate(timeout=PATIENCE_SECONDS)[0] for it in self.join(match["invites"])]
        return match["id"], json.loads(ends[0].splitlines()[-1])["final_hash"]
