"""Measures what checking cited code adds to a recall, and how long an audit of a large store takes."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from membench import split_notes, timed
from servers import Lumen
from sets import Note

FILES = 200
LINES = 600


def write_code(project: Path, lines_above: int = 0, value: int = 0) -> None:
    for number in range(FILES):
        code = "".join(f"const name_{number}_{line} = compute({line}, {value});\n" for line in range(LINES))
        (project / f"file{number}.js").write_text("// A new line\n" * lines_above + code)


def checks(command: str, stored: list[Note], asked: list[Note]) -> None:
    """Two stores hold the same notes. In one, every note cites twenty lines, so each of ten hits is checked."""
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        plain, citing = Lumen(command, first), Lumen(command, second)
        write_code(citing.project)
        with plain, citing:
            for number, (title, text) in enumerate(stored):
                line = 1 + number * 7 % (LINES - 20)
                plain.call("remember", title=title, content=text)
                citing.call(
                    "remember", title=title, content=text, files=[f"file{number % FILES}.js:{line}-{line + 19}"]
                )
            for state, lines_above, value in (("as cited", 0, 0), ("moved", 30, 0), ("changed", 30, 1)):
                write_code(citing.project, lines_above, value)
                # So that the files are not newer than a clock can tell, as real ones seldom are.
                time.sleep(3)
                for when in ("first", "again"):
                    added = [timed(citing.recall, title, 10) - timed(plain.recall, title, 10) for title, _ in asked]
                    print(f"lines {state}, {when}: {statistics.median(added):.2f} ms added to a recall")


def audit(command: str, stored: list[Note]) -> None:
    with tempfile.TemporaryDirectory() as home:
        lumen = Lumen(command, home)
        lines = "".join(json.dumps({"title": title, "content": text}) + "\n" for title, text in stored)
        load = [*lumen.command, "import", "-", "--no-vectors"]
        subprocess.run(load, cwd=lumen.project, env=lumen.env, input=lines.encode(), check=True, capture_output=True)
        began = time.perf_counter()
        run = subprocess.Popen([*lumen.command, "audit"], cwd=lumen.project, env=lumen.env, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(run.pid, 0)
        seconds = time.perf_counter() - began
        print(f"audit of {len(stored)} notes: status {status}, {seconds:.1f} s, {usage.ru_maxrss / 1024:.0f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help="the program, with an absolute path")
    parser.add_argument("--set", required=True, help="a set with 200 notes more than --size")
    parser.add_argument("--size", type=int, default=100_000, help="notes to audit")
    options = parser.parse_args()
    stored, asked = split_notes(options.set, options.size, 1, 200)
    checks(options.command, stored[:1000], asked)
    audit(options.command, stored)


if __name__ == "__main__":
    main()
