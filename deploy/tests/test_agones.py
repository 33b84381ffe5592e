"""The relay's life under a stand-in for Agones's sidecar, which is held to Agones's own description."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from conftest import AGONES_SCHEMAS, DEPLOY, PATIENCE_SECONDS, QUICK, Relay, eventually, fetch, free_port


def strict(schema):
    """Swagger allows unknown fields, and any text as an int64. Either would hide a mistake."""
    if not isinstance(schema, dict):
        return schema
    closed = {"additionalProperties": False} if "properties" in schema else {}
    whole = {"pattern": r"^-?\d+$"} if schema.get("format") == "int64" else {}
    return {key: strict(value) for key, value in schema.items()} | closed | whole


def check(method, path, body, answer):
    for name in ("sdk", "beta"):
        spec = json.loads((AGONES_SCHEMAS / f"{name}.swagger.json").read_text())
        for pattern, operations in spec["paths"].items():
            if re.fullmatch(re.sub(r"\{.*?\}", "[^/:]+", pattern), path) and (operation := operations.get(method)):
                sent = next(
                    (it["schema"] for it in operation.get("parameters", []) if it["in"] == "body"), {"type": "null"}
                )
                for value, schema in (body, sent), (answer, operation["responses"]["200"]["schema"]):
                    jsonschema.Draft4Validator(strict(schema | {"definitions": spec["definitions"]})).validate(value)
                return
    raise AssertionError(f"Agones has no {method} {path}")


class Sidecar:
    def __init__(self, serve):
        self.serve, self.port, self.game_port = serve, free_port(), free_port()
        self.state, self.rooms, self.capacity, self.labels = "Scheduled", 0, 10, {}
        self.calls, self.is_down = [], False

    def start(self):
        self.serve(self.port, self.answer)

    def answer(self, request, body):
        if self.is_down:
            return 503, {}
        method, path, body, answer = request.command.lower(), request.path, json.loads(body or "null"), {}
        self.state = {"/ready": "Ready", "/allocate": "Allocated", "/shutdown": "Shutdown"}.get(path, self.state)
        self.rooms += int((body or {}).get("countDiff", 0))
        self.capacity = int((body or {}).get("capacity", self.capacity))
        counter = {"count": str(self.rooms), "capacity": str(self.capacity)}
        if path == "/gameserver":
            ports = [{"name": "other", "port": 1}, {"name": "game", "port": self.game_port}]
            status = {"state": self.state, "address": "localhost", "ports": ports, "counters": {"rooms": counter}}
            answer = {"object_meta": {"name": "tercio-1", "labels": dict(self.labels)}, "status": status}
        elif path == "/v1beta1/counters/rooms":
            answer = {"name": "rooms", **counter}
        self.calls.append((method, path, body, answer))
        return 200, answer

    def allocate(self):
        self.state, self.rooms = "Allocated", self.rooms + 1

    def wait_for(self, state, rooms, capacity=10):
        eventually(lambda: (self.state, self.rooms, self.capacity) == (state, rooms, capacity))

    def wait_for_health(self, reports):
        before = len(self.calls)
        eventually(lambda: sum(it[1] == "/health" for it in self.calls[before:]) >= reports)


@pytest.fixture
def sidecar(serve, monkeypatch):
    sidecar = Sidecar(serve)
    monkeypatch.setenv("AGONES_SDK_HTTP_PORT", str(sidecar.port))
    yield sidecar
    for call in sidecar.calls if AGONES_SCHEMAS.is_dir() else []:
        check(*call)


def start_relay(spawn, sidecar, *flags):
    return Relay(spawn, *flags, port=sidecar.game_port)


def close(relay, match):
    fetch(f"{relay.url}/matches/{match['id']}", headers=relay.headers, method="DELETE")


@pytest.mark.skipif(not AGONES_SCHEMAS.is_dir(), reason="Agones's schemas are not in AGONES_SCHEMAS")
@pytest.mark.parametrize("body", [{"countDiff": 1}, {"count_diff": "1"}, {"countDiff": "one"}])
def test_the_stand_in_refuses_what_agones_does_not_describe(body):
    with pytest.raises(jsonschema.ValidationError):
        check("patch", "/v1beta1/counters/rooms", body, {})


def test_a_relay_serves_before_its_sidecar_and_keeps_its_rooms_true_through_an_outage(spawn, sidecar):
    relay = start_relay(spawn, sidecar)
    early = relay.create()
    sidecar.start()
    sidecar.wait_for("Allocated", 1)
    close(relay, early)
    sidecar.wait_for("Ready", 0)

    sidecar.allocate()
    sidecar.wait_for_health(3)
    assert (sidecar.state, sidecar.rooms) == ("Allocated", 1)
    match = relay.create()
    assert match["address"] == f"localhost:{sidecar.game_port}"
    sidecar.wait_for_health(3)
    assert sidecar.rooms == 1

    sidecar.is_down = True
    close(relay, match)
    relay.play()
    sidecar.is_down = False
    sidecar.wait_for("Ready", 0)


def test_a_relay_drains_its_matches_and_its_webhooks_before_it_shuts_down(spawn, sidecar, serve):
    port, kinds = free_port(), []
    sidecar.start()
    relay = start_relay(spawn, sidecar, "--webhook", f"http://127.0.0.1:{port}/")
    sidecar.wait_for("Ready", 0)
    sidecar.allocate()
    match = relay.create()
    players = relay.join(match["invites"])
    eventually(lambda: json.loads(relay.get(f"/matches/{match['id']}"))["phase"] == "playing")

    relay.process.send_signal(signal.SIGTERM)
    sidecar.wait_for("Allocated", 1, capacity=1)
    assert [it.poll() for it in players] == [None, None]
    close(relay, match)
    sidecar.wait_for("Allocated", 0, capacity=0)
    serve(port, lambda _, body: (200, kinds.append((json.loads(body)["type"], sidecar.state))))
    assert relay.process.wait(PATIENCE_SECONDS) == 0
    assert ("match.finished", "Allocated") in kinds and sidecar.state == "Shutdown"


def test_a_match_that_would_outlast_the_drain_is_ended_and_told_of(spawn, sidecar, serve):
    port, events = free_port(), []
    serve(port, lambda _, body: (200, events.append(json.loads(body))))
    sidecar.start()
    relay = start_relay(spawn, sidecar, "--webhook", f"http://127.0.0.1:{port}/", "--set", "drain_seconds=10")
    relay.join(relay.create()["invites"])
    eventually(lambda: events)
    relay.process.send_signal(signal.SIGTERM)
    assert relay.process.wait(PATIENCE_SECONDS) == 0
    assert events[-1]["data"]["match"]["outcome"]["end"] == "abandoned"


def test_a_relay_that_the_fleet_retires_takes_no_match_and_leaves_after_its_last(spawn, sidecar):
    sidecar.start()
    relay = start_relay(spawn, sidecar)
    match = relay.create()
    sidecar.wait_for("Allocated", 1)
    sidecar.labels["tercio/retiring"] = "true"
    sidecar.wait_for("Allocated", 1, capacity=1)
    close(relay, match)
    sidecar.wait_for("Shutdown", 0, capacity=0)


def test_the_example_ladder_takes_a_match_from_allocation_to_a_verified_result(spawn, sidecar, store, monkeypatch):
    allocated = {"status": {"state": "Allocated", "addresses": [{"type": "PodIP", "address": "127.0.0.1"}]}}
    Path("kubectl").write_text(f"#!/bin/sh\necho '{json.dumps(allocated)}'\n")
    Path("kubectl").chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path.cwd()}:{os.environ['PATH']}")
    store.start()
    sidecar.start()
    hook = f"127.0.0.1:{free_port()}"
    relay = start_relay(spawn, sidecar, "--webhook", f"http://{hook}/", "--bucket", "s3://ladder/replays")
    sidecar.wait_for("Ready", 0)

    flags = ["--secrets", "data", "--signed-by", relay.listening["signing_key"], "--listen", hook]
    flags += ["--api-port", relay.url.rsplit(":", 1)[1], "--match", json.dumps({"settings": QUICK["settings"]})]
    ladder = spawn(sys.executable, DEPLOY / "ladder.py", "ana", "bo", *flags, stdout=subprocess.PIPE)
    invites = [ladder.stdout.readline().split()[-1] for _ in range(2)]
    forged = {"webhook-id": "x", "webhook-timestamp": "1", "webhook-signature": "v1,AAAA"}
    assert fetch(f"http://{hook}/", b"{}", forged) is None
    _, loser = relay.join(invites)
    assert any('"started"' in line for line in loser.stdout)
    loser.send_signal(signal.SIGINT)
    assert ladder.communicate(timeout=PATIENCE_SECONDS)[0] == "Verified: victory. The winner is ana.\n"
    sidecar.wait_for("Ready", 0)
