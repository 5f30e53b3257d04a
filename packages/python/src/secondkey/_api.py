"""The HTTP API, one flow to a route."""

import json
import math
import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from time import monotonic
from typing import Any, Literal

import httpx

from ._flow import Flow, Send, Sleep
from ._models import (
    Action,
    Claim,
    Context,
    Event,
    Json,
    Page,
    Remembered,
    SecondkeyError,
    Status,
    Tool,
    call_json,
    encode,
)

ANSWER_SECONDS = 20
POLL_SECONDS = 25
"""Below the idle timeout of common proxies."""
HOLDS = ("halted", "resource_busy", "limit_full", "recheck_unavailable")

Until = Literal["pending"] | None


def error_of(response: httpx.Response) -> SecondkeyError:
    status = response.status_code
    try:
        problem = response.json()
        return SecondkeyError(problem["code"], problem["detail"], status)
    except (ValueError, LookupError, TypeError):
        return SecondkeyError("unreachable", f"Something other than the gate answered with {status}.", status)


def no_answer(error: httpx.RequestError) -> SecondkeyError:
    unanswered = SecondkeyError("unreachable", f"The gate did not answer ({type(error).__name__}).")
    unanswered.__cause__ = error
    return unanswered


def retry_after(response: httpx.Response) -> int:
    seconds = response.headers.get("retry-after", "")
    return int(seconds) if seconds.isdecimal() else 0


def is_passing(error: SecondkeyError) -> bool:
    """Whether the same request may succeed later."""
    if error.status is None:
        return error.code == "unreachable"
    return error.status >= 500 or error.status in (408, 429)


def _path(id: str, route: str = "") -> str:
    if not re.fullmatch(r"act_[0-9a-f]{32}", id):
        raise SecondkeyError("invalid_request", "An action's id is act_ and 32 hex digits.")
    return f"/v1/actions/{id}{route}"


def _given(**values: object) -> Json:
    return {name: value for name, value in values.items() if value is not None}


def _claim_in(raw: Json, asked: float) -> Claim:
    # Lengths of time are compared, so this machine's clock need not agree with the gate's.
    granted = datetime.fromisoformat(raw["grant"]["expiresAt"]) - datetime.fromisoformat(raw["updatedAt"])
    return Claim(Action.from_json(raw), granted.total_seconds() - (monotonic() - asked))


def _poll(deadline: float, until: Until) -> Json:
    seconds = math.ceil(min(deadline - monotonic(), POLL_SECONDS))
    return _given(wait=seconds, until=until) if seconds > 0 else {}


