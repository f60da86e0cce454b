"""Waiting, ports and plain HTTP on loopback."""

import socket
import time
import urllib.request
from collections.abc import Callable
from typing import Any, TypeVar

Json = dict[str, Any]
T = TypeVar("T")

PASSWORD = "a password for tests"
PATIENCE_SECONDS = 60

# No proxy from the environment stands between the tests and loopback.
http = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def eventually(what: str, attempt: Callable[[], T | None]) -> T:
    """Waits for something that another process brings about. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        if found := attempt():
            return found
        time.sleep(0.02)
    raise AssertionError(f"gave up waiting for {what}")


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return int(listener.getsockname()[1])


def is_healthy(url: str) -> bool:
    try:
        with http.open(f"{url}/health", timeout=5):
            return True
    except OSError:
        return False
