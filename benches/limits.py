"""Tries each limit in the manual just below and far above, under a cap on memory and time."""

import io
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

BINARY = os.environ.pop("SHORTLISTER_BIN", "shortlister")
MEGABYTE = 1 << 20
MOST_MEMORY = 4096 * MEGABYTE
MOST_SECONDS = 120
JOB = "Developer, 2019 - 2021\nBuilt things in Python and SQL for a shop.\n"

Writer = Callable[[Path], object]


def repeated(piece: str, size: int, start: str = "", end: str = "") -> Writer:
    return lambda path: path.write_text(start + piece * (size // len(piece.encode())) + end)


def lines(header: str, each: Callable[[int], str], count: int) -> Writer:
    def write(path: Path) -> None:
        with path.open("w") as file:
            file.write(header)
            file.writelines(each(number) for number in range(count))

    return write


def empty(size: int) -> Writer:
    def write(path: Path) -> None:
        with path.open("wb") as file:
            file.truncate(size)

    return write


def zipped(files: Iterable[tuple[str, bytes]], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method, compresslevel=1) as archive:
        for name, content in files:
            archive.writestr(name, content)
    return buffer.getvalue()


def zip_of(count: int, content: bytes) -> Writer:
    return lambda path: path.write_bytes(zipped((f"{number}.txt", content) for number in range(count)))


def nested(depth: int, padding: int = 0) -> Writer:
    def write(path: Path) -> None:
        content = zipped([("cv.txt", b"Python"), (".padding", bytes(padding))], zipfile.ZIP_STORED)
        for _ in range(depth - 1):
            content = zipped([("inner.zip", content)], zipfile.ZIP_STORED)
        path.write_bytes(content)

    return write


def pdf(pages: int) -> Writer:
    def write(path: Path) -> None:
        from reportlab.pdfgen.canvas import Canvas

        canvas = Canvas(str(path))
        for page in range(pages):
            canvas.drawString(50, 700, f"Python on page {page}")
            canvas.showPage()
        canvas.save()

    return write


def table(columns: int, rows: int) -> Writer:
    header = "Id,Skills" + "".join(f",c{column}" for column in range(columns - 2))
    return lines(header + "\n", lambda row: f"{row},SQL" + ",1" * (columns - 2) + "\n", rows)


def record(size: int) -> Writer:
    return repeated("y", size, '{"id": 1, "text": "SQL", "other": "', '"}\n')


def chain(depth: int) -> Writer:
    return lines("skill,parent\nzq0,\n", lambda level: f"zq{level + 1},zq{level}\n", depth)


def message(size: int) -> Writer:
    return lambda path: path.write_text(json.dumps({"thread": "t", "text": "We need " + JOB * (size // len(JOB))}))


def trials() -> Iterator[tuple[str, str, Writer, Writer]]:
    """A limit, a file's name, and ways to write one just below it and one far above."""
    yield "text", "a.txt", repeated(JOB, 990_000, "Experience\n"), repeated(JOB, 40 * MEGABYTE)
    for piece in ["2019 ", "Go ", "a", "Développeur, mai 2019\t", "Skills\n", "Head Chef\n", "a@b.org 0612345678 "]:
        yield f"text of {piece!r}", "a.txt", repeated(piece, 990_000, "Experience\n"), repeated(piece, 9_000_000)
    yield "document", "a.html", repeated("x", 45 * MEGABYTE, "<p>Python</p><!--", "-->"), empty(5000 * MEGABYTE)
    yield "pages", "a.pdf", pdf(200), pdf(5000)
    wordy = lines("Id,Resume\n", lambda row: f'{row},"Chargé de projet {row}. {JOB * 70}"\n', 55_000)
    yield "table's size", "a.csv", wordy, empty(2000 * MEGABYTE)
    yield "columns", "a.csv", table(2000, 1), table(200_000, 1)
    yield "cells", "a.csv", table(100, 290_000), table(1000, 120_000)
    yield "JSON line", "a.jsonl", record(4 * MEGABYTE), record(300 * MEGABYTE)
    listed = lines('[{"id": "first"}', lambda number: f',{{"id": {number}}}' + "]" * (number == 989_999), 990_000)
    yield "JSON records", "a.json", listed, repeated('{"id":1},', 200 * MEGABYTE, "[", '{"id":2}]')
    yield "files in a zip", "a.zip", zip_of(490_000, b"Python"), zip_of(2_000_000, b"")
    yield "a zip's expansion", "a.zip", zip_of(190, b"SQL" + b" " * 990_000), zip_of(20, bytes(45 * MEGABYTE))
    yield "zips in zips", "a.zip", nested(3), nested(50)
    yield "an inner zip", "a.zip", nested(2, 490 * MEGABYTE), nested(2, 1500 * MEGABYTE)
    yield "ontology's depth", "ontology.csv", chain(38), chain(5000)
    yield "message", "chat.jsonl", message(99_000), message(4 * MEGABYTE)


def attempt(name: str, write: Writer) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        path, output = Path(scratch, name), Path(scratch, "output")
        # In a process of its own, since a child's peak memory starts at its parent's.
        if os.fork() == 0:
            write(path)
            os._exit(0)
        os.wait()
        arguments = {"ontology.csv": ["ontology", "import", str(path)], "chat.jsonl": ["chat", "--demo", "--json"]}
        start = time.perf_counter()
        with path.open() as typed, output.open("w") as printed:
            process = subprocess.Popen(
                ["timeout", str(MOST_SECONDS), BINARY, *arguments.get(name, ["import", str(path)])],
                env={"SHORTLISTER_DATA": f"{scratch}/data", "PATH": os.environ["PATH"]},
                stdin=typed,
                stdout=printed,
                stderr=printed,
            )
            resource.prlimit(process.pid, resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
            _, status, usage = os.wait4(process.pid, 0)
        said = output.read_text().replace(f"{scratch}/", "").strip().splitlines() or [""]
        cause = next((line for line in said if line.startswith("Failed")), said[0])
        seconds, megabytes = time.perf_counter() - start, usage.ru_maxrss >> 10
        return f"status {os.waitstatus_to_exitcode(status)}, {seconds:.1f} s, {megabytes} MB: {cause[:110]}"


def main() -> None:
    """Arguments pick the limits whose names contain them."""
    for limit, name, below, above in trials():
        if any(wanted in limit for wanted in sys.argv[1:] or [""]):
            print(f"{limit}\n  below: {attempt(name, below)}\n  above: {attempt(name, above)}", flush=True)


if __name__ == "__main__":
    main()
