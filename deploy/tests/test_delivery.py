"""Replays and results on their way to a real S3 server and a ladder."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from conftest import DEPLOY, Relay, eventually, free_port
from openapi_spec_validator import validate
from standardwebhooks import Webhook

BUCKET = "s3://ladder/season 1"


def verify(*args, status=0):
    ran = subprocess.run(["tercio", "verify", *args, "--json"], capture_output=True, text=True, check=False)
    assert ran.returncode == status, ran.stderr
    return {it["id"]: it["final_hash"] for it in map(json.loads, ran.stdout.splitlines()) if "id" in it}


def local_replays():
    return list(Path("data/replays").iterdir())


def test_with_the_store_and_the_receiver_down_and_the_relay_killed_everything_arrives_later(spawn, store, serve):
    port, events = free_port(), {}
    flags = ["--bucket", BUCKET, "--webhook", f"http://127.0.0.1:{port}/hook", "--set", "prune_replays=true"]
    relay = Relay(spawn, *flags)
    hashes = dict(relay.play() for _ in range(3))
    relay.process.kill()
    relay.process.wait()
    relay = Relay(spawn, *flags)
    eventually(lambda: len(local_replays()) == 3)

    def take(request, body):
        secret = Webhook(Path("data/webhook.secret").read_text().strip())
        events[request.headers["webhook-id"]] = secret.verify(body, dict(request.headers))["data"]
        return 200, {}

    store.start()
    serve(port, take)
    eventually(lambda: len(events) == 9 and not local_replays())
    assert {it: events[f"{it}-finished"]["match"]["final_hash"] for it in hashes} == hashes
    assert verify(BUCKET, "--strict", "--signed-by", relay.listening["signing_key"]) == hashes

    relay.process.kill()
    relay.process.wait()
    relay, first = Relay(spawn, *flags), next(iter(hashes))
    listed = json.loads(relay.get("/results"))["matches"]
    assert {it["id"]: it["final_hash"] for it in listed} == hashes
    Path("fetched.tercio").write_bytes(relay.get(listed[0]["replay"]))
    assert verify("fetched.tercio") == verify(events[f"{first}-stored"]["url"]) == {first: hashes[first]}


def test_earlier_replays_are_uploaded_and_kept_and_shards_split_them(spawn, store, monkeypatch):
    corpus = sorted((DEPLOY / "../replays/corpus").glob("*.tercio"), key=lambda it: it.stat().st_size)[:8]
    Path("data/replays").mkdir(parents=True)
    for number, replay in enumerate(corpus):
        shutil.copy(replay, f"data/replays/{number:032x}.tercio")
    store.start()

    def files(*flags):
        lines = subprocess.run(["tercio", "verify", BUCKET, "--json", *flags], capture_output=True, check=False).stdout
        return [it["file"] for it in map(json.loads, lines.splitlines()) if "file" in it]

    relay = Relay(spawn, "--bucket", BUCKET)
    eventually(lambda: len(files()) == 8 and b"tercio_waiting_uploads 0" in relay.get("/metrics"))
    shards = [files("--shard", f"{index}/3") for index in range(3)]
    assert sorted(it for shard in shards for it in shard) == files() and all(shards)
    assert len(local_replays()) == 8

    for name in "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_ENDPOINT_URL":
        monkeypatch.setenv(name, f"{os.environ[name]}\r")
    assert len(files()) == 8
    monkeypatch.setenv("AWS_REGION", "eu\nwest")
    assert verify(BUCKET, status=2) == {}
    monkeypatch.delenv("AWS_REGION")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    assert verify(BUCKET, status=2) == {}


def test_the_description_of_the_api_is_valid_openapi(spawn):
    description = json.loads(Relay(spawn).get("/openapi.json"))
    validate(description)
    assert description["openapi"] == "3.1.0"
