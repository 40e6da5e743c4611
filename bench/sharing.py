"""Measures `lumen serve-http` on the loopback: many clients at once, one client against stdio, and many projects."""

import argparse
import asyncio
import json
import os
import random
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

from servers import Lumen, captured
from sets import Note, as_note, rows

TOKEN = "a-token-for-the-benchmark"
HOST = "127.0.0.1"


def request(path: str, body: dict[str, Any]) -> bytes:
    content = json.dumps(body).encode()
    head = f"POST {path} HTTP/1.1\r\nHost: {HOST}\r\nAuthorization: Bearer {TOKEN}\r\n"
    return f"{head}Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n".encode() + content


def tool_call(project: str, tool: str, **arguments: object) -> bytes:
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    return request(f"/mcp/{project}", call)


def body_size(head: bytes) -> int:
    return int(captured(r"Content-Length: (\d+)", head.decode()))


def reply_text(body: bytes) -> str:
    result = json.loads(body)["result"]
    if result.get("isError"):
        raise RuntimeError(result["content"][0]["text"])
    return str(result["content"][0]["text"])


class Shared:
    """A running server, and one plain connection to it."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.pid = process.pid
        self.port = int(captured(r":(\d+),", cast(IO[str], process.stdout).readline()))
        self.connect()

    def connect(self) -> None:
        self.socket = socket.create_connection((HOST, self.port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def send(self, message: bytes) -> bytes:
        self.socket.sendall(message)
        head, _, body = self.socket.recv(1 << 16).partition(b"\r\n\r\n")
        size = body_size(head)
        while len(body) < size:
            body += self.socket.recv(1 << 16)
        return body

    def mib(self, field: str) -> float:
        return int(captured(rf"{field}:\s+(\d+)", Path(f"/proc/{self.pid}/status").read_text())) / 1024

    def descriptors(self) -> int:
        return len(list(Path(f"/proc/{self.pid}/fd").iterdir()))


@contextmanager
def serving(lumen: Lumen) -> Iterator[Shared]:
    command = ["sh", "-c", 'ulimit -n 1024 && exec "$@"', "sh", *lumen.command, "serve-http", "--port", "0"]
    with subprocess.Popen(
        command, env={**lumen.env, "LUMEN_TOKEN": TOKEN}, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield Shared(process)
        finally:
            process.terminate()


def fill(lumen: Lumen, project: str, notes: list[Note], *flags: str) -> None:
    folder = lumen.project.parent / project
    subprocess.run(["git", "init", "-q", folder], check=True)
    lines = "".join(json.dumps({"title": title, "content": text}) + "\n" for title, text in notes)
    lumen.run("import", "-", *flags, given=lines, folder=folder)


class Crowd:
    """Clients that each send their next call as soon as the last is answered: nine recalls to one write."""

    def __init__(self, server: Shared, projects: list[str], notes: list[Note], seconds: int) -> None:
        self.server, self.projects, self.notes = server, projects, notes
        self.end = time.monotonic() + seconds
        self.times: dict[str, list[float]] = defaultdict(list)
        self.saved: dict[str, set[str]] = defaultdict(set)
        self.errors: list[str] = []
        self.memory: list[float] = []

    async def client(self, number: int) -> int:
        chance = random.Random(number)
        reader, writer = await asyncio.open_connection(HOST, self.server.port)
        calls = 0
        while time.monotonic() < self.end:
            project, (title, text) = chance.choice(self.projects), chance.choice(self.notes)
            tool = "remember" if (calls + number) % 10 == 0 else "recall"
            arguments = (
                {"query": title} if tool == "recall" else {"title": title, "content": f"{text} {number}/{calls}"}
            )
            start = time.perf_counter()
            writer.write(tool_call(project, tool, **arguments))
            body = await reader.readexactly(body_size(await reader.readuntil(b"\r\n\r\n")))
            self.times[tool].append(1000 * (time.perf_counter() - start))
            calls += 1
            try:
                reply = reply_text(body)
                if tool == "remember":
                    self.saved[project].add(captured(f"({Lumen.ID})", reply))
            except (KeyError, RuntimeError) as error:
                self.errors.append(str(error))
        writer.close()
        return calls

    async def run(self, clients: int) -> list[int]:
        calls = asyncio.gather(*(self.client(number) for number in range(clients)))
        while not calls.done():
            await asyncio.wait([calls], timeout=1)
            self.memory.append(self.server.mib("VmRSS"))
        return await calls


def missing_writes(server: Shared, saved: dict[str, set[str]]) -> int:
    missing = 0
    for project, ids in saved.items():
        body = {"project": project, "sort": "created", "limit": len(ids)}
        listed = json.loads(server.send(request("/v1/operations/list_memories", body)))["result"]["memories"]
        missing += len(ids - {memory["id"] for memory in listed})
    return missing


def crowd(lumen: Lumen, notes: list[Note], options: argparse.Namespace) -> bool:
    projects = [f"project-{number}" for number in range(options.projects)]
    for number, project in enumerate(projects):
        fill(lumen, project, random.Random(number).sample(notes[1000:], options.size), "--no-vectors")
    with serving(lumen) as server:
        idle = [socket.create_connection((HOST, server.port)) for _ in range(200)]
        run = Crowd(server, projects, notes[:1000], options.seconds)
        calls = asyncio.run(run.run(options.clients))
        peak = server.mib("VmHWM")
        os.kill(server.pid, signal.SIGKILL)
    with serving(lumen) as server:
        missing = missing_writes(server, run.saved)
    pace = sum(calls) / options.seconds
    print(f"{options.clients} clients beside {len(idle)} idle connections: {pace:.0f} calls a second")
    print(f"calls by one client: {min(calls)} to {max(calls)}")
    for tool, times in run.times.items():
        p99 = statistics.quantiles(times, n=100)[98]
        median = statistics.median(times)
        print(f"{tool}: {len(times)} calls, median {median:.0f} ms, 99% {p99:.0f}, most {max(times):.0f}")
    quarters = ", ".join(f"{run.memory[len(run.memory) * part // 4 - 1]:.0f}" for part in (1, 2, 3, 4))
    print(f"MiB after each quarter: {quarters}; peak {peak:.0f}")
    print(f"errors: {len(run.errors)} {run.errors[:3]}; acknowledged writes missing after a kill: {missing}")
    return not run.errors and missing == 0


def lone(lumen: Lumen, notes: list[Note], options: argparse.Namespace) -> bool:
    """The two take turns of twenty calls, so that the machine's changes of pace fall on both."""
    fill(lumen, lumen.project.name, notes[1000 : 1000 + options.size])
    for meaning in ("on", "off"):
        lumen.env["LUMEN_MEANING"] = meaning
        times: dict[str, list[float]] = defaultdict(list)
        with serving(lumen) as server, lumen:
            for first in range(0, 1000, 20):
                for door in ("stdio", "http"):
                    for query, _ in notes[first : first + 20]:
                        start = time.perf_counter()
                        if door == "stdio":
                            lumen.call("recall", query=query)
                        else:
                            reply_text(server.send(tool_call(lumen.project.name, "recall", query=query)))
                        times[door].append(1000 * (time.perf_counter() - start))
        stdio, http = (statistics.median(times[door]) for door in ("stdio", "http"))
        print(f"meaning {meaning}: recall {stdio:.2f} ms over stdio, {http:.2f} ms over HTTP, {http / stdio:.2f} times")
    return True


