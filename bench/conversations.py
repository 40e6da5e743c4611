#!/usr/bin/env python3
"""Indexes generated transcripts in a scratch home, and times it. See docs/benchmarks.md."""

import argparse
import base64
import json
import random
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from compression import zstd
from datetime import UTC, datetime, timedelta
from itertools import accumulate, count
from pathlib import Path

from sets import rows

MIB = 1 << 20
PROJECTS = 5
NEEDLE = "We decided that the backups go to the vault in Reykjavik every night."

Record = dict[str, object]
# For a folder, a time, and who speaks ("user", "assistant", "tool" or "image") with what.
Writer = Callable[[str, str, str, str], Record]


def claude(folder: str, at: str, who: str, text: str) -> Record:
    blocks = {
        "tool": {"tool_use_id": "toolu_1", "type": "tool_result", "content": text},
        "image": {"type": "image", "source": {"type": "base64", "data": text}},
    }
    role = "assistant" if who == "assistant" else "user"
    message = {"role": role, "content": [blocks.get(who, {"type": "text", "text": text})]}
    return {"isSidechain": False, "cwd": folder, "type": role, "message": message, "timestamp": at}


def codex(_folder: str, at: str, who: str, text: str) -> Record:
    if who in ("tool", "image"):
        return {"timestamp": at, "type": "response_item", "payload": {"type": "function_call_output", "output": text}}
    item = {"type": "UserMessage" if who == "user" else "AgentMessage", "content": [{"type": "text", "text": text}]}
    return {"timestamp": at, "type": "event_msg", "payload": {"type": "item_completed", "item": item}}


def gemini(_folder: str, at: str, who: str, text: str) -> Record:
    part = {"functionResponse": {"response": {"output": text}}} if who in ("tool", "image") else {"text": text}
    return {"id": at, "timestamp": at, "type": "gemini" if who == "assistant" else "user", "content": [part]}


class Generator:
    def __init__(self, spoken_share: float) -> None:
        self.random = random.Random(1)
        self.spoken_share = spoken_share
        self.written = self.spoken = self.longest = 0
        self.times = ((datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=n)).isoformat() for n in count())
        # Real words, then a long tail of invented ones, by Zipf's law.
        words = list(dict.fromkeys(" ".join(row["text"] for row in rows("coding-notes", "corpus")).split()))
        words += [
            "".join(self.random.choices("etaoinshrdlucmfw", k=self.random.randint(4, 11))) for _ in range(200_000)
        ]
        weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
        self.prose = " ".join(self.random.choices(words, cum_weights=weights, k=6_000_000))

    def text(self, size: int) -> str:
        start = self.random.randrange(len(self.prose) - size)
        return self.prose[start : start + size]

    def turns(self, size: int) -> Iterator[tuple[str, str]]:
        end = self.written + size
        while self.written < end:
            chance = self.random.random()
            if self.spoken < self.spoken_share * self.written:
                who, text = ("user", self.text(200)) if chance < 0.3 else ("assistant", self.text(int(1500 * chance)))
                self.spoken += len(text)
                yield who, text
            elif chance < 0.0001:
                yield "image", base64.b64encode(self.random.randbytes(self.random.randint(2, 30) * MIB)).decode()
            elif chance < 0.0004:
                yield "tool", self.text(self.random.randint(2, 20) * MIB)
            else:
                yield "tool", self.text(int(8000 * chance)).replace(". ", '"\n')

    def write(self, file: Path, writer: Writer, folder: Path, first: Record, size: int) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        with zstd.open(file, "wt", level=1) if file.suffix == ".zst" else file.open("w") as out:
            out.write(json.dumps(first) + "\n")
            for who, text in self.turns(size):
                line = json.dumps(writer(str(folder), next(self.times), who, text), separators=(",", ":")) + "\n"
                self.written += out.write(line)
                self.longest = max(self.longest, len(line))


def generate(home: Path, size: int, spoken_share: float) -> Generator:
    generator = Generator(spoken_share)
    for n in count():
        if generator.written >= size:
            break
        folder = home / f"project{n % PROJECTS}"
        folder.mkdir(exist_ok=True)
        (folder / ".lumen.json").write_text("{}")
        part = min(generator.random.choice([1, 1, 1, 1, 4, 20]) * MIB // 4, size - generator.written)
        if n % 7 < 4:
            generator.write(home / f".claude/projects/{folder.name}/{n}.jsonl", claude, folder, {}, part)
        elif n % 7 < 6:
            file = home / f".codex/sessions/2026/01/01/rollout-{n}.jsonl{'.zst' if n % 7 == 5 else ''}"
            generator.write(file, codex, folder, {"type": "session_meta", "payload": {"cwd": str(folder)}}, part)
        else:
            chats = home / ".gemini/tmp" / folder.name / "chats"
            generator.write(chats / f"session-{n}.jsonl", gemini, folder, {"kind": "main"}, part)
            (chats.parent / ".project_root").write_text(str(folder))
    return generator


def run(lumen: Path, home: Path, *words: str) -> tuple[str, float, float]:
    """Returns the output, the seconds, and the peak of memory in MiB, which needs Linux."""
    began, peak = time.perf_counter(), 0.0
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(
            [lumen, "conversations", *words], cwd=home / "project0", env={"HOME": home}, stdout=output
        )
        # The peak that wait4 reports would include this process's own, which the child starts with.
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()
            peak = int(status[0]) / 1024 if status else peak
            time.sleep(0.005)
        if process.returncode != 0:
            raise SystemExit(f"lumen conversations {words[0]} failed")
        output.seek(0)
        return output.read(), time.perf_counter() - began, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lumen", type=Path)
    parser.add_argument("--mib", type=int, default=1024, help="of transcripts, before compression")
    parser.add_argument("--spoken", type=float, default=0.2, help="the share of their bytes that somebody said")
    arguments = parser.parse_args()
    lumen = arguments.lumen.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch).resolve()
        made = generate(home, arguments.mib * MIB, arguments.spoken)
        written, spoken, longest = (size // MIB for size in (made.written, made.spoken, made.longest))
        print(f"{written} MiB, {spoken} of them said; longest line {longest} MiB")

        output, first, peak = run(lumen, home, "enable", "--json")
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        report = json.loads(output)
        stored = Path(report["file"]).stat().st_size / MIB
        print(f"index: {first:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s of CPU), {peak:.0f} MiB at most")
        print(f"stored: {report['messages']} messages in {stored:.0f} MiB")
        rerun = run(lumen, home, "index")[1]
        print(f"rerun: {rerun:.3f} s for {report['transcripts']} transcripts")

        with (home / ".claude/projects/project0/0.jsonl").open("a") as transcript:
            print(json.dumps(claude("", next(made.times), "user", NEEDLE)), file=transcript)
        print(f"one new line: {run(lumen, home, 'index')[1]:.3f} s")
        searches = [run(lumen, home, "search", "what did we decide about the backups?") for _ in range(5)]
        print(f"search: {statistics.median(seconds for _, seconds, _ in searches):.3f} s")

        checks = {"found": NEEDLE in searches[0][0], "60 s": first < 60, "200 MiB": peak < 200, "rerun 1 s": rerun < 1}
        if missed := [target for target, is_met in checks.items() if not is_met]:
            raise SystemExit(f"missed: {', '.join(missed)}")


if __name__ == "__main__":
    main()
