"""The OpenAI Agents SDK. Needs `secondkey[openai-agents]`."""

import json
from collections.abc import Mapping
from copy import copy
from typing import Any, ClassVar, TypeVar, Unpack

from agents import Agent, FunctionTool, Handoff, ItemHelpers, Model, RunContextWrapper, RunState, Tool
from agents.mcp import MCPServer
from agents.mcp._compat import result_is_error
from agents.tool import invoke_function_tool, set_function_tool_failure_error_function
from agents.tool_context import ToolContext

from ._adapter import Adapter, Options, as_text, cannot_gate, has_own_approval
from ._calls import Body, approval_id, call_key
from ._flow import Flow
from ._models import Json, Outcome
from ._openai_call_ids import give_unique_call_ids
from ._parts import FILENAME, Part, notice_of, parts_of

__all__ = ["gate_agent", "wake"]

A = TypeVar("A", bound=Agent[Any])


def gate_agent(agent: A, **options: Unpack[Options]) -> A:
    """Gates, in place, the agent's tools and MCP tools, and every agent that it hands off to or calls."""
    _gate(agent, Adapter('Pass context={"run_id": ...}, or an object with a run_id.', **options))
    return agent


async def wake(state: RunState[Any, Any]) -> None:
    """Releases the paused calls that no longer wait for a person. The gate still decides if each one runs."""
    for item in state.get_interruptions():
        agent, run = item.agent, state._context
        if isinstance(agent, _Gated) and run:
            args = _parse(item.arguments or "")
            tool = item.qualified_name or ""
            outcome = await agent._perform(run, tool, args, item.call_id, None)
            if outcome.status not in ("pending", "unavailable"):
                state.approve(item)


class _Gated(Agent[Any]):
    """Mixed into an agent's class, because `clone()` keeps the class and drops what is set on an instance."""

    _adapter: ClassVar[Adapter]

    async def get_all_tools(self, run_context: RunContextWrapper[Any]) -> list[Tool]:
        for server in self.mcp_servers:
            _expose_errors(server)
        tools = await super().get_all_tools(run_context)
        _gate_reach(self, tools, self._adapter)
        return [self._wrap(_function_tool(tool)) for tool in tools]

    async def _perform(
        self, run: RunContextWrapper[Any], tool: str, args: Any, call_id: str | None, body: Body | None
    ) -> Outcome[Any]:
        app = run.context
        run_id = app.get("run_id") if isinstance(app, Mapping) else getattr(app, "run_id", None)
        call_id = call_id and call_key(self.name, call_id)
        # A tool that has been invoked cannot pause, so a call that is asked again at its claim waits.
        flow = self._adapter.perform(
            tool, args, body, run_id=run_id, call_id=call_id, host=app, can_pause=body is None
        )
        return await self._adapter.client._drive_async(flow)

    def _wrap(self, tool: FunctionTool) -> FunctionTool:
        # An error or a timeout has to reach the gate, and not pass for the tool's answer.
        inner = set_function_tool_failure_error_function(copy(tool), None)
        inner.timeout_behavior = "raise_exception"

        async def needs_approval(run: RunContextWrapper[Any], args: Json, call_id: str) -> bool:
            return (await self._perform(run, tool.qualified_name, args, call_id, None)).status == "pending"

        async def invoke(run: ToolContext[Any], arguments: str) -> Any:
            def body(sealed: Json) -> Flow[Any]:
                run.tool_arguments = text = json.dumps(sealed)
                return (yield lambda: invoke_function_tool(function_tool=inner, context=run, arguments=text))

            outcome = await self._perform(run, tool.qualified_name, _parse(arguments), run.tool_call_id, body)
            return _output(outcome)

        outer = copy(tool)
        outer.on_invoke_tool = invoke
        outer.needs_approval = needs_approval if self._adapter.pauses else False
        outer.timeout_seconds = None
        outer.output_json_schema = outer._output_type_adapter = None
        return outer


def _expose_errors(server: MCPServer) -> None:
    """The SDK drops a result's `isError`, so the gate would record the error as a success."""
    if "_secondkey" in vars(server):
        return
    call_tool = server.call_tool

    async def checked(*args: Any, **kwargs: Any) -> Any:
        result = await call_tool(*args, **kwargs)
        if approval_id() and result_is_error(result):
            raise RuntimeError("\n".join(each.text for each in result.content if each.type == "text"))
        return result

    vars(server).update(_secondkey=True, call_tool=checked)


def _output(outcome: Outcome[Any]) -> Any:
    result = outcome.result
    if parts := parts_of(result):
        return [_item(part) for part in (*notice_of(outcome), *parts)]
    if outcome.as_proposed and result is not None:
        return result
    if ItemHelpers._convert_tool_output_as_structured(result):
        return [*map(_item, notice_of(outcome)), *(result if isinstance(result, list | tuple) else [result])]
    return as_text(outcome)


def _item(part: Part) -> Json:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    if part.is_image:
        return {"type": "image", "image_url": part.url}
    return {"type": "file", "file_data": part.url, "filename": FILENAME}


def _gate(agent: Agent[Any], adapter: Adapter) -> None:
    if isinstance(agent, _Gated):
        return
    if isinstance(agent.model, Model):
        give_unique_call_ids(agent.model)
    own = type(agent)
    bases = (_Gated,) if own is Agent else (_Gated, own)
    agent.__class__ = type(own.__name__, bases, {"_adapter": adapter})
    _gate_reach(agent, agent.tools, adapter)


def _gate_reach(agent: Agent[Any], tools: list[Tool], adapter: Adapter) -> None:
    for tool in tools:
        if sub_agent := _function_tool(tool)._agent_instance:
            _gate(sub_agent, adapter)
    for handoff in agent.handoffs:
        if not isinstance(handoff, Handoff):
            _gate(handoff, adapter)
        elif isinstance(target := handoff._agent_ref and handoff._agent_ref(), Agent):
            _gate(target, adapter)
        else:
            raise ValueError(f"Secondkey cannot see where {handoff.tool_name} leads. Make it with handoff().")


def _function_tool(tool: Tool) -> FunctionTool:
    if not isinstance(tool, FunctionTool):
        raise cannot_gate(f"the tool {tool.name}")
    if tool.needs_approval is not False:
        raise has_own_approval(tool.name, "needs_approval")
    return tool


def _parse(arguments: str) -> Any:
    """What is not a JSON object goes to the gate as it is, to be refused with a reason."""
    try:
        return json.loads(arguments or "{}")
    except (ValueError, RecursionError):
        return arguments
