"""Runs the provider inside Hermes Agent's own memory manager.

Takes the arguments of `initialize_all` and a list of steps as JSON, and prints what each step returned.
"""

import json
import sys

from agent.memory_manager import MemoryManager
from plugins.memory import load_memory_provider

options, steps = json.loads(sys.argv[1])
provider = load_memory_provider("lumen")
manager = MemoryManager()
if provider.is_available():
    manager.add_provider(provider)
manager.initialize_all(session_id="session", **options)
print(json.dumps([getattr(manager, method)(*arguments) for method, *arguments in steps]))
manager.shutdown_all()
