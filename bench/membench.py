#!/usr/bin/env python3
"""Measures memory servers from outside, side by side in one run. See docs/benchmarks.md."""

import argparse
import json
import math
import random
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from servers import KINDS, Server, ToolError
from sets import Note, Record, as_note, by_group, folder, relevant, rows

Start = Callable[[str], Server]
Figures = dict[str, float]


def quality(start: Start, name: str, most: int) -> Figures:
    """Save every note with the remember tool, one store per group, then ask each question once."""
    notes, answers = by_group(rows(name, "corpus")), relevant(name)
    off_topic = by_group([row for row in rows(name, "unanswerable", optional=True) if row["kind"] == "off-topic"])
    figures: dict[str, list[float]] = defaultdict(list)
    errors = 0
    for group, questions in by_group(sample(rows(name, "queries"), most)).items():
        with tempfile.TemporaryDirectory() as home, start(home) as server:
            stored = defaultdict(set)  # Equal notes may share one key.
            for note in notes[group]:
                try:
                    stored[server.remember(*as_note(note["title"], note["text"]))].add(note["_id"])
                except ToolError:
                    errors += 1
            for question in [*questions, *off_topic[group]]:
                try:
                    hits = list(dict.fromkeys(server.recall(question["text"], 10)))[:10]
                except ToolError:
                    hits, errors = [], errors + 1
                if question.get("kind") == "off-topic":
                    figures["quiet"].append(not hits)
                    continue
                scores = score([stored[key] for key in hits], answers[question["_id"]])
                scores["reply_bytes"] = len(server.reply.encode())
                if "kind" in question:
                    scores[f"{question['kind']}@10"] = scores["recall@10"]
                for key, value in scores.items():
                    figures[key].append(value)
    return {**{key: statistics.fmean(values) for key, values in figures.items()}, "errors": errors}


def sample(items: list[Record], most: int) -> list[Record]:
    return random.Random(1).sample(items, min(most, len(items)))


def score(hits: list[set[str]], right: set[str]) -> Figures:
    ranks = [rank for rank, ids in enumerate(hits) if ids & right]
    ideal = sum(1 / math.log2(rank + 2) for rank in range(min(10, len(right))))
    found = {f"recall@{k}": len(set().union(*hits[:k]) & right) / len(right) for k in (5, 10)}
    return {"hit@1": ranks[:1] == [0], **found, "ndcg@10": sum(1 / math.log2(rank + 2) for rank in ranks) / ideal}


def split_notes(name: str, size: int, seed: int, calls: int) -> tuple[list[Note], list[Note]]:
    """Return notes to store, and others to call with."""
    pool = [as_note(note["title"], note["text"]) for note in rows(name, "corpus")]
    random.Random(seed).shuffle(pool)
    if size + calls > len(pool):
        sys.exit(f"{name} has only {len(pool)} notes")
    return pool[:size], pool[size : size + calls]


def speed(start: Start, name: str, size: int, seed: int, calls: int) -> Figures:
    """Fill a store with `size` notes, then time calls whose text is not in it."""
    stored, fresh = split_notes(name, size, seed, calls)
    keywords = [" ".join(sorted(title.split(), key=len)[-2:]) for title, _ in fresh]
    with tempfile.TemporaryDirectory() as home:
        with start(home) as server:
            figures = {"load_s": timed(server.load, stored) / 1000}
        figures["start_ms"] = statistics.median(first_answer(start(home), words) for words in keywords[:7])
        with start(home) as server:
            figures["errors"] = 0
            for label, action, inputs in (
                ("keywords", server.recall, [(words, 10) for words in keywords]),
                ("sentence", server.recall, [(title, 10) for title, _ in fresh]),
                ("remember", server.remember, fresh),
            ):
                times = []
                for arguments in inputs:
                    try:
                        times.append(timed(action, *arguments))
                    except ToolError:
                        figures["errors"] += 1
                figures |= spread(label, times)
            with suppress(NotImplementedError):
                figures["brief_ms"] = statistics.median(timed(server.brief) for _ in range(7))
            figures["peak_mib"] = server.peak_mib()
            figures["tools_bytes"] = len(json.dumps(server.request("tools/list", {})["tools"], separators=(",", ":")))
    return figures


