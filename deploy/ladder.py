#!/usr/bin/env python3
"""A ladder's part in one match: allocate a relay, create the match, hand out
invitations, take the webhooks, and verify the replay."""

import argparse
import base64
import hmac
import json
import subprocess
import sys
import time
import urllib.error
import urllib.request
import uuid
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

MAX_BODY_BYTES = 1 << 20
MAX_AGE_SECONDS = 300


def allocate() -> str:
    """Takes a room in the fleet, and returns the address of its relay's pod."""
    wanted = Path(__file__).with_name("allocation.yaml")
    command = ["kubectl", "create", "--filename", str(wanted), "--output", "json"]
    status = json.loads(subprocess.check_output(command))["status"]
    if status["state"] != "Allocated":
        sys.exit("No relay has a free room. Try again when the fleet has grown.")
    pod = next(it["address"] for it in status["addresses"] if it["type"] == "PodIP")
    return f"[{pod}]" if ":" in pod else str(pod)


def create(api: str, token: str, match: dict[str, Any]) -> Any:
    """The key makes it safe to ask again when an answer is lost."""
    headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": str(uuid.uuid4())}
    request = urllib.request.Request(f"{api}/matches", json.dumps(match).encode(), headers)
    for _ in range(5):
        try:
            return json.load(urllib.request.urlopen(request, timeout=10))
        except urllib.error.HTTPError as refusal:
            sys.exit(f"The relay refuses: {json.load(refusal)['error']}")
        except OSError:
            time.sleep(1)
    sys.exit(f"{api} does not answer.")


class Inbox(HTTPServer):
    """Keeps signed webhooks by their ids, so one that comes twice counts once."""

    def __init__(self, host: str, port: int, secret: str) -> None:
        super().__init__((host, port), Handler)
        self.key = base64.b64decode(secret.removeprefix("whsec_"))
        self.events: dict[str, Any] = {}

    def wait(self, event_id: str) -> Any:
        while event_id not in self.events:
            self.handle_request()
        return self.events[event_id]["data"]


class Handler(BaseHTTPRequestHandler):
    server: Inbox
    timeout = 10

    def do_POST(self) -> None:
        body = self.rfile.read(min(abs(int(self.headers["content-length"] or 0)), MAX_BODY_BYTES))
        event_id, sent, signature = (self.headers.get(f"webhook-{it}", "") for it in ("id", "timestamp", "signature"))
        digest = hmac.digest(self.server.key, f"{event_id}.{sent}.".encode() + body, "sha256")
        is_signed = hmac.compare_digest(signature.encode(), b"v1," + base64.b64encode(digest))
        is_sound = is_signed and abs(time.time() - int(sent)) < MAX_AGE_SECONDS
        if is_sound:
            # A real ladder commits it to its database before it answers.
            self.server.events[event_id] = json.loads(body)
        else:
            self.log_error("This webhook is old, or not signed with webhook.secret.")
        self.send_response(204 if is_sound else 401)
        self.end_headers()


def verify(url: str, signing_key: str, match_id: str) -> Any:
    """Simulates the replay again, and returns what its signature vouches for."""
    command = ["tercio", "verify", url, "--strict", "--signed-by", signing_key, "--json"]
    ran = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if ran.returncode != 0:
        sys.exit(f"The replay fails its check: {ran.stdout}")
    facts = json.loads(ran.stdout.splitlines()[0])
    if facts["id"] != match_id or facts["confirmation"] not in ("agreed", "refereed"):
        sys.exit("The replay does not prove this match's result.")
    return facts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("accounts", nargs="+")
    parser.add_argument("--secrets", type=Path, required=True, help="the folder of http.token and webhook.secret")
    parser.add_argument("--signed-by", required=True, help="the relays' signing key")
    parser.add_argument("--listen", default="127.0.0.1:8000", help="where webhooks arrive")
    parser.add_argument("--relay", help="the host of one relay's API, in place of a fleet")
    parser.add_argument("--api-port", type=int, default=7451)
    parser.add_argument("--match", type=json.loads, default={}, help="further fields of the match, as JSON")
    args = parser.parse_args()

    token, secret = ((args.secrets / it).read_text("utf-8-sig").strip() for it in ("http.token", "webhook.secret"))
    host, port = args.listen.rsplit(":", 1)
    inbox = Inbox(host, int(port), secret)
    seats = [{"account": it, "name": it} for it in args.accounts]
    match = create(f"http://{args.relay or allocate()}:{args.api_port}", token, {**args.match, "seats": seats})
    for account, invite in zip(args.accounts, match["invites"], strict=True):
        print(f"{account}: tercio join {invite}", flush=True)

    if why := inbox.wait(f"{match['id']}-finished")["match"]["cancelled"]:
        sys.exit(f"The match never started: {why}")
    facts = verify(inbox.wait(f"{match['id']}-stored")["url"], args.signed_by, match["id"])
    winners = [seat["account"] for seat in facts["seats"] if seat["team"] == facts["winner"]]
    print(f"Verified: {facts['outcome']['end']}. The winner is {' and '.join(winners) or 'nobody'}.")


if __name__ == "__main__":
    main()
