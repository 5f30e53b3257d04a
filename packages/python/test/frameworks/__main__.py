import importlib
import json
import sys

name, calls, saved = json.load(sys.stdin)
print(json.dumps(importlib.import_module(f"frameworks.{name}").run(calls, saved, pause=True)))
