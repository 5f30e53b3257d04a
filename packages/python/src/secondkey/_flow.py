"""Rules are written once, as generators that yield steps. A blocking or an async driver takes each step."""

import asyncio
import inspect
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import httpx

T = TypeVar("T")


@dataclass(frozen=True)
class Sleep:
    seconds: float


@dataclass(frozen=True)
class Send:
    method: str
    path: str
    options: dict[str, Any]


Step = Send | Sleep | Callable[[], Any]
Flow = Generator[Step, Any, T]


class NoEffect(Exception):
    """Raise it from a gated tool that is sure it changed nothing. Any other error means `unknown`."""


def drive(flow: Flow[T], http: httpx.Client) -> T:
    def take(step: Step) -> Any:
        if isinstance(step, Send):
            return http.request(step.method, step.path, **step.options)
        if isinstance(step, Sleep):
            return time.sleep(step.seconds)
        if inspect.iscoroutine(value := step()):
            value.close()
            raise NoEffect("The tool is async, so it needs AsyncSecondkey.")
        return value

    resume: Callable[[Any], Step] = flow.send
    value: Any = None
    while True:
        try:
            step = resume(value)
        except StopIteration as end:
            return cast(T, end.value)
        try:
            resume, value = flow.send, take(step)
        except BaseException as error:
            resume, value = flow.throw, error


async def drive_async(flow: Flow[T], http: httpx.AsyncClient) -> T:
    async def take(step: Step) -> Any:
        if isinstance(step, Send):
            return await http.request(step.method, step.path, **step.options)
        if isinstance(step, Sleep):
            return await asyncio.sleep(step.seconds)
        return await value if inspect.isawaitable(value := step()) else value

    resume: Callable[[Any], Step] = flow.send
    value: Any = None
    while True:
        try:
            step = resume(value)
        except StopIteration as end:
            return cast(T, end.value)
        try:
            resume, value = flow.send, await take(step)
        except BaseException as error:
            resume, value = flow.throw, error
