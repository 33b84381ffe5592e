"""The chart, before a real Kubernetes API server, a real Prometheus and the relay itself. No pod runs."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from conftest import AGONES_SCHEMAS, DEPLOY, Relay, eventually, fetch, free_port

VALUES = "image=tercio:1,bucket=s3://ladder/replays,webhook=http://ladder/hook?a=1&b=2,verify.signedBy=00ff"


def render(*flags):
    text = subprocess.check_output(["helm", "template", "tercio", DEPLOY / "chart", "--set", VALUES, *flags])
    return list(yaml.safe_load_all(text))


@pytest.fixture
def kubectl(spawn):
    etcd, peer, port = (free_port() for _ in range(3))
    quiet, clients = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}, f"http://127.0.0.1:{etcd}"
    urls = [
        f"--listen-client-urls={clients}",
        f"--advertise-client-urls={clients}",
        f"--listen-peer-urls=http://127.0.0.1:{peer}",
    ]
    spawn("etcd", *urls, **quiet)
    subprocess.run(["openssl", "genrsa", "-out", "accounts.key"], check=True)
    Path("tokens.csv").write_text("test,admin,1,system:masters\n")
    flags = [
        f"--etcd-servers={clients}",
        "--bind-address=127.0.0.1",
        f"--secure-port={port}",
        "--cert-dir=certificates",
    ]
    flags += [
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        "--service-cluster-ip-range=10.0.0.0/24",
    ]
    flags += ["--service-account-key-file=accounts.key", "--service-account-signing-key-file=accounts.key"]
    flags += [
        "--service-account-issuer=test",
        "--token-auth-file=tokens.csv",
        "--disable-admission-plugins=ServiceAccount",
    ]
    spawn("kube-apiserver", *flags, **quiet)

    def run(*args, documents=()):
        server = [
            f"--server=https://127.0.0.1:{port}",
            "--token=test",
            "--insecure-skip-tls-verify",
            "--cache-dir=cache",
        ]
        text = yaml.safe_dump_all(documents)
        return subprocess.run(["kubectl", *server, *args], input=text, capture_output=True, text=True, check=False)

    eventually(lambda: run("get", "namespace", "default").returncode == 0)
    return run


@pytest.mark.skipif(not AGONES_SCHEMAS.is_dir(), reason="Agones's schemas are not in AGONES_SCHEMAS")
def test_kubernetes_accepts_the_chart_and_its_pod_under_strict_validation(kubectl):
    def create(*documents):
        return kubectl("create", "--validate=strict", "--dry-run=server", "--filename=-", documents=documents)

    for name in "fleets", "fleetautoscalers":
        installed = kubectl("create", "--validate=false", "--filename", AGONES_SCHEMAS / f"{name}.crd.yaml")
        assert installed.returncode == 0, installed.stderr[:600]
    assert kubectl("wait", "--for=condition=Established", "crd", "--all").returncode == 0
    documents = render()
    assert sorted(it["kind"] for it in documents) == ["ConfigMap", "Fleet", "FleetAutoscaler", "Job"]
    fleet = next(it for it in documents if it["kind"] == "Fleet")
    pod = fleet["spec"]["template"]["spec"]["template"]
    accepted = create(
        *documents, {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "relay"}, "spec": pod["spec"]}
    )
    assert (accepted.returncode, accepted.stderr) == (0, "")

    fleet["spec"]["template"]["spec"]["counter"] = {}
    assert "unknown field" in create(fleet).stderr


@pytest.mark.parametrize("mistake", ["bucket=", "webhok=x", "drainSeconds=2h", "settings.limits.matches=1k"])
def test_a_mistake_in_the_values_is_refused(mistake):
    with pytest.raises(subprocess.CalledProcessError):
        render("--set", mistake)


def test_relays_start_with_the_chart_s_settings_and_share_the_keys_of_its_secret(spawn, store):
    first = Relay(spawn, "--webhook", "http://127.0.0.1:9/")
    first.process.kill()
    first.process.wait()
    Path("keys").mkdir()
    for name in "keys/tls.key", "keys/signing.key", "keys/marking.key", "http.token", "webhook.secret":
        shutil.copy(f"data/{name}", "keys")
    shutil.rmtree("data")
    fleet = next(it for it in render("--set", "settings.bans={account:cheat}") if it["kind"] == "Fleet")
    config = fleet["spec"]["template"]["spec"]["template"]["metadata"]["annotations"]["tercio/settings"]
    Path("relay.toml").write_text(config.replace('"/keys', '"keys'))

    second = Relay(spawn, "--config", "relay.toml")
    assert all(second.listening[it] == first.listening[it] for it in ("fingerprint", "signing_key"))
    assert (second.headers, len(list(Path("keys").iterdir()))) == (first.headers, 5)


def test_prometheus_takes_the_alerts_and_the_relay_has_each_of_their_metrics(spawn):
    rules = next(
        it["spec"] for it in render("--api-versions=monitoring.coreos.com/v1") if it["kind"] == "PrometheusRule"
    )
    Path("rules.yaml").write_text(yaml.safe_dump(rules))
    Path("prometheus.yml").write_text("rule_files: [rules.yaml]")
    address = f"127.0.0.1:{free_port()}"
    spawn("prometheus", f"--web.listen-address={address}", "--storage.tsdb.path=series", stderr=subprocess.DEVNULL)
    loaded = json.loads(eventually(lambda: fetch(f"http://{address}/api/v1/rules")))["data"]["groups"][0]["rules"]
    assert len(loaded) == len(rules["groups"][0]["rules"])

    relay = Relay(spawn)
    assert fetch(f"{relay.url}/matches", b"no match", relay.headers) is None
    served = re.findall(r"^tercio_\w+", relay.get("/metrics").decode(), re.MULTILINE)
    assert set(re.findall(r"tercio_\w+", yaml.safe_dump(rules))) <= set(served)
