"""A gated call from end to end: propose, wait, claim, run the sealed arguments, report."""

import hashlib
import json
import secrets
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import asdict, is_dataclass
from time import monotonic
from typing import Any, Literal

from ._api import HOLDS, Api, Until, is_passing
from ._flow import Flow, Sleep
from ._flow import NoEffect as NoEffect
from ._models import Action, Claim, Context, Json, Outcome, SecondkeyError, call_json

WAIT_SECONDS = 300
VERDICT_SECONDS = 15
"""The least that a call waits for policy's verdict, however short its wait for a person."""

Ending = Literal["executed", "failed", "unknown"]
Body = Callable[[Json], Flow[Any]]

_HAPPENED = {"executed": "ran", "failed": "took no effect", "unknown": "may have taken effect"}

_running: ContextVar[Action | None] = ContextVar("secondkey_action", default=None)


def approval_id() -> str | None:
    """Inside a gated tool, its approval id: send it downstream as the idempotency key."""
    action = _running.get()
    return action.id if action else None


def outer_run_id() -> str | None:
    """Inside a gated tool, the run of its call, which a sub-agent shares: marks hold only within a run."""
    action = _running.get()
    return action.context.get("runId") if action else None


def call_key(*parts: str) -> str:
    """An idempotency key from any text, such as a run's id and a tool call's id."""
    if not parts or not all(isinstance(part, str) for part in parts):
        raise TypeError("call_key takes one or more strings.")
    text = json.dumps(parts, ensure_ascii=False, separators=(",", ":"))
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


def check(
    api: Api, tool: str, args: Mapping[str, Any], *, key: str, context: Context | None = None
) -> Flow[Outcome[Any]]:
    """Proposes, and waits only until the call is pending or settled. Runs nothing."""
    return perform(api, tool, args, key=key, context=context, wait=VERDICT_SECONDS, until="pending")


def perform(
    api: Api,
    tool: str,
    args: Mapping[str, Any],
    *,
    key: str,
    run: Callable[[Json], Any] | None = None,
    context: Context | None = None,
    wait: float = WAIT_SECONDS,
    until: Until = None,
) -> Flow[Outcome[Any]]:
    """Proposes and waits. For a `run: agent` tool it then claims, calls `run(sealed_args)` and reports.

    A repeat, or the loser of a race, gets the stored result.
    """

    def body(sealed: Json) -> Flow[Any]:
        assert run is not None
        return (yield lambda: run({name: _as_given(args.get(name), value) for name, value in sealed.items()}))

    return carry_out(api, call_json(tool, args, context), key, body if run else None, wait, until)


def _as_given(given: Any, sealed: Any) -> Any:
    """The sealed value, with the types that JSON took from it: 5.0 is a float, and a tuple is no list."""
    if isinstance(given, Mapping) and isinstance(sealed, dict):
        keys = {next(iter(json.loads(json.dumps({key: None})))): key for key in given}
        return {
            keys.get(name, name): _as_given(given.get(keys.get(name)), each) for name, each in sealed.items()
        }
    if isinstance(given, list | tuple) and isinstance(sealed, list):
        items = [_as_given(given[at] if at < len(given) else None, each) for at, each in enumerate(sealed)]
        if hasattr(given, "_make") and len(items) == len(given):
            return given._make(items)
        return tuple(items) if isinstance(given, tuple) else items
    if isinstance(given, bool) or isinstance(sealed, bool):
        return sealed
    if isinstance(given, str | int | float) and given == sealed:
        return given
    return float(sealed) if isinstance(given, float) and isinstance(sealed, int) else sealed


