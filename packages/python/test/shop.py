"""Tools whose effects can be counted from any process."""

import os
from base64 import b64encode
from datetime import date
from decimal import Decimal
from pathlib import Path

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
BASE64 = b64encode(PICTURE).decode()
PICTURE_URL = f"data:image/png;base64,{BASE64}"


def note(effect):
    with Path(os.environ["SHOP_DIR"], "effects").open("a") as effects:
        effects.write(f"{effect}\n")


def issue_refund(order: str, amount: float) -> str:
    """Refund an order."""
    note(f"{order} {amount:g}")
    return f"refunded {amount:g}"


def get_order(order: str) -> str:
    """Look up an order."""
    return "paid 900"


def checked_refund(order: str, amount: float) -> str:
    """Refund an order that policy looks up."""
    return issue_refund(order, amount)


def unchecked_refund(order: str, amount: float) -> str:
    """Refund an order that policy cannot look up."""
    return issue_refund(order, amount)


def unlisted(order: str, amount: float) -> str:
    """Refund an order, under a name that policy does not know."""
    return issue_refund(order, amount)


def crash(order: str, amount: float) -> str:
    """Refund an order and lose the answer."""
    issue_refund(order, amount)
    raise ConnectionError("connection reset")


def schedule(order: str, day: date, amount: Decimal, tags: set[str], times: int = 1) -> dict:
    """Take types that JSON lacks, and give a number that it would round."""
    note(f"{order} {day} {amount} {sorted(tags)} {times}")
    return {"id": 1234567890123456789}


def fetch_picture(order: str) -> str:
    """The executor runs it."""
    raise NotImplementedError


def camera(*parts):
    def photograph(order: str):
        """Answer in a framework's own parts."""
        return list(parts)

    return photograph


TOOLS = [issue_refund, get_order, checked_refund, unchecked_refund, unlisted, crash, schedule, fetch_picture]


def refund(order, amount, tool="issue_refund"):
    return [tool, {"order": order, "amount": amount}]
