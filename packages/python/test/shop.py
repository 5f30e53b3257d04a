"""Tools whose effects can be counted from any process."""

import os
from pathlib import Path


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


TOOLS = [issue_refund, get_order, unchecked_refund, unlisted, crash]


def refund(order, amount, tool="issue_refund"):
    return [tool, {"order": order, "amount": amount}]