def many(lumen: Lumen, notes: list[Note], _: argparse.Namespace) -> bool:
    lumen.env["LUMEN_MEANING"] = "off"
    most = 0
    with serving(lumen) as server:
        for tool, argument in (("remember", "content"), ("recall", "query")):
            for number, (title, _text) in enumerate(notes[:2000]):
                reply_text(server.send(tool_call(f"project-{number}", tool, **{argument: title})))
                most = max(most, server.descriptors()) if number % 20 == 0 else most
        print(
            f"2,000 projects written and read: at most {most} of 1,024 descriptors, peak {server.mib('VmHWM'):.0f} MiB"
        )
    return True


def main() -> int:
    measures = {"crowd": crowd, "lone": lone, "many": many}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("command", help="the program, with an absolute path")
    parser.add_argument("--set", required=True, help="a set with at least 1,000 notes more than --size")
    parser.add_argument("--size", type=int, default=2000, help="notes in each project")
    parser.add_argument("--projects", type=int, default=50)
    parser.add_argument("--clients", type=int, default=64)
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    notes = [as_note(row["title"], row["text"]) for row in rows(options.set, "corpus") if row["title"].strip()]
    with tempfile.TemporaryDirectory() as home:
        return 0 if measures[options.measure](Lumen(options.command, home), notes, options) else 1


if __name__ == "__main__":
    sys.exit(main())
