"""An agent on the release's SDK. It has a command reviewed, runs it, and asks again with the same key."""

import json
import sys

from secondkey import Secondkey, SecondkeyError

key = sys.argv[1]
ran = []


def run(args):
    ran.append(args["command"])
    return "done"


with Secondkey() as client:
    outcomes = [client.perform("run_command", {"command": "ls /"}, key=key, run=run) for _ in range(2)]
    conflict = None
    try:
        client.propose("run_command", {"command": "pwd"}, key=key)
    except SecondkeyError as error:
        conflict = error.code
    print(json.dumps({"ran": ran, "outcomes": [[o.status, o.result] for o in outcomes], "conflict": conflict}))
