import os
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from uuid import uuid4

import httpx
import pytest
from shop import PICTURE

from secondkey import Secondkey

ROOT = Path(__file__).parents[3]

os.environ.update(
    LANGSMITH_TRACING="false", OPENAI_AGENTS_DISABLE_TRACING="1", HAYSTACK_TELEMETRY_ENABLED="False"
)


def until(probe, seconds=30):
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, "Gave up waiting"
        time.sleep(0.02)
    return found


@pytest.fixture(scope="session")
def closed_url():
    """A port that is held, so that nothing else can listen on it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


PAID = {}


class Shop(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(b'{"paid": %d}' % PAID.get(self.path, 0))

    def do_POST(self):
        self.rfile.read(int(self.headers.get("content-length", 0)))
        self.send_response(200)
        self.send_header("content-type", "image/png")
        self.end_headers()
        self.wfile.write(PICTURE)


@pytest.fixture(scope="session")
def shop_url():
    with HTTPServer(("127.0.0.1", 0), Shop) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="session")
def admin(tmp_path_factory, closed_url, shop_url):
    subprocess.run(["node", "scripts/build.js"], cwd=ROOT, check=True)
    folder = tmp_path_factory.mktemp("gate")
    policy = Path(__file__).with_name("policy.yaml")
    command = ["node", ROOT / "dist/secondkey.js", "dev", "--dir", folder, "--port", "0", "--policy", policy]
    variables = {
        "PATH": os.environ["PATH"],
        "CLOSED_URL": closed_url,
        "SHOP_URL": shop_url,
        "SECONDKEY_FACTS_WAIT": "1s",
    }
    with subprocess.Popen(command, env=variables) as gate:
        try:
            until((folder / "env").exists, seconds=180)
            lines = (folder / "env").read_text().splitlines()
            env = {name: value.strip("'\"") for name, _, value in (line.partition("=") for line in lines)}
            headers = {"authorization": f"Bearer {env['SECONDKEY_TOKEN']}"}
            with httpx.Client(base_url=env["SECONDKEY_URL"], headers=headers, timeout=30) as http:
                until(lambda: http.get("/readyz").is_success)
                yield http
        finally:
            gate.terminate()


class Team:
    """A tenant of one test's own: its agent, a reviewer, and the file in which its tools note each effect."""

    def __init__(self, admin, effects):
        self.url = str(admin.base_url)
        self._admin, self._tenant, self._effects = admin, uuid4().hex, effects
        self.token = self.add("support-agent", "agent")
        self.agent = Secondkey(self.url, self.token)
        self.reviewer = Secondkey(self.url, self.add("support-lead", "person", "support"))

    def add(self, id, kind, *roles):
        principal = {"id": id, "kind": kind, "roles": roles, "tenant": self._tenant}
        return self._admin.post("/v1/principals", json=principal).raise_for_status().json()["token"]

    def pending(self, count=1):
        """By order, once there are that many."""

        def probe():
            items = self.reviewer.list(status="pending").items
            return len(items) >= count and {action.args["order"]: action for action in items}

        return until(probe)

    def approve_stale(self, order):
        """Approves after the order has changed behind the reviewer's back."""
        action = self.pending()[order]
        PAID[f"/orders/{order}"] = action.facts["order"]["paid"] + 1
        self.reviewer.vote(action, "approve")

    @property
    def effects(self):
        return sorted(self._effects.read_text().splitlines())


@pytest.fixture
def team(admin, tmp_path, monkeypatch):
    (effects := tmp_path / "effects").touch()
    team = Team(admin, effects)
    monkeypatch.setenv("SECONDKEY_URL", team.url)
    monkeypatch.setenv("SECONDKEY_TOKEN", team.token)
    monkeypatch.setenv("SHOP_DIR", str(tmp_path))
    with team.agent, team.reviewer:
        yield team


@pytest.fixture
def background():
    with ThreadPoolExecutor(8) as pool:
        yield pool.submit