def carry_out(
    api: Api, call: Json, key: str, body: Body | None, wait: float, until: Until
) -> Flow[Outcome[Any]]:
    deadline = monotonic() + wait
    verdict_deadline = monotonic() + VERDICT_SECONDS
    nonce = secrets.token_hex(16)
    action = None
    try:
        latest = yield from api.propose_and_claim(call, key, max(wait, 1), until, nonce if body else None)
        refused_id = None
        while not isinstance(latest, Claim):
            action = latest
            while action.status == "proposed" and monotonic() < verdict_deadline:
                action = yield from api.wait(action.id, wait=1, until="pending")
            if body is None or not action.claimable or action.id == refused_id:
                return _outcome_of(action)
            try:
                latest = yield from _claim(api, action.id, nonce, deadline)
            except SecondkeyError as error:
                if error.code in HOLDS:
                    message = (
                        f"The call is approved, but could not start ({error.code}) and has not run. "
                        "Do not propose it again."
                    )
                    return Outcome("approved", message, action=action)
                if error.status != 409:
                    raise
                # Another claimant has won, or the recheck has ended the action, perhaps to ask again.
                refused_id, verdict_deadline = action.id, monotonic() + VERDICT_SECONDS
                latest = yield from api.wait(action.id, wait=deadline - monotonic(), until=until)
    except SecondkeyError as error:
        return _outcome_without_answer(error, action)
    if body is None or latest.action.status != "executing":
        return _outcome_of(latest.action)
    ending, result = yield from _run(latest, body)
    return (yield from _report(api, latest.action, nonce, ending, result))


def _claim(api: Api, id: str, nonce: str, deadline: float) -> Flow[Claim]:
    while True:
        try:
            return (yield from api.claim(id, nonce))
        except SecondkeyError as error:
            if error.code not in HOLDS or monotonic() >= deadline:
                raise
        yield Sleep(0.5)


def _run(claim: Claim, body: Body) -> Flow[tuple[Ending, Any]]:
    if claim.seconds_left <= 0:
        return "failed", "The permission to start came too late."
    token = _running.set(claim.action)
    try:
        return "executed", (yield from body(claim.action.args))
    except Exception as error:
        # Frameworks wrap a tool's error in one of their own.
        sure = next((each for each in (error, error.__cause__) if isinstance(each, NoEffect)), None)
        return "failed" if sure else "unknown", {"error": str(sure or error) or type(error).__name__}
    finally:
        _running.reset(token)


def _report(api: Api, action: Action, nonce: str, ending: Ending, result: Any) -> Flow[Outcome[Any]]:
    """The call has happened, so its result is kept whatever becomes of the report."""
    for stored in (storable(result), "The result could not be stored."):
        try:
            action = yield from api.report(action.id, nonce, ending, stored)
        except SecondkeyError as error:
            if error.code == "invalid_json" or error.status in (400, 413):
                continue
            break
        return Outcome(ending, action.message, result, action)
    edited = f" with a reviewer's arguments, {json.dumps(action.args)}" if action.edit else ""
    message = (
        f"The call {_HAPPENED[ending]}{edited}, but the approval gate could not be told. Do not repeat it."
    )
    return Outcome(ending, message, result, action)


def storable(value: object) -> Any:
    """The nearest thing to `value` that JSON can hold."""

    def plain(item: Any) -> Any:
        if is_dataclass(item) and not isinstance(item, type):
            return asdict(item)
        return item.model_dump(mode="json") if hasattr(item, "model_dump") else str(item)

    def number(digits: str) -> Any:
        # Past 2^53 the gate takes a number only as text.
        return json.loads(digits) if abs(float(digits)) < 2**53 else digits

    try:
        text = json.dumps(value, default=plain)
        return json.loads(text, parse_constant=str, parse_int=number, parse_float=number)
    except (TypeError, ValueError, RecursionError):
        return repr(value)


def refused(why: str) -> Outcome[Any]:
    return Outcome("refused", f"The call was refused and did not run: {why}")


def _outcome_of(action: Action) -> Outcome[Any]:
    return Outcome(action.status, action.message, action.result, action)


def _outcome_without_answer(error: SecondkeyError, action: Action | None) -> Outcome[Any]:
    if action is None and error.code != "unreachable" and not is_passing(error):
        return refused(str(error))
    message = (
        "The approval gate cannot take or report on the call now. "
        "Do not assume that it ran, and do not try it again or in another way. Tell the user."
    )
    return Outcome("unavailable", message, action=action)
