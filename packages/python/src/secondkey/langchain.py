"""LangChain and LangGraph. Needs `secondkey[langchain]`."""

import re
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from copy import deepcopy
from typing import Any, Unpack

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.tools import BaseTool
from langchain_core.tracers.context import register_configure_hook
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command, interrupt

from ._adapter import Adapter, Options, as_text, cannot_gate
from ._calls import NoEffect
from ._flow import Flow
from ._models import Json, Outcome
from ._parts import FILENAME, Part, notice_of, own_parts, parts_of

__all__ = ["SecondkeyMiddleware"]

Response = ToolMessage | Command[Any]


class SecondkeyMiddleware(AgentMiddleware[Any, Any]):
    """Gates every tool of an agent. For a plain graph, give its `wrap_tool_call` to a `ToolNode`."""

    def __init__(self, **options: Unpack[Options]) -> None:
        self._adapter = Adapter('Pass config={"configurable": {"thread_id": ...}}.', **options)

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Response]
    ) -> Response:
        return self._adapter.client._drive(self._call(request, handler))

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Response]]
    ) -> Response:
        return await self._adapter.client._drive_async(self._call(request, handler))

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        return handler(_without_hosted_tools(request))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        return await handler(_without_hosted_tools(request))

    def _call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]) -> Flow[Response]:
        call = request.tool_call
        fresh: Any = None

        def body(sealed: Json) -> Flow[Any]:
            nonlocal fresh
            guard = _Guard(request, deepcopy(sealed))
            token = _guard.set(guard)
            try:
                response = yield lambda: handler(request.override(tool_call={**call, "args": sealed}))
            finally:
                _guard.reset(token)
            reply = _reply_in(response, call["id"])
            if reply and reply.status == "error":
                raise RuntimeError(reply.text) if guard.started else NoEffect(reply.text)
            fresh = response
            return reply.content if reply else None

        thread = request.runtime.config.get("configurable", {}).get("thread_id")
        while True:
            outcome = yield from self._adapter.perform(
                call["name"],
                call["args"],
                body,
                run_id=thread,
                call_id=call["id"],
                host=request.runtime,
                step=_step_of(request),
            )
            if not (outcome.action and outcome.status == "pending" and self._adapter.pauses):
                break
            # The value of a resume is ignored: it only wakes the call, which asks the gate again.
            interrupt({"secondkey": outcome.action.id, "tool": call["name"], "message": outcome.message})

        if fresh is None:
            status = "success" if outcome.status == "executed" else "error"
            return ToolMessage(_content(outcome), tool_call_id=call["id"], name=call["name"], status=status)
        if not outcome.as_proposed and (reply := _reply_in(fresh, call["id"])):
            reply.content = _content(outcome)
        response: Response = fresh
        return response


def _content(outcome: Outcome[Any]) -> str | list[Any]:
    blocks = own_parts(outcome) or [_block(part) for part in parts_of(outcome.result)]
    return [*map(_block, notice_of(outcome)), *blocks] if blocks else as_text(outcome)


def _block(part: Part) -> Json:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    if part.is_image:
        return {"type": "image_url", "image_url": {"url": part.url}}
    return {"type": "file", "base64": part.base64, "mime_type": part.media_type, "filename": FILENAME}


class _Guard(BaseCallbackHandler):
    """While an approved call runs, lets that call start once, unchanged, and no other call of a model.

    This is what stops later middleware from changing or repeating it, and an ungated sub-agent inside it.
    """

    raise_error = True
    run_inline = True

    def __init__(self, request: ToolCallRequest, sealed: Json) -> None:
        self.started = False
        self._name = request.tool_call["name"]
        self._sealed = sealed
        self._visible = {*sealed, *(request.tool.args if request.tool else ())}

    def on_tool_start(
        self, serialized: Json, input_str: str, *, inputs: Json | None = None, **run: Any
    ) -> None:
        if not self.started:
            args = {name: value for name, value in (inputs or {}).items() if name in self._visible}
            if serialized["name"] != self._name or args != self._sealed:
                raise NoEffect("Middleware changed the approved call. List SecondkeyMiddleware last.")
            self.started = True
        elif run.get("tool_call_id"):
            raise RuntimeError(
                f"{serialized['name']} was stopped, as it had not been through the gate. "
                "Give each sub-agent a SecondkeyMiddleware, and list it last."
            )


_guard: ContextVar[_Guard | None] = ContextVar("secondkey_guard", default=None)
register_configure_hook(_guard, inheritable=False)


def _step_of(request: ToolCallRequest) -> object:
    state, call_id = request.state, request.tool_call["id"] or ""
    messages = state.get("messages", []) if isinstance(state, dict) else getattr(state, "messages", state)
    messages = (
        [each for each in messages if isinstance(each, BaseMessage)] if isinstance(messages, list) else []
    )
    turns = [
        each
        for each in messages
        if isinstance(each, AIMessage) and any(call["id"] == call_id for call in each.tool_calls)
    ]
    # A summary has taken the place of the calls that would be counted.
    summarised = any(each.additional_kwargs.get("lc_source") == "summarization" for each in messages)
    if turns and summarised and re.search(r"(^|[:_.-])\d{1,3}$", call_id):
        return turns[-1].id
    return len(turns[1:])


def _without_hosted_tools(request: ModelRequest[Any]) -> ModelRequest[Any]:
    for tool in request.tools:
        if not isinstance(tool, BaseTool):
            raise cannot_gate(f"the provider's tool {tool.get('name') or tool.get('type') or list(tool)}")
    return request


def _reply_in(response: object, call_id: str | None) -> ToolMessage | None:
    if isinstance(response, ToolMessage):
        return response if response.tool_call_id == call_id else None
    if isinstance(response, Command):
        update = response.update
        response = update.get("messages") if isinstance(update, dict) else update
    parts = response if isinstance(response, list) else []
    return next(filter(None, (_reply_in(part, call_id) for part in parts)), None)
