"""Runs clang-tidy on the project's C++ files, and remembers the ones that pass.

Usage: tidy.py BUILD_FOLDER CACHE_FOLDER [PATTERN]

A file is checked again when it, a project header that it includes, or the configuration changes.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE_FOLDERS = ("src", "src/encoder", "include", "tests")


@cache
def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@cache
def included_by(file: Path) -> list[Path]:
    names = re.findall(r'^#include "(.+?)"', file.read_text(), re.MULTILINE)
    places = [file.parent, *(ROOT / folder for folder in INCLUDE_FOLDERS)]
    return [(place / name).resolve() for name in names for place in places if (place / name).is_file()]


def inputs_of(source: Path) -> set[Path]:
    """Return the source and the project files that it includes, at any depth."""
    found, waiting = set(), [source]
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            waiting += included_by(file)
    return {file for file in found if file.is_relative_to(ROOT) and not file.is_relative_to(ROOT / "build")}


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
    due = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        ours = inputs_of(source) if source.suffix == ".cpp" else set()
        if any(path.suffix == ".cpp" and pattern in str(path.relative_to(ROOT)) for path in ours):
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
