import asyncio
import json

from agents import Agent, Runner, RunState, ToolOutputImage, ToolOutputText, function_tool
from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call
from shop import PICTURE_URL, TOOLS, camera

from secondkey.openai_agents import gate_agent, wake

CONTEXT = {"run_id": "run-1"}
CAMERA = camera(ToolOutputText(text="Front"), ToolOutputImage(image_url=PICTURE_URL))


def seen(output):
    return output if isinstance(output, str) else [each.get("text") or each["image_url"] for each in output]


def scripted(name, calls, steps=1, **settings):
    def respond(call):
        outputs = [each for each in call.input if each.get("type") == "function_call_output"]
        told = {
            each["call_id"]: seen(each["output"]) for each in outputs if each["call_id"].startswith(name[0])
        }
        if len(told) > (steps - 1) * len(calls):
            return [assistant_message(json.dumps(told))]
        return [function_call(tool, args, call_id=f"{name[0]}{n}") for n, (tool, args) in enumerate(calls)]

    return Agent(name, model=ScriptedModel([ModelStep.respond(respond)] * (steps + 1)), **settings)


def clerk(calls, steps=1):
    return scripted("clerk", calls, steps, tools=[function_tool(tool) for tool in [*TOOLS, CAMERA]])


async def finish(agent, saved=None):
    if saved:
        state = await RunState.from_string(agent, saved)
        await wake(state)
        result = await Runner.run(agent, state)
    else:
        result = await Runner.run(agent, "Help", context=CONTEXT)
    if result.interruptions:
        return {"saved": result.to_state().to_string()}
    return {"told": json.loads(result.final_output)}


def run(calls, saved=None, nested=False, steps=1, **options):
    agent = clerk(calls, steps)
    if nested:
        agent = scripted("chief", [["delegate", {"input": "Help"}]], tools=[agent.as_tool("delegate", "Ask")])
    return asyncio.run(finish(gate_agent(agent, **options), saved))
