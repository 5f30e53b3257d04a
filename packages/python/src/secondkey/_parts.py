"""The executor stores a picture or a document as base64 in JSON. A model can see it only as a part."""

import json
import re
from dataclasses import dataclass
from typing import Any

from ._models import Outcome

# What every model provider takes. Another type would have the whole request refused.
_READABLE = re.compile(r"(image/(png|jpeg|gif|webp)|application/pdf)\b", re.IGNORECASE)

FILENAME = "result.pdf"
"""Some providers refuse a file without a name."""


@dataclass(frozen=True)
class Media:
    media_type: str
    base64: str

    @property
    def is_image(self) -> bool:
        return self.media_type.startswith("image/")

    @property
    def url(self) -> str:
        return f"data:{self.media_type};base64,{self.base64}"


Part = str | Media


def notice_of(outcome: Outcome[Any]) -> list[str]:
    """A result in parts stays in parts: a notice, if there is one, goes before them."""
    return [] if outcome.as_proposed else [_text({"status": outcome.status, "message": outcome.message})]


def own_parts(outcome: Outcome[Any]) -> list[Any]:
    """The result of a tool that ran in an agent, if the adapter has reported it as a list."""
    ran_here = outcome.action and outcome.action.run_by == "agent"
    return outcome.result if ran_here and isinstance(outcome.result, list) else []


def parts_of(result: object) -> list[Part]:
    """The parts of an HTTP tool's or an MCP server's result, if it holds a picture or a document."""
    if not isinstance(result, dict):
        return []
    if whole := _media(result.get("contentType"), result.get("base64")):
        return [whole]
    content = result.get("content")
    parts = [_part(block) for block in content] if isinstance(content, list) else []
    attached = {part.base64 for part in parts if isinstance(part, Media)}
    if attached and "structuredContent" in result:
        parts.append(_text(_without(attached, result["structuredContent"])))
    return parts if attached else []


def _part(block: object) -> Part:
    match block:
        case {"type": "text", "text": str(text)}:
            return text
        case {"mimeType": kind, "data": data} | {"resource": {"mimeType": kind, "blob": data}}:
            return _media(kind, data) or _text(block)
    return _text(block)


def _media(content_type: object, data: object) -> Media | None:
    readable = _READABLE.match(str(content_type))
    return Media(readable[0].lower(), data) if readable and isinstance(data, str) else None


def _without(attached: set[str], value: object) -> object:
    if isinstance(value, dict):
        return {key: _without(attached, each) for key, each in value.items()}
    if isinstance(value, list):
        return [_without(attached, each) for each in value]
    return "[attached]" if isinstance(value, str) and value in attached else value


def _text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
