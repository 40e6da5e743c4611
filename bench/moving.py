#!/usr/bin/env python3
"""Times the export and import of a large store, beside Engram's import, while an agent keeps saving. Linux only."""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from servers import Engram, Lumen, Server
from sets import Note, as_note, rows


class WordsOnly(Lumen):
    def settings(self) -> dict[str, str]:
        return {"LUMEN_MEANING": "off"}


def notes_from(name: str, size: int) -> Iterator[Note]:
    """The set's notes, and where they are too few, again with their words shuffled."""
    chance = random.Random(1)
    corpus = [as_note(row.get("title", ""), row["text"]) for row in rows(name, "corpus") if row["text"].strip()]
    for number in range(size):
        title, text = corpus[number % len(corpus)]
        words = text.split()
        chance.shuffle(words)
        yield (title, text) if number < len(corpus) else (f"{title[:200]} {number}", " ".join(words))


def write_engram_export(path: Path, notes: Iterator[Note]) -> None:
    now = "2027-01-01 00:00:00"
    shared = {"session_id": "load", "type": "manual", "project": "bench", "created_at": now, "updated_at": now}
    with path.open("w") as file:
        file.write(f'{{"sessions": [{json.dumps({"id": "load", "project": "bench", "started_at": now})}],')
        file.write('"observations": [')
        for number, (title, text) in enumerate(notes, 1):
            file.write(
                ("," if number > 1 else "") + json.dumps({"id": number, **shared, "title": title, "content": text})
            )
        file.write("]}")


def measure(label: str, server: Server, *arguments: str | Path) -> None:
    start = time.perf_counter()
    command = subprocess.Popen(
        [*server.command, *arguments], cwd=server.project, env=server.env, stdout=subprocess.DEVNULL
    )
    # The peak that wait4 reports is never below this script's own.
    peak = 0.0
    while (ended := os.wait4(command.pid, os.WNOHANG))[0] == 0:
        if match := re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{command.pid}/status").read_text()):
            peak = int(match[1]) / 1024
        time.sleep(0.02)
    _, status, usage = ended
    command.returncode = os.waitstatus_to_exitcode(status)
    if command.returncode != 0:
        raise SystemExit(f"{label} failed")
    seconds, processor = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(f"{label:42} {seconds:6.1f} s {processor:6.1f} s of CPU {peak:6.0f} MiB", flush=True)


@contextmanager
def agent_saving(server: Server) -> Iterator[None]:
    waits: list[float] = []
    done = threading.Event()

    def save() -> None:
        while not done.wait(0.1):
            start = time.perf_counter()
            server.remember("Meanwhile", f"An agent saved this at {start}")
            waits.append(time.perf_counter() - start)

    with server:
        agent = threading.Thread(target=save)
        agent.start()
        try:
            yield
        finally:
            done.set()
            agent.join()
    print(f"  slowest of {len(waits)} remember calls meanwhile: {max(waits, default=0) * 1000:.0f} ms", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lumen", type=os.path.abspath)
    parser.add_argument("--engram", type=os.path.abspath, help="its binary")
    parser.add_argument("--set", default="coding-notes")
    parser.add_argument("--size", type=int, default=100_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        theirs, ours = Path(scratch, "engram.json"), Path(scratch, "lumen.json")
        write_engram_export(theirs, notes_from(options.set, options.size))
        if options.engram:
            measure("Engram imports its export", Engram(options.engram, f"{scratch}/engram"), "import", theirs)
        first, second = (WordsOnly(options.lumen, f"{scratch}/{name}") for name in ("first", "second"))
        steps: list[tuple[str, Server, list[str | Path]]] = [
            ("Lumen imports Engram's export", first, ["import", theirs, "--no-vectors"]),
            ("Lumen exports", first, ["export", "-o", ours]),
            ("Lumen imports its export", second, ["import", ours, "--no-vectors"]),
            ("Lumen imports it again", second, ["import", ours, "--no-vectors"]),
            ("Lumen takes a backup", second, ["backup", "create"]),
        ]
        for label, server, arguments in steps:
            with agent_saving(server):
                measure(label, server, *arguments)


if __name__ == "__main__":
    main()
