"""Runs clang-tidy on the project's C++ files, and remembers the ones that pass.

Usage: tidy.py BUILD_FOLDER CACHE_FOLDER [PATTERN]

A file is checked again when it, a project header that it includes, or the configuration changes.
"""

import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def is_ours(path: Path) -> bool:
    return any(path.is_relative_to(ROOT / folder) for folder in ("src", "include", "tests", "bench"))


@cache
def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def inputs_by_object(build: Path) -> dict[Path, set[Path]]:
    """Return the project files that each object was compiled from, as Ninja recorded them."""
    listing = subprocess.run(["ninja", "-C", build, "-t", "deps"], check=True, capture_output=True, text=True).stdout
    resolve = cache(lambda name: Path(os.path.normpath(build / name)))
    ours = cache(lambda name: is_ours(resolve(name)))
    inputs = {}
    for record in listing.strip().split("\n\n"):
        head, *files = (line.strip() for line in record.splitlines())
        inputs[resolve(head.partition(": #deps")[0])] = {resolve(name) for name in files if ours(name)}
    return inputs


def check(build: Path, source: Path, stamp: Path) -> bool:
    command: list[str | Path] = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", "-p", build, source]
    run = subprocess.run(command, check=False, capture_output=True, text=True)
    if run.returncode == 0:
        stamp.touch()
    else:
        print(run.stdout or run.stderr, flush=True)
    return run.returncode == 0


def main(build: Path, stamps: Path, pattern: str) -> int:
    stamps.mkdir(parents=True, exist_ok=True)
    version = subprocess.run(["clang-tidy", "--version"], check=True, capture_output=True, text=True).stdout
    inputs = inputs_by_object(build)
    due = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        ours = inputs[build / entry["output"]]
        if source.suffix == ".cpp" and any(
            path.suffix == ".cpp" and pattern in str(path.relative_to(ROOT)) for path in ours
        ):
            files = sorted({ROOT / ".clang-tidy", *ours})
            key = "".join([version, digest(ROOT / "environment.yml"), *map(digest, files)])
            stamp = stamps / hashlib.sha256(key.encode()).hexdigest()
            if not stamp.exists():
                due[source] = stamp
    print(f"clang-tidy: {len(due)} files to check", flush=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(lambda source: check(build, source, due[source]), due))) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]), "".join(sys.argv[3:])))
