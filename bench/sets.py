"""Reads the data sets: JSON Lines, plain or gzipped."""

import gzip
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

DATA = Path(__file__).resolve().parent / "data"

Record = dict[str, Any]
Note = tuple[str, str]


def folder(name: str) -> Path:
    """A set is a folder, or the name of one under data/."""
    return Path(name) if Path(name).is_dir() else DATA / name


def rows(name: str, table: str, optional: bool = False) -> list[Record]:
    plain = folder(name) / f"{table}.jsonl"
    if optional and not any(folder(name).glob(f"{plain.name}*")):
        return []
    with open(plain, "rb") if plain.exists() else gzip.open(f"{plain}.gz") as file:
        return [json.loads(line) for line in file]


def relevant(name: str) -> dict[str, set[str]]:
    """Return {query id: ids of the notes that answer it}."""
    answers = defaultdict(set)
    for line in (folder(name) / "qrels.tsv").read_text().splitlines()[1:]:
        query, note, _ = line.split("\t")
        answers[query].add(note)
    return answers


def as_note(title: str, text: str) -> Note:
    """Return (title, content), neither empty, and cut to sizes that every server takes."""
    return (title.strip() or text.strip())[:120], (text.strip() or title.strip())[:8000]


def by_group(items: list[Record]) -> dict[str | None, list[Record]]:
    """Each group is a store of its own."""
    groups = defaultdict(list)
    for item in items:
        groups[item.get("group")].append(item)
    return groups