def timed(action: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    action(*arguments)
    return (time.perf_counter() - began) * 1000


def first_answer(server: Server, query: str) -> float:
    began = time.perf_counter()
    with server:
        server.recall(query, 10)
        return (time.perf_counter() - began) * 1000


def spread(name: str, times: list[float]) -> Figures:
    return {f"{name}_ms": statistics.median(times), f"{name}_p95": statistics.quantiles(times, n=20)[-1]}


def conflicts(start: Start, name: str, most: int) -> Figures:
    """Check each pair's second note against its first: alone for the label, in a crowd for being found at all."""
    pairs = rows(name, "pairs")
    clashing = sample([pair for pair in pairs if pair["label"] in ("conflict", "update", "contradiction")], most)
    others = sample([pair for pair in pairs if pair["label"] in ("neutral", "duplicate", "entailment")], most)
    crowds = by_group(clashing + others)
    found = [hit for group, asked in by_group(clashing).items() for hit in surfaced(start, asked, crowds[group])]
    return {
        "surfaced": statistics.fmean(found),
        "caught": statistics.fmean(is_flagged(start, pair) for pair in clashing),
        "false_alarms": statistics.fmean(is_flagged(start, pair) for pair in others),
    }


def surfaced(start: Start, asked: list[Record], crowd: list[Record]) -> list[bool]:
    """Tell for each asked pair whether its first note is among the first three findings, under any label."""
    with tempfile.TemporaryDirectory() as home, start(home) as server:
        keys = {text: server.remember(*as_note("", text)) for text in dict.fromkeys(pair["a"] for pair in crowd)}
        return [keys[pair["a"]] in list(server.findings(*as_note("", pair["b"])))[:3] for pair in asked]


def is_flagged(start: Start, pair: Record) -> bool:
    with tempfile.TemporaryDirectory() as home, start(home) as server:
        key = server.remember(*as_note("", pair["a"]))
        return server.findings(*as_note("", pair["b"])).get(key) == "conflict"


def hook(server: Server, event: str, payload: Record) -> str:
    """Run one of Lumen's hooks as a client does, and return what it printed."""
    command = [*server.command, "hook", event, "--client", "claude-code"]
    given = json.dumps({"cwd": str(server.project), "session_id": str(uuid.uuid4()), **payload})
    return subprocess.run(command, input=given, env=server.env, check=True, capture_output=True, text=True).stdout


def hints(start: Start, name: str, most: int) -> Figures:
    """For each kind of query, the share whose hints hold a right note, or for those with no answer, that get none."""
    notes, answers = by_group(rows(name, "corpus")), relevant(name)
    figures = defaultdict(list)
    for group, questions in by_group(sample(rows(name, "queries"), most) + rows(name, "unanswerable")).items():
        with tempfile.TemporaryDirectory() as home, start(home) as server:
            keys = {note["_id"]: server.remember(*as_note(note["title"], note["text"])) for note in notes[group]}
            for question in questions:
                printed = hook(server, "prompt", {"prompt": question["text"]})
                if right := answers[question["_id"]]:
                    figures[question["kind"]].append(any(keys[note] in printed for note in right))
                else:
                    figures[f"{question['kind']}_silent"].append(not printed)
    return {key: statistics.fmean(values) for key, values in figures.items()}


def hook_speed(start: Start, name: str, size: int, seed: int, calls: int) -> Figures:
    """Time whole hook processes, in turn with an empty Node.js program. A prompt is the start of an unsaved note."""
    stored, fresh = split_notes(name, size, seed, calls)
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as home:
        with start(home) as server:
            server.load(stored)
        for title, text in fresh:
            times["session_start"].append(timed(hook, server, "session-start", {"source": "startup"}))
            times["prompt"].append(timed(hook, server, "prompt", {"prompt": f"{title}. {text}"[:200]}))
            times["node"].append(timed(partial(subprocess.run, ["node", "-e", "0"], env=server.env, check=True)))
    return {key: value for label, values in times.items() for key, value in spread(label, values).items()}


def main() -> None:
    scored = {"quality": quality, "conflicts": conflicts, "hints": hints}
    timings = {"speed": speed, "hook-speed": hook_speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=[*scored, *timings])
    parser.add_argument("servers", nargs="+", metavar="KIND=COMMAND", help=f"KIND is one of {', '.join(KINDS)}")
    parser.add_argument("--set", action="append", required=True, help="a data set: a folder, or a name under data/")
    parser.add_argument("--most", type=int, default=10**9, help="questions, or pairs of each label, at the most")
    parser.add_argument("--size", type=int, default=10_000, help="speed: notes in the store")
    parser.add_argument("--calls", type=int, default=200, help="speed: timed calls of each kind")
    parser.add_argument("--seed", type=int, default=1, help="speed: picks the notes and the queries")
    options = parser.parse_args()
    for name in options.set:
        for entry in options.servers:
            kind, command = entry.split("=", 1)
            start = partial(KINDS[kind], command)
            if timing := timings.get(options.measure):
                figures = {"size": options.size, **timing(start, name, options.size, options.seed, options.calls)}
            else:
                figures = scored[options.measure](start, name, options.most)
            rounded = {key: round(value, 3) for key, value in figures.items()}
            print(json.dumps({"set": folder(name).name, "server": kind, **rounded}), flush=True)


if __name__ == "__main__":
    main()
