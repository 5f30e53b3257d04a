import json
import os

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.sqlite import SqliteSaver
from shop import PICTURE_URL, TOOLS, camera

from secondkey.langchain import SecondkeyMiddleware

CONFIG = {"configurable": {"thread_id": "run-1"}}
ASK = {"messages": ["Help"]}
CAMERA = camera({"type": "text", "text": "Front"}, {"type": "image_url", "image_url": {"url": PICTURE_URL}})


def seen(content):
    if isinstance(content, str):
        return content
    return [each.get("text") or each["image_url"]["url"] for each in content]


class Model(BaseChatModel):
    calls: list
    steps: int = 1
    _llm_type = "scripted"

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, *_, **__):
        told = {each.tool_call_id: seen(each.content) for each in messages if each.type == "tool"}
        calls = [{"name": name, "args": args, "id": f"c{n}"} for n, (name, args) in enumerate(self.calls)]
        done = sum(each.type == "tool" for each in messages) > (self.steps - 1) * len(calls)
        reply = AIMessage(json.dumps(told)) if done else AIMessage("", tool_calls=calls)
        return ChatResult(generations=[ChatGeneration(message=reply)])


def told(result):
    return json.loads(result["messages"][-1].text)


def delegating(sub_agent, **options):
    def delegate(task: str) -> str:
        """Ask a colleague."""
        return sub_agent.invoke(ASK)["messages"][-1].text

    model = Model(calls=[["delegate", {"task": "Help"}]])
    return create_agent(model, [delegate], middleware=[SecondkeyMiddleware(**options)])


def run(calls, saved=None, nested=False, steps=1, **options):
    model = Model(calls=calls, steps=steps)
    agent = create_agent(model, [*TOOLS, CAMERA], middleware=[SecondkeyMiddleware(**options)])
    if nested:  # A LangChain sub-agent is hidden in a function, so it has to be gated by hand.
        agent = delegating(agent, **options)
    with SqliteSaver.from_conn_string(f"{os.environ['SHOP_DIR']}/checkpoints") as agent.checkpointer:
        # A resume names its checkpoint, which is the form in which a replay runs a tool again.
        result = agent.invoke(None, json.loads(saved)) if saved else agent.invoke(ASK, CONFIG)
        if "__interrupt__" in result:
            return {"saved": json.dumps(agent.get_state(CONFIG).config)}
        return {"told": told(result)}
