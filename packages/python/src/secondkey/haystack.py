"""Haystack. Needs `secondkey[haystack]`."""

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from typing import Any, NoReturn, Unpack
from uuid import uuid4

from haystack import SuperComponent
from haystack.components.agents import Agent, State
from haystack.components.agents.state import replace_values
from haystack.components.agents.tool_calling import _run_tool, _run_tool_async
from haystack.dataclasses import ChatMessage, FileContent, ImageContent, TextContent, ToolCall
from haystack.tools import ComponentTool, flatten_tools_or_toolsets

from ._adapter import Adapter, Options, as_text
from ._calls import Body, NoEffect
from ._flow import Flow
from ._models import Action, Json, Outcome
from ._parts import FILENAME, Part, notice_of, own_parts, parts_of

__all__ = ["Paused", "gate_agent"]

Content = TextContent | ImageContent | FileContent


class Paused(Exception):
    """Calls wait for a person. Save `messages`, and later run the agent on them with the same run id."""

    def __init__(self, messages: list[ChatMessage], pending: list[Action]) -> None:
        super().__init__(f"Waiting for approval of {', '.join(action.id for action in pending)}")
        self.messages = messages
        self.pending = pending


def gate_agent(agent: Agent, **options: Unpack[Options]) -> Agent:
    """Gates, in place, the agent's tools, and every agent inside its component and pipeline tools."""
    _gate(agent, Adapter('Pass hook_context={"run_id": ...}.', **options))
    return agent


def _gate(part: object, adapter: Adapter) -> None:
    inside: list[Any] = []
    if isinstance(part, ComponentTool):
        inside = [part._component]
    elif isinstance(part, SuperComponent):
        inside = [component for _, component in part.pipeline.walk()]
    elif isinstance(part, Agent) and not any(isinstance(h, _Gate) for h in part.hooks.get("before_tool", [])):
        hook = _Gate(part, adapter)
        part.hooks = {
            **part.hooks,
            "before_run": [*part.hooks.get("before_run", []), hook],
            "before_tool": [*part.hooks.get("before_tool", []), hook],
        }
        inside = flatten_tools_or_toolsets(part.tools)
    for each in inside:
        _gate(each, adapter)


class _Gate:
    """Answers every open call itself, which leaves none for the agent to run."""

    def __init__(self, agent: Agent, adapter: Adapter) -> None:
        self._agent = agent
        self._adapter = adapter

    def run(self, state: State) -> None:
        self._adapter.client._drive(self._step(state, _run_tool))

    async def run_async(self, state: State) -> None:
        await self._adapter.client._drive_async(self._step(state, _run_tool_async))

    def to_dict(self) -> NoReturn:
        raise TypeError(
            "A gated agent holds a token. Save the agent before gate_agent(), and gate it on loading."
        )

    @classmethod
    def from_dict(cls, data: Json) -> NoReturn:
        raise TypeError("Load the agent without the gate, then call gate_agent().")

    def _step(self, state: State, run_tool: Callable[..., Any]) -> Flow[None]:
        messages: list[ChatMessage] = state.get("messages")
        at = max((index for index, each in enumerate(messages) if each.is_from("assistant")), default=-1)
        if at < 0:
            return
        replies = list(takewhile(lambda each: each.tool_call_results, messages[at + 1 :]))
        later = messages[at + 1 + len(replies) :]
        answered = [result.origin.id for reply in replies for result in reply.tool_call_results]
        if len(answered) >= len(messages[at].tool_calls):
            return
        if later and self._agent.user_prompt:
            later.pop()  # On a resume, the agent has added its prompt a second time.

        turn = _with_call_ids(messages[at])
        calls = [call for call in turn.tool_calls if call.id not in answered]
        if len(calls) > 1 and not self._adapter.pauses:
            # Calls are answered in turn, but reviewers should see all of them at once.
            for call in calls:
                yield from self._perform(call, state, None)
        pending: list[Action] = []
        for call in calls:
            answer = yield from self._answer(call, state, run_tool)
            if isinstance(answer, Action):
                pending.append(answer)
            else:
                replies.append(answer)

        history = [*messages[:at], turn, *replies, *later]
        if pending:
            raise Paused(history[1:] if self._agent.system_prompt else history, pending)
        state.set("messages", history, handler_override=replace_values)
        results = [result for reply in replies for result in reply.tool_call_results]
        exits = [result for result in results if result.origin.tool_name in self._agent.exit_conditions]
        if exits and not any(result.error for result in exits):
            state.set("stop_run", exits[0].origin.tool_name)

    def _answer(
        self, call: ToolCall, state: State, run_tool: Callable[..., Any]
    ) -> Flow[ChatMessage | Action]:
        """The tool's message, or the action that the run must pause for."""
        fresh: ChatMessage | None = None

        def body(sealed: Json) -> Flow[Any]:
            nonlocal fresh
            tools = [tool for tool in state.data["tools"] if tool.name == call.tool_name]
            if not tools:
                raise NoEffect(f"The agent has no tool named {call.tool_name}.")
            _gate(tools[0], self._adapter)
            asked = ChatMessage.from_assistant(tool_calls=[replace(call, arguments=sealed)])
            (reply,), _ = yield lambda: run_tool(messages=[asked], state=state, tools=tools)
            fresh = reply
            return reply.tool_call_result.result

        outcome = yield from self._perform(call, state, body)
        if outcome.action and outcome.status == "pending" and self._adapter.pauses:
            return outcome.action
        if fresh and outcome.as_proposed:
            return fresh
        return ChatMessage.from_tool(_result(outcome), origin=call, error=outcome.status != "executed")

    def _perform(self, call: ToolCall, state: State, body: Body | None) -> Flow[Outcome[Any]]:
        host = state.data.get("hook_context") or {}
        turns = [
            each for each in state.get("messages") if any(call.id == made.id for made in each.tool_calls)
        ]
        return self._adapter.perform(
            call.tool_name,
            call.arguments,
            body,
            run_id=host.get("run_id"),
            call_id=call.id,
            host=host,
            step=len(turns[1:]),
        )


def _result(outcome: Outcome[Any]) -> str | list[Content]:
    own = [_restored(each) for each in own_parts(outcome)]
    items = own or [*map(_item, parts_of(outcome.result))]
    if items and all(isinstance(each, Content) for each in items):
        return [*map(_item, notice_of(outcome)), *items]
    return as_text(outcome)


def _restored(item: Any) -> Any:
    """A repeat gets each part as the gate has stored it."""
    match item:
        case {"base64_image": _}:
            return ImageContent.from_dict(dict(item))
        case {"base64_data": _}:
            return FileContent.from_dict(dict(item))
        case {"text": str(text)}:
            return TextContent(text)
    return item


def _item(part: Part) -> Content:
    if isinstance(part, str):
        return TextContent(part)
    if part.is_image:
        return ImageContent(part.base64, mime_type=part.media_type)
    return FileContent(part.base64, mime_type=part.media_type, filename=FILENAME)


def _with_call_ids(turn: ChatMessage) -> ChatMessage:
    """Some models give no ids. Those made here are saved with the messages, so they last through a resume."""
    content = [
        replace(part, id=f"call_{uuid4().hex}") if isinstance(part, ToolCall) and not part.id else part
        for part in turn._content
    ]
    return replace(turn, _content=content)
