"""Times the installed program as users call it, beside its peers. docs/figures.md has the commands and the results."""

import argparse
import csv
import json
import os
import random
import resource
import statistics
import subprocess
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

BINARY = os.environ.pop("SHORTLISTER_BIN", "shortlister")
ACTIONS = Path(__file__).with_name("actions.txt").read_text().splitlines()


def run(data: Path, *arguments: object, typed: str = "") -> tuple[float, str]:
    start = time.perf_counter()
    environment = {**os.environ, "SHORTLISTER_DATA": str(data)}
    command = [BINARY, *map(str, arguments)]
    done = subprocess.run(command, env=environment, input=typed, capture_output=True, text=True, check=True)
    return time.perf_counter() - start, done.stdout


def texts_of(resumes: Path) -> list[str]:
    with resumes.open() as lines:
        return [json.loads(line)["text"] for line in lines]


def pdfs(scratch: Path, resumes: Path) -> None:
    """A full import, against a pdftotext loop that only reads the text."""
    from reportlab.pdfbase import pdfmetrics, ttfonts
    from reportlab.pdfgen.canvas import Canvas

    pdfmetrics.registerFont(ttfonts.TTFont("Vera", "Vera.ttf"))
    folder = scratch / "pdfs"
    folder.mkdir()
    for number, text in enumerate(texts_of(resumes)[:1000]):
        canvas = Canvas(str(folder / f"{number}.pdf"))
        lines = [part for line in text.splitlines() for part in textwrap.wrap(line, 95) or [""]]
        for first in range(0, len(lines), 60):
            page = canvas.beginText(50, 790)
            page.setFont("Vera", 10)
            page.textLines(lines[first : first + 60])
            canvas.drawText(page)
            canvas.showPage()
        canvas.save()
    start = time.perf_counter()
    for path in folder.iterdir():
        subprocess.run(["pdftotext", path, "-"], stdout=subprocess.DEVNULL, check=True)
    theirs = time.perf_counter() - start
    ours, summary = run(scratch / "data", "import", folder)
    print(summary.splitlines()[0])
    print(f"import {ours:.1f} s, pdftotext {theirs:.1f} s: {theirs / ours:.1f} times as fast")


def fill(data: Path, resumes: Path, count: int) -> None:
    """Imports distinct resumes, each the first half of one and the second half of another."""
    rng, halves = random.Random(0), [text.splitlines() for text in texts_of(resumes)]
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        for number in range(count):
            one, other = rng.sample(halves, 2)
            text = "\n".join(one[: len(one) // 2] + other[len(other) // 2 :])
            print(json.dumps({"id": number, "text": text}), file=file)
        file.flush()
        seconds, _ = run(data, "import", file.name)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        print(f"{count} resumes, {file.tell() / 1e6:.0f} MB: imported in {seconds:.0f} s, peak memory {peak:.0f} MB")


def screening(scratch: Path) -> None:
    """One network on 100,000 rows, against scikit-learn's of the same size."""
    import numpy as np
    from sklearn.neural_network import MLPClassifier

    rng = np.random.default_rng(0)
    rows = rng.normal(size=(120_000, 10))
    hired = rows[:, 0] + rows[:, 1] * rows[:, 2] + np.sin(2 * rows[:, 3]) + 0.5 * rng.normal(size=len(rows)) > 0
    for name, part in [("past", slice(100_000)), ("new", slice(100_000, None))]:
        with (scratch / f"{name}.csv").open("w") as file:
            table = csv.writer(file)
            table.writerow([*(f"mark {letter}" for letter in "abcdefghij"), "hired"])
            table.writerows([*row.round(3), "yes" if yes else "no"] for row, yes in zip(rows[part], hired[part]))
    model, options = scratch / "model.json", ["--label", "hired", "--positive", "yes", "--model", "network"]
    ours, _ = run(scratch, "screen", "train", scratch / "past.csv", *options, "--out", model)
    predicted = run(scratch, "screen", "predict", model, scratch / "new.csv", "--json")[1].splitlines()
    accuracy = np.mean([json.loads(line)["recommended"] for line in predicted] == hired[100_000:])
    start = time.perf_counter()
    peer = MLPClassifier((16,), random_state=0).fit(rows[:100_000], hired[:100_000])
    theirs = time.perf_counter() - start
    print(f"the whole command {ours:.1f} s at {accuracy:.1%}")
    print(
        f"MLPClassifier.fit {theirs:.1f} s at {peer.score(rows[100_000:], hired[100_000:]):.1%}: {theirs / ours:.1f} times"
    )


@contextmanager
def chat(data: Path) -> Iterator[tuple[Callable[[str, str], float], Callable[[], str]]]:
    """Yields a way to time one turn in milliseconds, and a way to describe memory and disk."""
    environment = {**os.environ, "SHORTLISTER_DATA": str(data)}
    with (
        tempfile.TemporaryDirectory() as files,
        subprocess.Popen(
            [BINARY, "chat", "--json", "--files", files],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as bot,
    ):

        def say(thread: str, text: str) -> float:
            start = time.perf_counter()
            print(json.dumps({"thread": thread, "text": text}), file=bot.stdin, flush=True)
            if not (bot.stdout and json.loads(bot.stdout.readline())["text"]):
                raise RuntimeError(f"no reply to {text!r}")
            return 1000 * (time.perf_counter() - start)

        def footprint() -> str:
            status = dict(line.split(":") for line in Path(f"/proc/{bot.pid}/status").read_text().splitlines())
            disk = sum(path.stat().st_size for path in data.rglob("*") if path.is_file())
            return f"memory {int(status['VmRSS'].split()[0]) / 1024:.0f} MB, disk {disk / 1e6:.0f} MB"

        yield say, footprint


def timings(data: Path, offers: Path) -> None:
    """Each command from its start, and each chat action as the median of seven threads."""
    for command in [["pool", "stats"], ["ontology", "show", "SQL"], ["link"], ["log"]]:
        print(f"{1000 * run(data, *command, typed='keeping the books')[0]:8.0f} ms  {' '.join(command)}")
    with chat(data) as (say, footprint):
        print(f"{say('first', 'find Python, SQL'):8.0f} ms  first reply")
        pasted = [f"new search: {text}" for text in texts_of(offers)[:8]]
        print(f"{say('first', pasted.pop()):8.0f} ms  first offer")
        threads = [f"{time.time()}-{number}" for number in range(len(pasted))]
        for name, texts in [("a pasted offer", pasted), *((action, [action] * len(pasted)) for action in ACTIONS)]:
            times = [say(thread, text) for thread, text in zip(threads, texts)]
            print(f"{statistics.median(times):8.1f} ms  {name} (slowest {max(times):.0f})")
        print(footprint())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=["pdfs", "fill", "screening", "timings"])
    parser.add_argument("--texts", type=Path, help='JSON Lines with a "text" each: resumes, or offers for timings')
    parser.add_argument("--data", type=Path, help="the data folder to fill or to time")
    parser.add_argument("--count", type=int, default=100_000, help="resumes to import")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks: dict[str, Callable[[], None]] = {
            "pdfs": lambda: pdfs(Path(scratch), given.texts),
            "fill": lambda: fill(given.data, given.texts, given.count),
            "screening": lambda: screening(Path(scratch)),
            "timings": lambda: timings(given.data, given.texts),
        }
        benchmarks[given.benchmark]()


if __name__ == "__main__":
    main()
