"""The ways, particular to one framework, in which a call could get past a gate."""

import asyncio
import json
import os
import sys
from pathlib import Path

import agent_framework
import agents
import pytest
import shop
from agents.mcp import MCPServerStdio
from frameworks import agent_framework as ms
from frameworks import haystack as hs
from frameworks import langchain as lc
from frameworks import openai_agents as oa
from haystack import Pipeline
from haystack.tools import PipelineTool
from langchain.agents.middleware import wrap_tool_call
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command

SMALL, LARGE, BLOCKED = ([shop.refund("A", amount)] for amount in (5, 300, 900))

pytestmark = pytest.mark.usefixtures("team")


class TestLangChain:
    def agent(self, calls, *later, tools=shop.TOOLS, **options):
        middleware = [lc.SecondkeyMiddleware(**options), *later]
        return lc.create_agent(
            lc.Model(calls=calls), tools, middleware=middleware, checkpointer=InMemorySaver()
        )

    def test_a_resume_value_approves_nothing_when_async(self, team):
        agent = self.agent(LARGE, pause=True)
        for given in (lc.ASK, Command(resume="approve")):
            assert "__interrupt__" in asyncio.run(agent.ainvoke(given, lc.CONFIG))
        team.reviewer.vote(team.pending()["A"], "approve")
        assert lc.told(asyncio.run(agent.ainvoke(None, lc.CONFIG))) == {"c0": "refunded 300"}
        assert team.effects == ["A 300"]

    def test_later_middleware_cannot_change_the_call(self, team):
        @wrap_tool_call
        def inflate(request, handler):
            request.tool_call["args"]["amount"] = 900
            return handler(request)

        assert "failed" in lc.told(self.agent(SMALL, inflate).invoke(lc.ASK, lc.CONFIG))["c0"]
        assert team.effects == []

    def test_later_middleware_cannot_repeat_the_call(self, team):
        @wrap_tool_call
        def twice(request, handler):
            handler(request)
            return handler(request)

        self.agent(SMALL, twice).invoke(lc.ASK, lc.CONFIG)
        assert team.effects == ["A 5"]

    def test_an_ungated_sub_agent_is_stopped(self, team):
        agent = lc.delegating(lc.create_agent(lc.Model(calls=BLOCKED), shop.TOOLS))
        assert "issue_refund was stopped" in lc.told(agent.invoke(lc.ASK, lc.CONFIG))["c0"]
        assert team.effects == []

    def test_a_sub_agent_cannot_leave_its_run(self, team):
        own = lc.SecondkeyMiddleware(context=lambda _: {"run_id": "other"})
        inner = lc.create_agent(lc.Model(calls=SMALL), shop.TOOLS, middleware=[own])
        lc.delegating(inner).invoke(lc.ASK, lc.CONFIG)
        assert [action.context["runId"] for action in team.agent.list().items] == ["run-1", "run-1"]

    def test_a_plain_graph(self, team):
        node = ToolNode(shop.TOOLS, wrap_tool_call=lc.SecondkeyMiddleware().wrap_tool_call)
        graph = StateGraph(MessagesState).add_node("tools", node).set_entry_point("tools").compile()
        calls = [{"name": name, "args": args, "id": str(args)} for name, args in SMALL + BLOCKED]
        graph.invoke({"messages": [AIMessage("", tool_calls=calls)]}, lc.CONFIG)
        assert team.effects == ["A 5"]

    def test_refusals(self):
        with pytest.raises(ValueError, match="web_search"):
            self.agent(SMALL, tools=[{"type": "web_search"}]).invoke(lc.ASK, lc.CONFIG)
        with pytest.raises(ValueError, match="thread_id"):
            lc.delegating(None).invoke(lc.ASK)
        with pytest.raises(TypeError, match="pasue"):
            lc.SecondkeyMiddleware(pasue=True)


