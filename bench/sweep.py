"""Times each interactive feature through each door that offers it, in stores of several sizes."""

import argparse
import json
import math
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import IO, cast

from conversations import claude
from features import Ask, Call, calls
from invented import Inventor
from membench import hook
from servers import Lumen, captured
from sets import Record
from sharing import TOKEN

DOORS = ("stdio", "http", "dashboard", "cli", "hook")
LIMIT_MS = 50
# They read this machine's files.
NOT_IN_DASHBOARD = ("search_conversations",)
NOT_SERVED = (*NOT_IN_DASHBOARD, "init_project")

# Returns what to time, or None if the door does not offer the call.
type Door = Callable[[Call], Callable[[], object] | None]
# In ms: by a feature's label and whether it is interactive, and then by door.
type Times = dict[tuple[str, bool], dict[str, list[float]]]


def fill(lumen: Lumen, invent: Inventor, size: int, projects: int) -> None:
    """The project under test gets `size` memories, and each of the others twenty."""
    for number in range(projects):
        folder = lumen.project.with_name(f"other{number}") if number else lumen.project
        subprocess.run(["git", "init", "-q", folder], check=True)
        (folder / "README.md").write_text(f"# {folder.name}\n\n{invent.sentence()}\n")
        lines = "".join(json.dumps(invent.memory()) + "\n" for _ in range(20 if number else size))
        lumen.run("import", "-", given=lines, folder=folder)


def talk(lumen: Lumen, invent: Inventor, size: int) -> None:
    """Transcripts of `size` messages, a thousand to a conversation."""
    folder = lumen.home / ".claude" / "projects" / "bench"
    folder.mkdir(parents=True)
    for first in range(0, size, 1000):
        said = (invent.memory() for _ in range(min(1000, size - first)))
        lines = (json.dumps(claude(str(lumen.project), one["created_at"], "user", one["content"])) for one in said)
        (folder / f"{first}.jsonl").write_text("\n".join(lines) + "\n")
    lumen.run("conversations", "enable")


@contextmanager
def over_http(lumen: Lumen, *command: str) -> Iterator[Ask]:
    words, env = [*lumen.command, *command, "--port", "0"], {**lumen.env, "LUMEN_TOKEN": TOKEN}
    with subprocess.Popen(words, cwd=lumen.home, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        link = cast(IO[bytes], process.stdout).readline().decode()
        connection = HTTPConnection("127.0.0.1", int(captured(r"127\.0\.0\.1:(\d+)", link)))
        key = captured(r"key=(\S+)", link) if command[0] == "ui" else TOKEN

        def ask(operation: str, arguments: Record) -> Record:
            headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
            body = json.dumps({"project": lumen.project.name, **arguments}).encode()
            connection.request("POST", f"/v1/operations/{operation}", body, headers)
            answer = json.load(connection.getresponse())
            if not answer["ok"]:
                raise RuntimeError(f"{operation}: {answer['error']}")
            return cast(Record, answer["result"])

        try:
            yield ask
        finally:
            process.terminate()


def sweep(lumen: Lumen, invent: Inventor, rounds: int) -> Times:
    """Every round has new inputs."""
    times: Times = defaultdict(lambda: defaultdict(list))

    def measure(label: str, door: str, action: Callable[[], object], is_interactive: bool = True) -> None:
        began = time.perf_counter()
        action()
        times[label, is_interactive][door].append((time.perf_counter() - began) * 1000)

    with ExitStack() as stack:
        stack.enter_context(lumen)
        rest = stack.enter_context(over_http(lumen, "serve-http"))
        dashboard = stack.enter_context(over_http(lumen, "ui", "--no-open"))
        tools = {tool["name"] for tool in lumen.request("tools/list", {})["tools"]}
        doors: dict[str, Door] = {
            "stdio": lambda call: (
                partial(lumen.call, call.operation, **call.arguments) if call.operation in tools else None
            ),
            "http": lambda call: (
                partial(rest, call.operation, call.arguments) if call.operation not in NOT_SERVED else None
            ),
            "dashboard": lambda call: (
                partial(dashboard, call.operation, call.arguments) if call.operation not in NOT_IN_DASHBOARD else None
            ),
            "cli": lambda call: partial(lumen.run, *call.command, given=call.input) if call.command else None,
        }
        for name, door in doors.items():
            for number in range(rounds):
                for call in calls(invent, rest if name == "http" else dashboard):
                    if (action := door(call)) and (call.is_interactive or number == 0):
                        measure(call.label, name, action, call.is_interactive)
        for _ in range(rounds):
            measure("brief", "hook", partial(hook, lumen, "session-start", {"source": "startup"}))
            measure("hints", "hook", partial(hook, lumen, "prompt", {"prompt": invent.sentence()}))
    return times


def report(title: str, times: Times) -> None:
    print(f"\n{title:32}" + "".join(f"{door:>11}" for door in DOORS))
    for (label, is_interactive), by_door in times.items():
        medians = [statistics.median(by_door[door]) if door in by_door else None for door in DOORS]
        limit, kind = (LIMIT_MS, "") if is_interactive else (math.inf, " (a job)")
        cells = ("" if ms is None else f"{ms:.1f}{'!' if ms > limit else ' '}" for ms in medians)
        print(f"{label + kind:32}" + "".join(f"{cell:>11}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lumen", help="the command, with an absolute path")
    parser.add_argument(
        "stores", nargs="*", default=["100", "10000", "100000", "100x500"], help="MEMORIES, or MEMORIESxPROJECTS"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--keep", type=Path, help="a folder in which filled stores are kept for the next run")
    options = parser.parse_intermixed_args()
    print(f"Medians in ms; ! marks those over {LIMIT_MS}. A command's or hook's time is that of its whole process.")
    with tempfile.TemporaryDirectory() as scratch:
        for store in options.stores:
            size, _, projects = store.partition("x")
            home = (options.keep or Path(scratch)).resolve() / f"{store}-{options.seed}"
            lumen = Lumen(options.lumen, str(home))
            if not (home / "filled").exists():
                fill(lumen, Inventor(options.seed), int(size), int(projects or 2))
                (home / "filled").touch()
            if not (home / ".claude").exists():
                talk(lumen, Inventor(-options.seed - 1000), int(size))
            # The text of calls is new in each run, since a kept store has what earlier ones saved.
            invent = Inventor(options.seed + len(list(home.glob("run*"))) + 1)
            tempfile.mkdtemp(prefix="run", dir=home)
            report(f"{size} in {projects or 2} projects", sweep(lumen, invent, options.rounds))


if __name__ == "__main__":
    main()
