import asyncio
import json

from agent_framework import (
    Agent,
    AgentSession,
    BaseChatClient,
    ChatMiddlewareLayer,
    ChatResponse,
    ChatResponseUpdate,
    Content,
    FunctionInvocationLayer,
    Message,
)
from shop import PICTURE, TOOLS, camera

from secondkey.agent_framework import gate_agent, wake

CAMERA = camera(Content.from_text("Front"), Content.from_data(PICTURE, "image/png"))


def seen(result):
    if all(each.type == "text" for each in result.items or []):
        return result.result
    return [each.text or each.uri for each in result.items]


class Model(FunctionInvocationLayer, ChatMiddlewareLayer, BaseChatClient):
    def __init__(self, calls, steps=1):
        super().__init__()
        self.calls, self.steps = calls, steps

    def _inner_get_response(self, *, messages, stream, options, **_):
        results = [
            each for message in messages for each in message.contents if each.type == "function_result"
        ]
        contents = [
            Content.from_function_call(f"c{n}", name, arguments=json.dumps(args))
            for n, (name, args) in enumerate(self.calls)
        ]
        if len(results) > (self.steps - 1) * len(self.calls):
            contents = [Content.from_text(json.dumps({each.call_id: seen(each) for each in results}))]

        async def whole():
            return ChatResponse(messages=[Message("assistant", contents)])

        async def updates():
            yield ChatResponseUpdate(role="assistant", contents=contents)

        return self._build_response_stream(updates()) if stream else whole()


async def finish(agent, saved=None, **settings):
    session, message = AgentSession(session_id="run-1"), "Help"
    if saved:
        stored, requests = json.loads(saved)
        session, message = AgentSession.from_dict(stored), wake(map(Content.from_dict, requests))
    response = await agent.run(message, session=session, **settings)
    if requests := response.user_input_requests:
        return {"saved": json.dumps([session.to_dict(), [request.to_dict() for request in requests]])}
    return {"told": json.loads(response.text)}


def run(calls, saved=None, nested=False, steps=1, **options):
    agent = Agent(Model(calls, steps), tools=[*TOOLS, CAMERA])
    if nested:
        agent = Agent(Model([["delegate", {"task": "Help"}]]), tools=[agent.as_tool(name="delegate")])
    return asyncio.run(finish(gate_agent(agent, **options), saved))
