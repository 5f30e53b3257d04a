"""What the four adapters share."""

import json
from collections.abc import Callable
from typing import Any, TypedDict, Unpack

from ._api import Until
from ._calls import WAIT_SECONDS, Body, approval_id, call_key, carry_out, outer_run_id, refused, storable
from ._client import Client, Secondkey
from ._flow import Flow
from ._models import Context, Outcome, call_json


class Options(TypedDict, total=False):
    client: Client
    """By default, made from SECONDKEY_URL and SECONDKEY_TOKEN."""
    pause: bool
    """Whether a call that needs a person pauses the run. By default it waits."""
    wait: float
    """How long a call waits, in seconds."""
    context: Callable[[Any], Context]
    """Given the framework's own context. It must give the same answer on a resume."""


class Adapter:
    def __init__(self, run_id_advice: str, **options: Unpack[Options]) -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"Unknown options: {', '.join(sorted(unknown))}")
        self.client = options.get("client") or Secondkey()
        self._options = options
        self._run_id_advice = run_id_advice

    @property
    def pauses(self) -> bool:
        """A sub-agent waits: the call that it runs in has been claimed, so it could not be resumed."""
        return self._options.get("pause", False) and approval_id() is None

    def perform(
        self,
        tool: str,
        args: Any,
        body: Body | None,
        *,
        run_id: object,
        call_id: str | None,
        host: object,
        step: object = None,
        can_pause: bool = True,
    ) -> Flow[Outcome[Any]]:
        """With no `body` it only asks where the call stands.

        Some providers number calls anew in each step. `step` tells this one from earlier ones with its id.
        """
        run = approval_id() or run_id
        if run is None or run == "":
            raise ValueError(f"Secondkey needs the run's id, to know a repeated call. {self._run_id_advice}")
        if not call_id:
            return _refusal("It has no tool call id, so a repeat of it could not be known.")
        describe = self._options.get("context")
        context: Context = {"run_id": str(run_id or run)}
        if describe:
            context.update(describe(host))
        if inherited := outer_run_id():
            context["run_id"] = inherited
        call = call_json(tool, args, context)
        key = call_key(str(run), call_id, *([str(step)] if step else []))
        wait = self._options.get("wait", WAIT_SECONDS) if body else 0
        until: Until = "pending" if self.pauses and can_pause else None
        return carry_out(self.client._api, call, key, body, wait, until)


def _refusal(why: str) -> Flow[Outcome[Any]]:
    yield from ()
    return refused(why)


def as_text(outcome: Outcome[Any]) -> str:
    told = outcome.for_model()
    return told if isinstance(told, str) else json.dumps(storable(told), ensure_ascii=False)


def cannot_gate(what: str) -> ValueError:
    return ValueError(f"Secondkey cannot gate {what}, as it does not run through this process. Remove it.")


def has_own_approval(tool: str, setting: str) -> ValueError:
    return ValueError(f"Remove {setting} from the tool {tool}: Secondkey's policy decides who must approve.")
