"""Some providers number tool calls anew in each step.

The Agents SDK takes a known id for a call that it has made already, before the gate sees it.
So such a call gets a new id as it leaves the model.
"""

from collections.abc import AsyncIterator
from itertools import count
from typing import Any

from agents import Model, ModelResponse


def give_unique_call_ids(model: Model) -> None:
    """In place, since the SDK reads a model's class and its other attributes."""
    if vars(model).get("_has_unique_call_ids"):
        return
    get_response, stream_response = model.get_response, model.stream_response

    async def get(*args: Any, **kwargs: Any) -> ModelResponse:
        response = await get_response(*args, **kwargs)
        response.output = _renumbered(response.output, *args, **kwargs)
        return response

    async def stream(*args: Any, **kwargs: Any) -> AsyncIterator[Any]:
        async for event in stream_response(*args, **kwargs):
            if event.type == "response.completed":
                event.response.output = _renumbered(event.response.output, *args, **kwargs)
            yield event

    vars(model).update(get_response=get, stream_response=stream, _has_unique_call_ids=True)


def _renumbered(output: list[Any], system_instructions: object, input: Any, *_: Any, **__: Any) -> list[Any]:
    used = {item.get("call_id") for item in input if isinstance(item, dict)}

    def renumber(item: Any) -> Any:
        if item.type != "function_call" or item.call_id not in used:
            return item
        free = next(each for n in count(2) if (each := f"{item.call_id}_{n}") not in used)
        return item.model_copy(update={"call_id": free})

    return [renumber(item) for item in output]
