"""Microsoft Agent Framework. Needs `secondkey[agent-framework]`."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Any, TypeVar, Unpack
from weakref import WeakValueDictionary

from agent_framework import (
    Agent,
    ChatContext,
    ChatMiddleware,
    ChatResponse,
    Content,
    FunctionInvocationContext,
    FunctionMiddleware,
    FunctionTool,
    Message,
    MiddlewareFailure,
)

from ._adapter import Adapter, Options, as_text, cannot_gate, has_own_approval
from ._flow import Flow
from ._models import Json, Outcome
from ._parts import FILENAME, Part, notice_of, own_parts, parts_of

__all__ = ["gate_agent", "wake"]

A = TypeVar("A", bound=Agent[Any])
_STEP = "secondkey_step"


def gate_agent(agent: A, **options: Unpack[Options]) -> A:
    """Gates, in place, the agent's tools and MCP tools, and every agent that it has as a tool."""
    _gate(agent, Adapter("Pass session=agent.create_session().", **options))
    return agent


def wake(requests: Iterable[Content]) -> Message:
    """The message that resumes a run, from all of its `user_input_requests`. It approves nothing."""
    return Message("user", [request.to_function_approval_response(True) for request in requests])


def _gate(agent: Agent[Any], adapter: Adapter) -> None:
    own = list(agent.middleware or [])
    if not any(isinstance(each, _Gate) for each in own):
        calls = _Calls(adapter)
        agent.middleware = [*own, calls, _Gate(adapter, calls)]
        _gate_reach(agent.default_options.get("tools") or [], adapter)


def _gate_reach(tools: Iterable[object], adapter: Adapter) -> None:
    for tool in tools:
        if not isinstance(tool, FunctionTool):
            raise cannot_gate(
                f"the provider's tool {tool.get('type') if isinstance(tool, dict) else type(tool)}"
            )
        if tool.approval_mode == "always_require":
            raise has_own_approval(tool.name, "approval_mode")
        if isinstance(sub_agent := getattr(tool, "_wrapped_agent", None), Agent):
            _gate(sub_agent, adapter)
        elif sub_agent is not None:
            raise cannot_gate(f"the agent behind {tool.name}")


class _Calls(ChatMiddleware):
    """Sees each turn's tools, and keeps the model's own calls: function middleware gets them coerced."""

    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self._seen: WeakValueDictionary[int, Content] = WeakValueDictionary()

    async def process(self, context: ChatContext, call_next: Callable[[], Awaitable[None]]) -> None:
        _gate_reach((context.options or {}).get("tools") or [], self._adapter)
        earlier = Counter(
            each.call_id
            for message in context.messages
            for each in message.contents
            if each.type == "function_result"
        )
        context.stream_result_hooks.append(partial(self._keep, earlier))
        await call_next()
        if isinstance(context.result, ChatResponse):
            self._keep(earlier, context.result)

    def _keep(self, earlier: Counter[str | None], response: ChatResponse[Any]) -> ChatResponse[Any]:
        for call in (each for message in response.messages for each in message.contents):
            if call.type == "function_call":
                self._seen[id(call)] = call
                # On the call itself, so that it lasts through a pause.
                if earlier[call.call_id]:
                    call.additional_properties[_STEP] = earlier[call.call_id]
        return response

    def behind(self, context: FunctionInvocationContext) -> Content:
        if response := context.metadata.get("approval_response"):
            resumed: Content = response.function_call
            return resumed
        occurrence = context.metadata.get("function_call_occurrence_id")
        for call in list(self._seen.values()):
            if occurrence and call.id == occurrence:
                return call
        raise ValueError(f"Secondkey did not see the model's call to {context.function.name}.")


class _Gate(FunctionMiddleware):
    """Invokes the tool itself, so that nothing can come between the claim and the call."""

    def __init__(self, adapter: Adapter, calls: _Calls) -> None:
        self._adapter = adapter
        self._calls = calls

    async def process(
        self, context: FunctionInvocationContext, call_next: Callable[[], Awaitable[None]]
    ) -> None:
        tool, session = context.function, context.session
        fresh: list[Content] | None = None

        def body(sealed: Json) -> Flow[str | list[Json]]:
            nonlocal fresh
            # A context of its own, or the framework would take a reviewer's edit for tampering.
            own = FunctionInvocationContext(
                tool,
                sealed,
                session=session,
                metadata={"call_id": call.call_id},
                kwargs=context.kwargs,
                tools=context.tools,
                parent_service_session_state_keys=context.parent_service_session_state_keys,
            )
            result = yield lambda: tool.invoke(arguments=sealed, context=own, tool_call_id=call.call_id)
            fresh = result if isinstance(result, list) else FunctionTool.parse_result(result)
            if [each.type for each in fresh] == ["text"]:
                return fresh[0].text or ""
            return [each.to_dict() for each in fresh]

        try:
            call = self._calls.behind(context)
            flow = self._adapter.perform(
                tool.name,
                call.parse_arguments() or {},
                body,
                run_id=session and session.session_id,
                call_id=call.call_id,
                host=context,
                step=call.additional_properties.get(_STEP),
            )
        except ValueError as error:
            raise MiddlewareFailure(str(error)) from error
        outcome = await self._adapter.client._drive_async(flow)
        if outcome.action and outcome.status == "pending" and self._adapter.pauses:
            context.result = Content.from_function_approval_request(
                call.id or "", call, additional_properties={"secondkey": outcome.action.id}
            )
        else:
            context.result = fresh if fresh and outcome.as_proposed else _result(outcome)


def _result(outcome: Outcome[Any]) -> str | list[Content]:
    items = [*map(Content.from_dict, own_parts(outcome))] or [*map(_item, parts_of(outcome.result))]
    return [*map(_item, notice_of(outcome)), *items] if items else as_text(outcome)


def _item(part: Part) -> Content:
    if isinstance(part, str):
        return Content.from_text(part)
    named = None if part.is_image else {"filename": FILENAME}
    return Content.from_uri(part.url, media_type=part.media_type, additional_properties=named)
