"""What the gate sends and takes. Fields that this release does not know are ignored."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Generic, Literal, Self, TypedDict, TypeVar

T_co = TypeVar("T_co", covariant=True)
Json = dict[str, Any]

Status = Literal[
    "proposed",
    "pending",
    "approved",
    "executing",
    "unknown",
    "executed",
    "failed",
    "blocked",
    "rejected",
    "expired",
    "superseded",
    "cancelled",
]


class SecondkeyError(Exception):
    """`code` is the API's own, or `unreachable` when no answer came. `status` is the HTTP status, if any."""

    def __init__(self, code: str, detail: str, status: int | None = None) -> None:
        super().__init__(code, detail, status)
        self.code = code
        self.detail = detail
        self.status = status

    def __str__(self) -> str:
        return self.detail


class Context(TypedDict, total=False):
    """What the agent says about its call, for policy and for reviewers."""

    run_id: str
    on_behalf_of: str
    user_request: str
    agent_output: Any
    evidence: Any
    model: str
    workflow_version: str
    credential_scope: str | list[str]
    confidence: float
    workspace: str
    cwd: str
    home: str
    links: dict[str, str]
    found: dict[str, list[str]]
    blind: bool
    wrote: list[str]
    subagent: str
    confined: bool
    targets: dict[str, str]


def camel(name: str) -> str:
    return re.sub(r"_([a-z])", lambda match: match[1].upper(), name)


def call_json(tool: str, args: Mapping[str, Any], context: Context | None) -> Json:
    named = {camel(name): value for name, value in (context or {}).items()}
    return {"tool": tool, "args": dict(args) if isinstance(args, Mapping) else args, "context": named}


def encode(value: object) -> bytes:
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise SecondkeyError("invalid_json", f"This cannot be sent as JSON: {error}") from error


@dataclass(frozen=True, kw_only=True)
class Model:
    raw: Json = field(repr=False, compare=False)
    """Every field, as the API spells it."""

    @classmethod
    def from_json(cls, raw: Json) -> Self:
        known = {each.name: raw.get(camel(each.name)) for each in fields(cls) if each.name != "raw"}
        return cls(raw=raw, **known)


@dataclass(frozen=True, kw_only=True)
class Action(Model):
    """One revision of a proposed call. `id` is its approval id."""

    id: str
    revision: int
    status: Status
    final: bool
    code: str | None
    message: str
    tenant: str
    agent: str
    tool: str
    args: Json
    context: Json
    payload_hash: str
    summary: str | None
    verdict: Literal["allow", "warn", "ask", "block"] | None
    reason: str | None
    facts: Json
    policy_version: str | None
    run_by: Literal["executor", "agent", "approval"] | None
    votes: list[Json]
    edit: Json | None
    result: Any
    supersedes: str | None
    superseded_by: str | None
    created_at: str
    expires_at: str | None
    owner: str | None = None
    """The agent's owner when the call was proposed, if it had one."""
    is_read: bool | None = None
    """True if the tool's `readsWhen` makes this call a read."""
    observed: Json | None = None
    """What policy would have said had it been enforced, as `verdict`, `rules` and `reason`."""
    analysis: Json | None = None
    rememberable: list[Json] | None = None
    covered_by: list[Json] | None = None
    receipt: Json | None = None
    recheck: Json | None = None
    moved: list[Json] | None = None
    """Each fact that changed after a review, as `fact`, `seen` and `now`."""
    marks: list[str] | None = None
    """The names of the marks that this call has left on its run."""
    marked_by: list[Json] | None = None
    """The earlier calls whose marks tripped a rule, as `mark`, `action` and `tool`."""

    @property
    def claimable(self) -> bool:
        return self.status == "approved" and self.run_by == "agent"

    @property
    def settled(self) -> bool:
        """Whether there is nothing more for the agent to wait for."""
        return self.final or self.status == "unknown" or self.claimable


@dataclass(frozen=True, kw_only=True)
class Tool(Model):
    name: str
    description: str | None
    risk: Literal["read", "draft", "write"]
    args: Json | None
    run_by: Literal["executor", "agent"]


@dataclass(frozen=True, kw_only=True)
class Remembered(Model):
    """An approval that stands for later calls. `action` is the one that was voted on."""

    id: str
    agent: str
    rule: str
    reason: str
    by: str | None
    value: str | None
    action: str
    voter: str
    expires_at: str
    used: int
    max: int | None
    each: str | None = None


@dataclass(frozen=True)
class Claim:
    """If `action.status` is `executing`, start the call within `seconds_left`, or not at all."""

    action: Action
    seconds_left: float


@dataclass(frozen=True)
class Page:
    items: list[Action]
    next_cursor: str | None


@dataclass(frozen=True)
class Event:
    """Pass `id` as `after` to carry on from here."""

    id: str
    action: Action


@dataclass(frozen=True)
class Outcome(Generic[T_co]):
    """What came of a gated call. `refused` means that the gate would not take the proposal."""

    status: Status | Literal["unavailable", "refused"]
    message: str
    result: T_co | None = None
    """The tool's answer: as it was returned, or for a repeat as it was stored, in JSON."""
    action: Action | None = None
    """The latest, after any edit and any asking again."""

    @property
    def as_proposed(self) -> bool:
        """Whether the call ran with no edit and no word from a person, and the result is its whole answer."""
        action = self.action
        if self.status != "executed" or action is None:
            return False
        commented = any(vote.get("comment") for vote in action.votes)
        receipt = action.receipt or {}
        statuses = [attempt["httpStatus"] for attempt in receipt.get("attempts", [])]
        only_accepted = not receipt.get("source") and statuses[-1:] == [202]
        partial = receipt.get("truncated") or receipt.get("source") == "check" or only_accepted
        return not (action.edit or commented or action.code == "resolved" or partial)

    def for_model(self) -> Any:
        """The bare result if there is nothing to tell, or else `status`, `message` and any `result`."""
        if self.as_proposed and self.result is not None:
            return self.result
        told = {"status": self.status, "message": self.message}
        return told if self.result is None else {**told, "result": self.result}
