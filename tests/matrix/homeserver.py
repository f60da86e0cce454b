"""A real Synapse that listens on loopback and talks to no other server."""

import hmac
import itertools
import json
import subprocess
import sys
import urllib.request
from pathlib import Path

from support import PASSWORD, PATIENCE_SECONDS, Json, eventually, free_port, http, is_healthy

SHARED_SECRET = "another secret for tests"
UNLIMITED = {"per_second": 10_000, "burst_count": 10_000}


class Homeserver:
    def __init__(self, folder: Path) -> None:
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self._folder = folder
        self._numbers = itertools.count(1)
        settings = {
            "server_name": "localhost",
            "report_stats": False,
            "listeners": [
                {"port": port, "bind_addresses": ["127.0.0.1"], "type": "http", "resources": [{"names": ["client"]}]}
            ],
            "database": {"name": "sqlite3", "args": {"database": str(folder / "homeserver.db")}},
            "media_store_path": str(folder / "media"),
            "signing_key_path": str(folder / "signing.key"),
            "macaroon_secret_key": "a secret for tests",
            "registration_shared_secret": SHARED_SECRET,
            "trusted_key_servers": [],
            "federation_domain_whitelist": [],
            "send_federation": False,
            "bcrypt_rounds": 4,
            "presence": {"enabled": False},
            "push": {"enabled": False},
            # A cached answer to a killed bot's last sync would hide the gap that it must catch up on.
            "caches": {"sync_response_cache_duration": 0},
            "rc_message": UNLIMITED,
            "rc_registration": UNLIMITED,
            "rc_room_creation": UNLIMITED,
            "rc_joins_per_room": UNLIMITED,
            "rc_joins": {"local": UNLIMITED},
            "rc_login": dict.fromkeys(["address", "account", "failed_attempts"], UNLIMITED),
            "rc_invites": dict.fromkeys(["per_room", "per_user", "per_issuer"], UNLIMITED),
        }
        (folder / "homeserver.yaml").write_text(json.dumps(settings))
        (folder / "signing.key").write_text(f"ed25519 test {'A' * 43}\n")
        self.start()

    def start(self) -> None:
        log = self._folder / "homeserver.log"
        command = [sys.executable, "-m", "synapse.app.homeserver", "-c", "homeserver.yaml"]
        with log.open("a") as output:
            self._process = subprocess.Popen(command, cwd=self._folder, stdout=output, stderr=output)
        try:
            eventually("Synapse", lambda: self._process.poll() is not None or is_healthy(self.url))
            assert self._process.poll() is None, log.read_text()
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def call(self, method: str, path: str, body: Json | None = None, token: str = "") -> Json:
        """One request, to the client-server API unless the path starts with a slash."""
        request = urllib.request.Request(
            self.url + (path if path.startswith("/") else f"/_matrix/client/v3/{path}"),
            method=method,
            data=None if body is None else json.dumps(body).encode(),
            headers={"Authorization": f"Bearer {token}"} if token else {},
        )
        with http.open(request, timeout=PATIENCE_SECONDS) as response:
            answer: Json = json.load(response)
        return answer

    def _register(self, name: str, is_administrator: bool) -> Json:
        path, name = "/_synapse/admin/v1/register", f"{name}{next(self._numbers)}"
        nonce = self.call("GET", path)["nonce"]
        signed = "\0".join([nonce, name, PASSWORD, "admin" if is_administrator else "notadmin"])
        mac = hmac.new(SHARED_SECRET.encode(), signed.encode(), "sha1").hexdigest()
        account = {"nonce": nonce, "username": name, "password": PASSWORD, "admin": is_administrator, "mac": mac}
        return self.call("POST", path, account)

    def register(self, name: str) -> str:
        """The id of a new account, which has no device yet."""
        account = self._register(name, is_administrator=False)
        self.call("POST", "logout", {}, account["access_token"])
        return str(account["user_id"])

    def limit_to_a_message_a_second(self, user: str) -> None:
        token = self._register("administrator", is_administrator=True)["access_token"]
        limit = {"messages_per_second": 1, "burst_count": 1}
        self.call("POST", f"/_synapse/admin/v1/users/{user}/override_ratelimit", limit, token)