@dataclass(frozen=True)
class Api:
    retry_for: float

    def propose(
        self,
        tool: str,
        args: Mapping[str, Any],
        *,
        key: str,
        context: Context | None = None,
        wait: float = 0,
        until: Until = None,
    ) -> Flow[Action]:
        """Gets or creates the action for `key`. With `wait`, in seconds, carries on as `wait` does."""
        action = yield from self.propose_and_claim(call_json(tool, args, context), key, wait, until, None)
        return action.action if isinstance(action, Claim) else action

    def propose_and_claim(
        self, call: Json, key: str, wait: float, until: Until, nonce: str | None
    ) -> Flow[Action | Claim]:
        """With a nonce, gives a claim if the call can run at once."""
        if not re.fullmatch(r"[!-~]([ -~]{0,253}[!-~])?", key):
            raise SecondkeyError(
                "invalid_request",
                "A key is 1 to 255 printable ASCII characters, with no space at either end. Use call_key().",
            )
        asked, deadline = monotonic(), monotonic() + wait
        headers = {"idempotency-key": key} | ({"secondkey-nonce": nonce} if nonce else {})
        raw = yield from self._send("POST", "/v1/actions", call, _poll(deadline, until), headers)
        if "grant" in raw:
            return _claim_in(raw, asked)
        action = Action.from_json(raw)
        return (yield from self._follow(action, deadline, until))

    def wait(self, id: str, *, wait: float = 300, until: Until = None) -> Flow[Action]:
        """Follows successors until the action is settled. Gives its latest state when time is up."""
        deadline = monotonic() + wait
        return (yield from self._follow((yield from self._read(id, deadline, until)), deadline, until))

    def get(self, id: str) -> Flow[Action]:
        return self._read(id, 0, None)

    def actions(
        self,
        *,
        status: Status | Sequence[Status] | None = None,
        tool: str | None = None,
        agent: str | None = None,
        q: str | None = None,
        since: str | None = None,
        until: str | None = None,
        decided_by: str | None = None,
        run_id: str | None = None,
        order: Literal["marks"] | None = None,
        awaiting: Literal["me"] | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Flow[Page]:
        """One page of actions, newest first. `since` and `until` are the API's `from` and `to`.

        `run_id` with `order="marks"` lists a whole run, with the calls that left marks first.
        """
        statuses = status if status is None or isinstance(status, str) else ",".join(status)
        query = _given(
            status=statuses, tool=tool, agent=agent, q=q, awaiting=awaiting, limit=limit, cursor=cursor
        )
        query |= _given(**{"from": since}, to=until, decidedBy=decided_by, runId=run_id, order=order)
        page = yield from self._send("GET", "/v1/actions", query=query)
        return Page([Action.from_json(item) for item in page["items"]], page["nextCursor"])

    def tools(self) -> Flow[list[Tool]]:
        return [Tool.from_json(item) for item in (yield from self._send("GET", "/v1/tools"))["items"]]

    def vote(
        self,
        action: Action,
        decision: Literal["approve", "reject", "edit"],
        *,
        comment: str | None = None,
        args: Json | None = None,
        remember: bool = False,
        emergency: bool = False,
    ) -> Flow[Action]:
        """Votes on the payload that `action` shows. An edit takes all of `args` and gives the new action."""
        ballot = _given(
            decision=decision,
            payloadHash=action.payload_hash,
            comment=comment,
            args=args,
            remember=remember or None,
            emergency=emergency or None,
        )
        return Action.from_json((yield from self._send("POST", _path(action.id, "/votes"), ballot)))

    def vote_many(
        self, actions: Sequence[Action], decision: Literal["approve", "reject"], *, comment: str | None = None
    ) -> Flow[list[Action | SecondkeyError]]:
        """Up to 200 votes, each on the payload that its action shows. One that is refused gives its error."""
        votes = [
            _given(id=each.id, decision=decision, payloadHash=each.payload_hash, comment=comment)
            for each in actions
        ]
        answer = yield from self._send("POST", "/v1/votes", {"votes": votes})
        return [
            Action.from_json(item["action"]) if "action" in item else SecondkeyError(**item["problem"])
            for item in answer["items"]
        ]

    def remembered(self) -> Flow[list[Remembered]]:
        """The remembered approvals in force, newest first. An agent sees its own."""
        found: list[Remembered] = []
        cursor = None
        while True:
            page = yield from self._send("GET", "/v1/remembered", query=_given(limit=200, cursor=cursor))
            found += map(Remembered.from_json, page["items"])
            if not (cursor := page["nextCursor"]):
                return found

    def revoke(self, id: str) -> Flow[None]:
        """Ends a remembered approval. One that has already ended is `not_found`."""
        if not re.fullmatch(r"rem_[0-9a-f]{32}", id):
            raise SecondkeyError("invalid_request", "A remembered approval's id is rem_ and 32 hex digits.")
        yield from self._send("DELETE", f"/v1/remembered/{id}")

    def cancel(self, id: str, *, comment: str | None = None) -> Flow[Action]:
        body = _given(comment=comment)
        return Action.from_json((yield from self._send("POST", _path(id, "/cancel"), body)))

    def claim(self, id: str, nonce: str) -> Flow[Claim]:
        """Takes the one right to run an approved call. After a 503, claim again with the same nonce."""
        asked = monotonic()
        return _claim_in((yield from self._send("POST", _path(id, "/claim"), {"nonce": nonce})), asked)

    def report(
        self, id: str, nonce: str, outcome: Literal["executed", "failed", "unknown"], result: object = None
    ) -> Flow[Action]:
        body = _given(nonce=nonce, outcome=outcome, result=result)
        return Action.from_json((yield from self._send("POST", _path(id, "/result"), body)))

    def _read(self, id: str, deadline: float, until: Until) -> Flow[Action]:
        return Action.from_json((yield from self._send("GET", _path(id), query=_poll(deadline, until))))

    def _follow(self, action: Action, deadline: float, until: Until) -> Flow[Action]:
        while action.superseded_by or not (
            action.settled or action.status == until or monotonic() >= deadline
        ):
            action = yield from self._read(action.superseded_by or action.id, deadline, until)
        return action

    def _send(
        self,
        method: str,
        path: str,
        body: Json | None = None,
        query: Json | None = None,
        headers: Json | None = None,
    ) -> Flow[Json]:
        """No route has a second effect when it is sent twice, so every request can be retried."""
        timeout = httpx.Timeout(ANSWER_SECONDS + (query or {}).get("wait", 0), connect=5)
        options: Json = {"params": query, "timeout": timeout}
        if body is not None:
            options |= {
                "content": encode(body),
                "headers": {"content-type": "application/json", **(headers or {})},
            }
        patience = Patience(self.retry_for)
        while True:
            try:
                response = yield Send(method, path, options)
            except httpx.RequestError as cause:
                yield Sleep(patience.delay_after(cause))
                continue
            if response.status_code == 204:
                return {}
            if response.is_success and "json" in response.headers.get("content-type", ""):
                return dict(response.json())
            yield Sleep(patience.delay_after(response))


class Patience:
    """Backs off through one outage, and raises once it has lasted too long."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._since: float | None = None

    def delay_after(self, fault: httpx.Response | httpx.RequestError) -> float:
        self._since = self._since or monotonic()
        spent = monotonic() - self._since
        if isinstance(fault, httpx.Response):
            error, asked = error_of(fault), retry_after(fault)
        else:
            error, asked = no_answer(fault), 0
        if not is_passing(error) or error.code in HOLDS or spent + asked >= self._seconds:
            raise error
        return min(max(asked, random.uniform(0.5, 1) * min(0.1 + spent, 2)), self._seconds - spent)


class EventReader:
    """Turns the bytes of `/v1/events` into events, and knows where to carry on after a break."""

    def __init__(self, after: str | None, retry_for: float) -> None:
        self._after = after
        self._retry_for = retry_for
        self._patience = Patience(retry_for)
        self._rest = bytearray()

    @property
    def request(self) -> Json:
        return {"method": "GET", "url": "/v1/events", "params": _given(after=self._after), "timeout": 60}

    def opened(self) -> None:
        self._patience = Patience(self._retry_for)
        self._rest.clear()

    def delay_after(self, fault: httpx.Response | httpx.RequestError | None) -> float:
        return 0.1 if fault is None else self._patience.delay_after(fault)

    def feed(self, chunk: bytes) -> list[Event]:
        # httpx's own line reader also splits at U+2028, which arguments may hold.
        self._rest += chunk
        if b"\n" not in chunk:
            return []
        *blocks, self._rest = self._rest.split(b"\n\n")
        events = []
        for block in blocks:
            fields = dict(line.partition(": ")[::2] for line in block.decode().split("\n"))
            self._after = fields.get("id", self._after)
            if fields.get("event") == "action":
                events.append(Event(fields["id"], Action.from_json(json.loads(fields["data"]))))
        return events
