import json

from haystack.components.agents import Agent
from haystack.components.generators.chat import MockChatGenerator
from haystack.dataclasses import ChatMessage, ImageContent, TextContent, ToolCall
from haystack.tools import AgentTool, create_tool_from_function
from shop import BASE64, TOOLS, camera

from secondkey.haystack import Paused, gate_agent

CONTEXT = {"run_id": "run-1"}
ASK = [ChatMessage.from_user("Help")]
CAMERA = camera(TextContent("Front"), ImageContent(BASE64, mime_type="image/png"))


def seen(result):
    if isinstance(result, str):
        return result
    return [
        getattr(each, "text", None) or f"data:{each.mime_type};base64,{each.base64_image}" for each in result
    ]


def model(calls, ids=True, steps=1):
    def respond(messages):
        told = {
            each.origin.id: seen(each.result) for message in messages for each in message.tool_call_results
        }
        asked = [ToolCall(name, args, id=f"c{n}" if ids else None) for n, (name, args) in enumerate(calls)]
        turns = sum(bool(message.tool_calls) for message in messages)
        return json.dumps(told) if turns >= steps else ChatMessage.from_assistant(tool_calls=asked)

    return MockChatGenerator(response_fn=respond)


def clerk(calls, ids=True, steps=1, **settings):
    tools = [create_tool_from_function(tool) for tool in TOOLS]
    tools.append(create_tool_from_function(CAMERA, outputs_to_string={"raw_result": True}))
    return Agent(chat_generator=model(calls, ids, steps), tools=tools, **settings)


def run(calls, saved=None, nested=False, steps=1, **options):
    agent = clerk(calls, steps=steps)
    if nested:
        tool = AgentTool(agent, name="delegate", description="Ask a colleague")
        task = {"messages": [{"role": "user", "content": "Help"}]}
        agent = Agent(chat_generator=model([["delegate", task]]), tools=[tool])
    messages = [ChatMessage.from_dict(each) for each in json.loads(saved)] if saved else ASK
    try:
        result = gate_agent(agent, **options).run(messages, hook_context=CONTEXT)
    except Paused as paused:
        return {"saved": json.dumps([message.to_dict() for message in paused.messages])}
    return {"told": json.loads(result["last_message"].text)}
