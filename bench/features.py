"""The calls that the sweep times: for each, the operation with its arguments, and the same as a command."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from invented import Inventor
from sets import Record

Ask = Callable[[str, Record], Record]


@dataclass
class Call:
    label: str
    operation: str
    arguments: Record
    command: tuple[str, ...] = ()
    input: str = ""
    is_interactive: bool = True


def searches(invent: Inventor) -> Iterator[Call]:
    words, question, tag = invent.phrase(1) + " " + invent.rare("job", 20000), invent.sentence(), invent.rare("area", 9)
    yield Call("recall keywords", "recall", {"query": words}, ("recall", words))
    for label, name, value in (("a tag", "tags", tag), ("a date", "since", "1y"), ("as of", "as_of", "30d")):
        flag = "--tag" if name == "tags" else "--" + name.replace("_", "-")
        query = invent.sentence()
        yield Call(f"recall, {label}", "recall", {"query": query, name: value}, ("recall", query, flag, value))
        yield Call(f"list, {label}", "list_memories", {name: value}, ("list", flag, value))
    yield Call("recall sentence", "recall", {"query": question}, ("recall", question))
    everywhere = {"query": question, "all_projects": True}
    yield Call("recall, all projects", "recall", everywhere, ("recall", question, "--all-projects"))
    yield Call("recall, a file", "recall", {"file": "README.md"}, ("recall", "--file", "README.md"))
    yield Call("list", "list_memories", {}, ("list",))
    for order in ("oldest", "importance", "used"):
        yield Call(f"list by {order}", "list_memories", {"sort": order}, ("list", "--sort", order))
    yield Call("list, far in", "list_memories", {"offset": 50000}, ("list", "--offset", "50000"))
    yield Call("list due", "list_memories", {"due": True}, ("list", "--due"))
    yield Call("list the trash", "list_memories", {"state": "trashed"}, ("list", "--state", "trashed"))
    said = invent.sentence()
    yield Call("search conversations", "search_conversations", {"query": said}, ("conversations", "search", said))
    yield Call("check conflicts", "check_conflicts", {"content": invent.sentence()})
    yield Call("capture a turn", "capture_turn", {"user": f"From now on always {invent.sentence()}"})


def overviews() -> Iterator[Call]:
    yield Call("brief", "lumen_activate", {}, ("brief",))
    yield Call("status", "status", {}, ("status",))
    yield Call("projects", "projects", {}, ("projects",))
    yield Call("history", "history", {}, ("history",))
    yield Call("history, all projects", "history", {"all_projects": True}, ("history", "--all-projects"))
    yield Call("activity", "activity", {}, ("activity",))
    yield Call("usage", "usage", {"since": "30d"})
    yield Call("review list", "review_list", {}, ("review", "list"))
    yield Call("persona list", "documents", {}, ("persona", "list"))
    yield Call("resources", "resources", {})
    yield Call("skill list", "documents", {"kind": "skill"}, ("skill", "list"))
    yield Call("graph of up to 10,000", "graph", {}, is_interactive=False)
    yield Call("audit the latest 200", "audit", {"latest": 200}, ("audit", "--latest", "200"), is_interactive=False)


def changes(invent: Inventor, ask: Ask) -> Iterator[Call]:
    """Each stands on those before it."""
    old, new = (ask("remember", {"content": invent.sentence()})["memory"]["id"] for _ in range(2))
    text, more = invent.sentence(), invent.sentence()
    yield Call("remember", "remember", {"content": text}, ("remember", text))
    yield Call("show", "get_memory", {"ids": [old]}, ("show", old))
    yield Call("related", "related", {"id": old})
    yield Call("local graph", "graph", {"around": [old]})
    yield Call("edit", "update_memory", {"id": old, "append": more}, ("edit", old, "--append", more))
    yield Call("a memory's history", "history", {"id": old}, ("history", old))
    yield Call("supersede", "supersede_memory", {"old_id": old, "new_id": new}, ("supersede", old, new))
    yield Call("restore", "restore", {"id": old}, ("restore", old))
    yield Call("forget", "forget", {"id": old}, ("forget", old))
    yield Call("undo", "undo", {}, ("undo",))
    yield Call("move", "move_memory", {"id": new, "to": "other1"}, ("move", new, "other1"))
    persona = {"name": "STYLE.md", "content": text}
    yield Call("persona set", "save_document", persona, ("persona", "set", "STYLE.md", "-"), text)
    yield Call("persona show", "get_document", {"name": "STYLE.md"}, ("persona", "show", "STYLE.md"))
    yield Call("scan the project", "init_project", {})


def calls(invent: Inventor, ask: Ask) -> Iterator[Call]:
    yield from searches(invent)
    yield from overviews()
    yield from changes(invent, ask)
