"""Secondkey: a human-approval gate for AI agents."""

from ._calls import NoEffect, approval_id, call_key
from ._client import AsyncSecondkey, Secondkey
from ._decorator import gate
from ._models import Action, Claim, Context, Event, Outcome, Page, Remembered, SecondkeyError, Status, Tool

__all__ = [
    "Action",
    "AsyncSecondkey",
    "Claim",
    "Context",
    "Event",
    "NoEffect",
    "Outcome",
    "Page",
    "Remembered",
    "Secondkey",
    "SecondkeyError",
    "Status",
    "Tool",
    "approval_id",
    "call_key",
    "gate",
]
