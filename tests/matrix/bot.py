"""`shortlister serve`, with an account and a data folder of its own."""

import json
import os
import signal
import subprocess
from pathlib import Path

from homeserver import Homeserver
from support import PASSWORD, PATIENCE_SECONDS, Json, eventually, free_port, http, is_healthy

MARKUP = '@room <a href="//evil.example"><h1>x</h1></a>'

# All of these people are fictional.
POOL: list[Json] = [
    {"id": "near", "name": "Noor Haddad", "skills": ["SQL", "Python", "Flask"]},
    {"id": "exact", "name": "Elio Marchetti", "email": "elio@example.org", "skills": ["MongoDB", "Angular"]},
    {"id": "angular", "name": "Anouk Peeters", "skills": ["Angular", "Docker"]},
    {"id": "vue", "name": "Vikram Sandhu", "skills": ["Vue.js", "WordPress", "SQL"]},
    {"id": "nurse", "name": "Nia Okoro", "skills": ["wound care"]},
    {"id": "markup", "name": MARKUP, "text": f"Payroll {MARKUP}"},
]


class Bot:
    def __init__(self, server: Homeserver, folder: Path, allow: list[str], pool: list[Json]) -> None:
        self.id = server.register("shortlister")
        self.data = folder / "data"
        self.allow = allow
        self.password = PASSWORD
        self._server = server
        self._folder = folder
        self._port = free_port()
        self._process: subprocess.Popen[bytes] | None = None
        (folder / "settings.toml").touch()
        (folder / "bot.log").touch()
        (folder / "pool.jsonl").write_text("".join(f"{json.dumps(person)}\n" for person in pool))
        imported = self.run("import", "pool.jsonl")
        assert imported.returncode == 0, imported.stderr

    def _environment(self) -> dict[str, str]:
        """Nothing of the developer's own settings or proxies reaches the bot."""
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("SHORTLISTER_") and not name.upper().endswith("_PROXY")
        }
        return inherited | {
            "SHORTLISTER_CONFIG": str(self._folder / "settings.toml"),
            "SHORTLISTER_DATA": str(self.data),
            "SHORTLISTER_ALLOW": ",".join(self.allow),
            "SHORTLISTER_MONITORING": str(self._port),
            "SHORTLISTER_MATRIX_HOMESERVER": self._server.url,
            "SHORTLISTER_MATRIX_USER": self.id,
            "SHORTLISTER_MATRIX_PASSWORD": self.password,
        }

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [program(), *arguments],
            cwd=self._folder,
            env=self._environment(),
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )

    def start(self) -> None:
        with (self._folder / "bot.log").open("a") as log:
            process = subprocess.Popen([program(), "serve"], env=self._environment(), stdout=log, stderr=log)
        self._process = process
        eventually("the bot to connect", lambda: process.poll() is not None or self.is_connected())
        assert process.poll() is None, self.log()

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int | None:
        """Its exit status, if it was ever started."""
        if self._process is None:
            return None
        self._process.send_signal(how)
        return self._process.wait(PATIENCE_SECONDS)

    def kill(self) -> None:
        self.stop(signal.SIGKILL)

    def is_connected(self) -> bool:
        return is_healthy(f"http://127.0.0.1:{self._port}")

    def is_idle(self) -> bool:
        with http.open(f"http://127.0.0.1:{self._port}/metrics", timeout=PATIENCE_SECONDS) as response:
            lines = [line for line in response.read().decode().splitlines() if not line.startswith("#")]
        counts = {line.split("{")[0]: float(line.split()[-1]) for line in lines}
        return counts["shortlister_messages_answered_total"] >= counts["shortlister_messages_received_total"]

    def log(self) -> str:
        return (self._folder / "bot.log").read_text()

    def token(self) -> str:
        _, session = json.loads((self.data / "matrix" / "session.json").read_text())
        return str(session["access_token"])


def program() -> Path:
    assert "SHORTLISTER_BIN" in os.environ, "set SHORTLISTER_BIN to a build of shortlister with the matrix feature"
    return Path(os.environ["SHORTLISTER_BIN"]).resolve()
