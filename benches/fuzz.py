"""Feeds the real program mutated messages, resumes and ontology files, and prints whatever makes it panic or stall."""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BINARY = os.environ.pop("SHORTLISTER_BIN", "shortlister")
ROOT = Path(__file__).parent.parent
DEMO = ROOT / "examples/demo-resumes.jsonl"
ODDITIES = [*"\n\t\r.,:;|?#%+-/\\()'’\"é…İß\u0301\u200d\u202e👍", "0", "99999999999", "1e99", "0,5", "13/2020", "65535"]
MOST_SECONDS = 120


def mutated(rng: random.Random, texts: list[str]) -> str:
    """One text with pieces of others spliced in, left out, repeated, or glued to odd characters."""
    pieces = re.findall(r"\w+|\W", rng.choice(texts))
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randint(0, len(pieces)), re.findall(r"\w+|\W", rng.choice(texts))
        start = rng.randint(0, len(other))
        insertions = [other[start : start + rng.randint(1, 12)], [rng.choice(ODDITIES)], pieces[at : at + 4] * 3, []]
        pieces[at : at + rng.choice([0, 0, 1, 3, 99])] = rng.choice(insertions)
    return "".join(pieces)


def run(data: Path, *arguments: object, typed: str = "") -> tuple[list[str], str | None]:
    """The lines printed, and the fault if there was one."""
    command, environment = [BINARY, *map(str, arguments), "--json"], {"SHORTLISTER_DATA": str(data)}
    try:
        done = subprocess.run(
            command, env=environment, input=typed.encode(), capture_output=True, timeout=MOST_SECONDS, check=False
        )
    except subprocess.TimeoutExpired as stalled:
        return (stalled.stdout or b"").decode().split("\n")[:-1], "it stalled"
    errors = done.stderr.decode()
    is_fault = "panicked" in errors or done.returncode not in (0, 1) or (errors and arguments[0] == "chat")
    return done.stdout.decode().split("\n")[:-1], errors[:300] if is_fault else None


def messages(rng: random.Random, data: Path, count: int) -> None:
    lines = [line for file in sorted((ROOT / "models/messages").glob("*.txt")) for line in file.read_text().split("\n")]
    texts = [re.sub(r"(^|¦ )\w+: |[{}]", "", line).replace("\\n", "\n") for line in lines if line]
    run(data, "import", DEMO)
    while count > 0:
        # A few turns share a thread, so that questions get answers and lists get numbers.
        threads = [["find Angular, SQL", *(mutated(rng, texts) for _ in range(6)), "1"] for _ in range(500)]
        turns = [
            {"thread": f"{count} {thread}", "text": text, "addressed": rng.random() < 0.7}
            for thread, typed in enumerate(threads)
            for text in typed
        ]
        replies, fault = run(data, "chat", typed="".join(json.dumps(turn) + "\n" for turn in turns))
        if fault:
            print([turn["text"] for turn in turns[max(0, len(replies) - 1) : len(replies) + 1]], fault, flush=True)
        count -= len(replies) + 1


def resumes(rng: random.Random, data: Path, count: int) -> None:
    lines = [line for record in DEMO.read_text().splitlines() for line in json.loads(record)["text"].splitlines()]
    dated = [line for line in lines if re.search(r"\d{4}", line)]
    with (data / "resumes.jsonl").open("w") as file:
        for number in range(count):
            text = "\n".join(mutated(rng, rng.choice([lines, dated])) for _ in range(rng.randint(1, 12)))
            print(json.dumps({"id": number, "text": text, "experiences": [{"start": mutated(rng, dated)}]}), file=file)
    if fault := run(data / "pool", "import", file.name)[1]:
        print("resumes:", fault, flush=True)


def ontologies(rng: random.Random, data: Path, count: int) -> None:
    outline = [line for file in sorted((ROOT / "ontology").glob("*.skills")) for line in file.read_text().split("\n")]
    skos = '@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n<x:a> skos:prefLabel "A"@en; skos:broader <x:b> .'
    seeds = {
        "ours.skills": outline,
        "ours.csv": ["skill,parent,aliases,implies\nLedgerline,accounting software,LL;Ledger,SQL", "SQL,Ledgerline,,"],
        "ours.ttl": [skos, '<x:b> skos:prefLabel "B"@fr; skos:narrower <x:a> .'],
    }
    for _ in range(count):
        name, texts = rng.choice(sorted(seeds.items()))
        content = "\n".join([texts[0], *(mutated(rng, texts) for _ in range(rng.randint(1, 8)))])
        (data / name).write_text(content)
        if fault := run(data / "pool", "ontology", "check", data / name)[1]:
            print(name, repr(content), fault, flush=True)


def main() -> None:
    """The one argument is a seed."""
    rng = random.Random(sys.argv[1] if sys.argv[1:] else "0")
    for fuzz, count in [(messages, 60_000), (resumes, 100_000), (ontologies, 600)]:
        with tempfile.TemporaryDirectory() as data:
            fuzz(rng, Path(data), count)
        print(f"{count} {fuzz.__name__} tried", flush=True)


if __name__ == "__main__":
    main()