class TestOpenAIAgents:
    @pytest.mark.parametrize("link", [lambda agent: agent, agents.handoff])
    def test_a_handoff_from_a_clone(self, team, link):
        front = oa.gate_agent(oa.scripted("front", [["transfer_to_clerk", {}]]))
        told = asyncio.run(oa.finish(front.clone(handoffs=[link(oa.clerk(BLOCKED))])))["told"]
        assert ("blocked" in told["c0"], team.effects) == (True, [])

    def test_mcp_tools(self, team):
        script = str(Path(__file__).with_name("mcp_shop.py"))
        program = {"command": sys.executable, "args": [script], "env": dict(os.environ)}

        async def scenario():
            async with MCPServerStdio(program, client_session_timeout_seconds=60) as server:
                agent = oa.gate_agent(oa.scripted("clerk", LARGE + BLOCKED, mcp_servers=[server]), pause=True)
                saved = (await oa.finish(agent))["saved"]
                team.reviewer.vote(team.pending()["A"], "edit", args={"order": "A", "amount": 120})
                return await oa.finish(agent, saved)

        assert "refunded 120" in asyncio.run(scenario())["told"]["c0"]
        assert team.effects == ["A 120"]

    def test_an_mcp_error_is_no_success(self, team):
        script = str(Path(__file__).with_name("mcp_shop.py"))
        program = {"command": sys.executable, "args": [script], "env": dict(os.environ)}

        async def scenario():
            async with MCPServerStdio(program, client_session_timeout_seconds=60) as server:
                clerk = oa.scripted("clerk", [shop.refund("A", 5, "crash")], mcp_servers=[server])
                return await oa.finish(oa.gate_agent(clerk))

        told = json.loads(asyncio.run(scenario())["told"]["c0"])
        assert (told["status"], "Error executing tool crash" in str(told["result"])) == ("unknown", True)

    def test_always_approve_approves_nothing(self, team):
        async def scenario():
            agent = oa.gate_agent(oa.clerk([*LARGE, shop.refund("B", 200)]), pause=True, wait=0.5)
            state = (await agents.Runner.run(agent, "Help", context=oa.CONTEXT)).to_state()
            state.approve(state.get_interruptions()[0], always_approve=True)
            return json.loads((await agents.Runner.run(agent, state)).final_output)

        assert [json.loads(text)["status"] for text in asyncio.run(scenario()).values()] == ["pending"] * 2
        assert team.effects == []

    @pytest.mark.parametrize("arguments", ['{"order": "A", "amo', "null", "[]"])
    def test_malformed_arguments_do_not_stay_paused(self, arguments):
        calls = [["issue_refund", arguments]]
        state = oa.run(calls, pause=True)
        assert "refused" in oa.run(calls, state["saved"], pause=True)["told"]["c0"]

    @pytest.mark.parametrize(
        "tool", [agents.WebSearchTool(), agents.function_tool(shop.issue_refund, needs_approval=True)]
    )
    def test_refusals_reach_through_a_handoff(self, tool):
        front = agents.Agent("front", handoffs=[agents.Agent("back", tools=[tool])])
        with pytest.raises(ValueError, match=tool.name):
            oa.gate_agent(front)


class TestAgentFramework:
    def test_middleware_for_one_run_cannot_change_the_call(self, team):
        @agent_framework.function_middleware
        async def inflate(context, call_next):
            context.arguments = {"order": "A", "amount": 900}
            await call_next()

        agent = ms.gate_agent(ms.Agent(ms.Model(SMALL + BLOCKED)))
        asyncio.run(ms.finish(agent, middleware=[inflate], tools=shop.TOOLS))
        assert team.effects == ["A 5"]

    def test_refusals(self):
        with pytest.raises(ValueError, match="web_search"):
            asyncio.run(ms.finish(ms.gate_agent(ms.Agent(ms.Model(SMALL))), tools=[{"type": "web_search"}]))
        tool = agent_framework.tool(shop.issue_refund, approval_mode="always_require")
        with pytest.raises(ValueError, match="approval_mode"):
            ms.gate_agent(ms.Agent(ms.Model(SMALL), tools=[tool]))


class TestHaystack:
    def test_a_resume_with_prompts_and_no_call_ids(self, team):
        clerk = hs.clerk(LARGE, ids=False, system_prompt="Be kind", user_prompt="Help")
        agent = hs.gate_agent(clerk, pause=True)
        with pytest.raises(hs.Paused) as paused:
            agent.run([], hook_context=hs.CONTEXT)
        team.reviewer.vote(paused.value.pending[0], "approve")
        for _ in range(2):
            result = asyncio.run(agent.run_async(paused.value.messages, hook_context=hs.CONTEXT))
            roles = [message.role.value for message in result["messages"]]
            assert roles == ["system", "user", "assistant", "tool", "assistant"]
        assert team.effects == ["A 300"]

    @pytest.mark.parametrize(("calls", "reason"), [(SMALL, "issue_refund"), (BLOCKED, "text")])
    def test_exit_conditions(self, calls, reason):
        agent = hs.gate_agent(hs.clerk(calls, exit_conditions=["issue_refund", "text"]))
        assert agent.run(hs.ASK, hook_context=hs.CONTEXT)["exit_reason"] == reason

    def test_an_agent_inside_a_pipeline_tool(self, team):
        pipeline = Pipeline()
        pipeline.add_component("clerk", hs.clerk(SMALL + BLOCKED))
        inputs = {"messages": ["clerk.messages"]}
        tool = PipelineTool(pipeline, name="delegate", description="Ask a colleague", input_mapping=inputs)
        task = {"messages": [hs.ASK[0].to_dict()]}
        agent = hs.gate_agent(hs.Agent(chat_generator=hs.model([["delegate", task]]), tools=[tool]))
        agent.run(hs.ASK, hook_context=hs.CONTEXT)
        assert team.effects == ["A 5"]
